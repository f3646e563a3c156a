// Module::signature: a function's parameters as a launch sees them.
#include "kernels/source/declarations.hpp"
#include "kernels/source/effects.hpp"
#include "kernels/source/support.hpp"

namespace omniarray::detail {
namespace {

/// Why no argument can be passed for a parameter of this type, if that is so.
std::string objection(const Type& type, bool is_kernel) {
  const bool is_pointer = type.form == Type::Form::pointer;
  const Type& target = is_pointer ? *type.element : type;
  const std::string& name = target.builtin.empty() ? target.data.spelling : target.builtin;
  if (target.form == Type::Form::opaque) {
    const std::string_view reason = unsupported_type(name);
    return reason.empty()
               ? fmt::format("has the type '{}', which is unknown or cannot be passed", name)
               : fmt::format("has the type '{}': {}", name, reason);
  }
  if (target.element && target.form != Type::Form::array) {
    return "points to a pointer or a function, which the host cannot supply";
  }
  if (is_pointer) {
    return is_kernel && space_of(target) == Space::none
               ? "is a pointer, so it needs __global, __constant or __local"
               : "";
  }
  if (name == "void") return "has the type void";
  if (name.starts_with("half")) return fmt::format("is a {}: {}", name, no_half_arithmetic);
  if (type.space != Space::none)
    return fmt::format("is no pointer, so it cannot be {}", keyword(type.space));
  if (is_kernel && is_among(name, "bool size_t ptrdiff_t intptr_t uintptr_t")) {
    return fmt::format("is a {}, which OpenCL C forbids for a kernel; use int, uint, long or ulong",
                       name);
  }
  return "";
}

}  // namespace

Signature Module::signature(const Function& function) const {
  Signature signature{function.name, {}, function.result};
  if (function.is_kernel && signature.result.kind != DataType::Kind::nothing) {
    fail_at(tokens_[function.name_position()].place,
            fmt::format("kernel '{}' must return void", function.name));
  }
  const ParameterList declared(*this, function);
  const std::optional<Effects> effects = effects_of(*this, function);
  for (const DeclaredParameter& each : declared.all) {
    if (const std::string why = objection(each.type, function.is_kernel); !why.empty()) {
      fail_at(tokens_[each.whole.begin].place,
              fmt::format("parameter '{}' of '{}' {}", each.name, function.name, why));
    }
    const int number = static_cast<int>(signature.parameters.size());
    Parameter& parameter = signature.parameters.emplace_back();
    parameter.name = each.name;
    if (each.type.form != Type::Form::pointer) {
      parameter.type = data_type(each.type);
      continue;
    }
    const Type& target = *each.type.element;
    const Space space = space_of(target);
    parameter.type = data_type(target);
    parameter.passing =
        space == Space::local ? Parameter::Passing::local : Parameter::Passing::pointer;
    if (space == Space::constant) continue;
    const bool is_const = innermost(target).is_const;
    parameter.may_write = !is_const;
    if (!effects) continue;
    // A cast can take `const` away, so that only helps where the pointer goes out of sight.
    const bool is_written_unseen = effects->escaped.contains(number) &&
                                   (!is_const || effects->maybe_written.contains(unknown_origin));
    parameter.may_write = effects->maybe_written.contains(number) || is_written_unseen;
    parameter.does_write = effects->written.contains(number);
  }
  return signature;
}

}  // namespace omniarray::detail
