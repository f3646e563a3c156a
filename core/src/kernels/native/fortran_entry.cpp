// Finds a Fortran procedure, and writes the C function that calls it.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <omniarray/dtype.hpp>

#include "kernels/native/entry.hpp"
#include "kernels/native/fortran_dump.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

using Scopes = std::vector<FortranScope>;

/// Anything that gfortran passes with hidden arguments, or in a descriptor that it may change.
constexpr std::string_view dynamic = "POINTER ALLOCATABLE CODIMENSION PPC PROC-POINTER";

std::optional<DType> dtype_of_number(const FortranSymbol& symbol) {
  if (symbol.type == "LOGICAL" && symbol.kind == "1") return bool_;
  const bool is_real = symbol.type == "REAL";
  if (!is_real && !is_among(symbol.type, "INTEGER LOGICAL")) return {};
  for (const DType dtype : {int8, int16, int32, int64, float32, float64}) {
    if (is_floating(dtype) == is_real && std::to_string(item_size(dtype)) == symbol.kind) {
      return dtype;
    }
  }
  return {};
}

std::string c_name(DType dtype) {
  if (is_floating(dtype)) return dtype == float32 ? "float" : "double";
  return dtype == bool_ ? "_Bool" : fmt::format("{}_t", name(dtype));
}

std::string spelling_of(const FortranSymbol& symbol) {
  if (symbol.type == "CHARACTER") return "character";
  if (symbol.type == "CLASS") return "class";
  return fmt::format("{}({})", symbol.type == "DERIVED" ? "type" : lower_case(symbol.type),
                     symbol.kind);
}

/// An external procedure or a module's.
struct Procedure {
  const FortranScope* scope;
  const FortranScope* module;  ///< may be null
  const FortranSymbol* symbol;

  [[nodiscard]] std::string full_name() const {
    return module != nullptr ? module->name + "::" + scope->name : scope->name;
  }

  [[nodiscard]] std::string link_name() const {
    if (!symbol->label.empty()) return symbol->label;
    return module != nullptr ? fmt::format("__{}_MOD_{}", module->name, scope->name)
                             : scope->name + '_';
  }
};

const FortranSymbol* find(const std::map<std::string, FortranSymbol>& table,
                          const std::string& name) {
  const auto found = table.find(name);
  return found != table.end() ? &found->second : nullptr;
}

Procedure choose(const Scopes& scopes, const std::string& name) {
  const std::string wanted = lower_case(name);
  std::vector<Procedure> found;
  std::vector<std::string> others;
  for (const FortranScope& scope : scopes) {
    const FortranScope* parent = scope.parent >= 0 ? &scopes[scope.parent] : nullptr;
    if (parent != nullptr) {
      const FortranSymbol* host = find(parent->symbols, parent->name);
      if (host == nullptr || !host->has("MODULE")) continue;
    }
    const FortranSymbol* symbol = find((parent != nullptr ? *parent : scope).symbols, scope.name);
    if (symbol == nullptr || !symbol->has("SUBROUTINE FUNCTION") || scope.name[0] == '_') continue;
    const Procedure procedure{&scope, parent, symbol};
    others.push_back(scope.name);
    if (scope.name == wanted || procedure.full_name() == wanted ||
        (!name.empty() && symbol->label == name)) {
      found.push_back(procedure);
    }
  }
  if (found.empty()) refuse_missing(name, others);
  if (found.size() > 1) {
    refuse(name, fmt::format("it may be '{}' or '{}'; give the full name", found[0].full_name(),
                             found[1].full_name()));
  }
  return found[0];
}

class Wrapper {
 public:
  Wrapper(const Scopes& scopes, const std::string& name)
      : name_(name), procedure_(choose(scopes, name)) {}

  Entry write() {
    Entry entry{.function = "oa_wrapper"};
    for (const std::string& dummy : procedure_.symbol->dummies) {
      entry.parameters.push_back(add_parameter(dummy));
    }
    const std::string result = result_type();
    entry.preamble = fmt::format(
        "#include \"oa_fortran.h\"\n{}"
        "extern {} oa_procedure({}) __asm__({});\n"
        "static {} oa_wrapper({}) {{ {} oa_procedure({}); }}",
        structs_, result, fmt::join(received_, ", "), string_literal(procedure_.link_name()),
        procedure_.symbol->type == "LOGICAL" ? "_Bool" : result, fmt::join(parameters_, ", "),
        result == "void" ? "" : "return", fmt::join(arguments_, ", "));
    return entry;
  }

 private:
  [[nodiscard]] std::string result_type() const {
    const FortranSymbol& function = *procedure_.symbol;
    if (function.has("SUBROUTINE")) return "void";
    const FortranSymbol* named = find(procedure_.scope->symbols, function.result);
    const FortranSymbol& result = named != nullptr ? *named : function;
    const std::optional<DType> dtype = dtype_of_number(result);
    if (!dtype || result.has("DIMENSION") || result.has(dynamic)) {
      refuse(name_,
             "its result must be one integer, real or logical of up to 8 bytes; return "
             "anything else through an argument");
    }
    return c_name(*dtype);
  }

  /// Empty if C has no such type.
  std::string c_type(const FortranSymbol& symbol) {
    if (const std::optional<DType> dtype = dtype_of_number(symbol)) return c_name(*dtype);
    if (symbol.type == "COMPLEX" && is_among(symbol.kind, "4 8")) {
      return symbol.kind == "4" ? "float _Complex" : "double _Complex";
    }
    if (symbol.type != "DERIVED") return {};
    if (symbol.kind == "c_ptr") return "void*";
    if (symbol.kind == "oa_array_descriptor") return symbol.kind;
    const FortranSymbol* type = find(procedure_.scope->types, symbol.kind);
    if (type == nullptr && procedure_.module != nullptr) {
      type = find(procedure_.module->types, symbol.kind);
    }
    return type != nullptr && !type->components.empty() ? c_struct(*type) : "";
  }

  std::string c_struct(const FortranSymbol& type) {
    std::string members;
    int number = 0;
    for (const FortranSymbol& component : type.components) {
      const std::string member = component.has(dynamic) ? "" : c_type(component);
      if (member.empty() || std::ssize(component.bounds) < 2 * component.rank) return {};
      long count = 1;
      for (int axis = 0; axis < component.rank; ++axis) {
        count *= std::max(0L, std::atol(component.bounds[2 * axis + 1].c_str()) -
                                  std::atol(component.bounds[2 * axis].c_str()) + 1);
      }
      members += fmt::format("{} oa_{}[{}]; ", member, number++, count);
    }
    std::string tag = fmt::format("struct oa_struct_{}", structs_.size());
    structs_ += fmt::format("{} {{ {}}};\n", tag, members);
    return tag;
  }

  Declared add_parameter(const std::string& name) {
    if (name == "[Alt") refuse(name_, "a subroutine with an alternate return cannot be called");
    const auto unsupported = [&](std::string_view what) {
      refuse(name_,
             fmt::format("parameter '{}' {}, which no argument can be passed to", name, what));
    };
    const FortranSymbol* found = find(procedure_.scope->symbols, name);
    if (found == nullptr) unsupported("has a type that gfortran did not report");
    const FortranSymbol& dummy = *found;
    const bool is_value = dummy.has("VALUE");
    if (dummy.has("PROCEDURE")) unsupported("is a procedure");
    if (dummy.has(dynamic)) unsupported("is allocatable, a pointer or a coarray");
    if (is_value && dummy.has("OPTIONAL")) unsupported("is an optional value");
    Declared parameter{.name = name, .spelling = spelling_of(dummy)};
    std::string type = c_type(dummy);
    if (type.empty()) unsupported("has the type " + parameter.spelling);

    std::string argument = fmt::format("oa_{}", parameters_.size());
    const std::string variable = argument;
    if (dummy.shape == "AS_ASSUMED_SHAPE") {
      std::optional<DType> dtype = dtype_of_number(dummy);
      if (dummy.type == "COMPLEX") dtype = dummy.kind == "4" ? complex64 : complex128;
      if (!dtype) unsupported("is an array of assumed shape of " + parameter.spelling);
      parameter.rank = dummy.rank;
      parameter.dtype = static_cast<int>(*dtype);
      parameter.is_contiguous = dummy.has("CONTIGUOUS");
      type = "oa_array_descriptor";
      argument = fmt::format("oa_as_{0}_array({1}, &(oa_{0}_array){{0}})",
                             procedure_.symbol->has("BIND") ? "bound" : "plain", variable);
    } else if (dummy.has("DIMENSION") && !is_among(dummy.shape, "AS_EXPLICIT AS_ASSUMED_SIZE")) {
      unsupported("is an array of assumed rank");
    }
    parameter.is_output = dummy.has("OUT") && dummy.kind != "oa_array_descriptor";
    parameter.is_scalar = !is_value && !dummy.has("DIMENSION");
    if (!is_value) type += dummy.has("IN") ? " const*" : "*";
    parameter.declaration = fmt::format("{} {}", type, type_name);
    received_.push_back(is_value ? type : "const void*");
    parameters_.push_back(fmt::format("{} {}", type, variable));
    arguments_.push_back(argument);
    return parameter;
  }

  const std::string& name_;
  Procedure procedure_;
  std::string structs_;
  std::vector<std::string> received_;    ///< the types that the procedure takes
  std::vector<std::string> parameters_;  ///< of the wrapper
  std::vector<std::string> arguments_;   ///< that it passes on
};

}  // namespace

Entry find_fortran_entry(std::string_view dump, const std::string& name) {
  const Scopes scopes = read_fortran_dump(dump);
  return Wrapper(scopes, name).write();
}

}  // namespace omniarray::detail
