#include "kernels/source/opencl_dialect.hpp"

#include <algorithm>

#include "kernels/source/body.hpp"
#include "kernels/source/builtins.hpp"
#include "kernels/source/declarations.hpp"
#include "kernels/source/division.hpp"

namespace omniarray::detail {
namespace {

/// A parameter's declaration as that of a variable, for which `a[]` must be `(*a)`.
Tokens as_variable(TokenSpan tokens, const DeclaredParameter& parameter) {
  const TokenSpan declaration = within(tokens, parameter.whole);
  const std::size_t name = parameter.position - parameter.whole.begin;
  Edits edits(declaration);
  if (tokens[parameter.position + 1].is("[")) {
    edits.wrap({name, name + 1}, "(*", ")");
    edits.erase({name + 1, matching(declaration, name + 1) + 1});
  }
  return edits.applied();
}

/// A buffer's parameter gets another name but keeps its type, so `restrict` still helps. The user's
/// name goes to a variable with the offset added, since the pointer itself may be const.
void add_offsets(Edits& edits, const Module& module, const Function& kernel) {
  const ParameterList parameters(module, kernel);
  for (const DeclaredParameter& parameter : parameters.all) {
    if (parameter.type.form != Type::Form::pointer) continue;
    const Space space = space_of(*parameter.type.element);
    if (space == Space::local) continue;
    const auto number = &parameter - parameters.all.data();
    edits.insert(kernel.parameters.end, fmt::format(", ulong oa_offset_{}", number));
    if (parameter.name.empty()) continue;
    edits.respell(parameter.position, fmt::format("oa_buffer_{}", number));
    edits.insert(kernel.body.begin + 1, as_variable(module.tokens(), parameter));
    edits.insert(kernel.body.begin + 1,
                 fmt::format("= ({0} void*)(({0} char*)oa_buffer_{1} + oa_offset_{1});",
                             keyword(space), number));
  }
}

/// The user's functions hide built-in ones of the same names, as they do in C++.
void rename_functions(Edits& edits, const Module& module, const Target& target) {
  const TokenSpan tokens = module.tokens();
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& name = tokens[at].text;
    const Function* function = is_called(tokens, at) ? module.find(name) : nullptr;
    if (function == nullptr) continue;
    if (function->is_kernel) {
      edits.respell(at, "oa_entry");
    } else if (!function->is_overloadable && !name.starts_with("oa_") &&
               std::ranges::count(target.entries, name) == 0) {
      edits.respell(at, "oa_user_" + name);
    }
  }
}

/// OpenCL compilers assume that signed arithmetic never overflows, and have no option to make it
/// wrap as the other backends do. So it is done unsigned. Indices are left to the optimizer.
void make_overflow_wrap(Edits& edits, const Body& body) {
  for (const SignedOperation& operation : body.signed_operations) {
    if (operation.is_index) continue;
    edits.wrap(operation.last_operand, fmt::format("(u{})(", operation.type), ")");
    if (!operation.is_passed_on)
      edits.wrap(operation.whole, fmt::format("({})(", operation.type), ")");
  }
}

/// Most OpenCL compilers call `max(x, 0.0)` ambiguous for a float x. The other backends convert the
/// arguments as C's arithmetic would.
void convert_arguments(Edits& edits, TokenSpan tokens, const Body& body, const Target& target) {
  for (const Call& call : body.calls) {
    for (const CallArgument& argument : call.arguments) {
      std::string type = argument.conversion;
      if (type == "double" && !target.has_float64) type = "float";
      // These have no 64-bit forms, and are often given a size_t.
      if (type.ends_with("long") && is_among(tokens[call.name].text, "mul24 mad24")) continue;
      if (!type.empty()) edits.wrap(argument.range, fmt::format("({})(", type), ")");
    }
  }
}

/// NVIDIA's compiler only warns, and then adds the numbers' bits as integers.
void refuse_real_atomics(const Module& module, const Body& body) {
  for (const Call& call : body.calls) {
    const Token& name = module.tokens()[call.name];
    if (module.find(name.text) != nullptr) continue;
    if (!is_atomic(name.text) || name.text.ends_with("_xchg") || call.arguments.empty()) continue;
    const std::optional<Object>& target = call.arguments.front().pointee;
    if (target && is_among(target->builtin, "float double")) {
      fail_at(name.place, fmt::format("'{}' takes a pointer to an integer, not to {}", name.text,
                                      target->builtin));
    }
  }
}

}  // namespace

Tokens rewrite_as_opencl(const Module& module, const Target& target, std::uint32_t flags) {
  Edits edits(module.tokens());
  if ((flags & OA_SOURCE_USES_ATOMICS) != 0) {
    for (const char* group : {"global_int32", "local_int32", "int64"}) {
      for (const char* set : {"base", "extended"}) {
        const std::string pragma =
            fmt::format("#pragma OPENCL EXTENSION cl_khr_{}_{}_atomics : enable", group, set);
        edits.insert(0, Tokens{{Token::Kind::pragma, pragma}});
      }
    }
  }
  rename_functions(edits, module, target);
  std::set<std::string> divided;
  for (const Function& function : module.functions()) {
    if (function.is_kernel) add_offsets(edits, module, function);
    if (const std::optional<Body> body = try_read_body(module, function)) {
      if (target.is_cpu)
        guard_divisions(edits, module.tokens(), *body, function.whole.begin, divided);
      refuse_real_atomics(module, *body);
      make_overflow_wrap(edits, *body);
      convert_arguments(edits, module.tokens(), *body, target);
    }
  }
  return edits.applied();
}

}  // namespace omniarray::detail
