#include <fmt/core.h>

#include <array>
#include <omniarray/sdk/opencl_c/prelude.hpp>
#include <omniarray/sdk/scalar_source.hpp>

#include "embedded/bodies.h.hpp"

namespace omniarray::sdk {
namespace {

std::string cast_expression(int from, int to, const std::string& operand) {
  if (to == OA_BOOL) return fmt::format("(oa_b8)({} != 0)", operand);
  // g++ does not vectorise the plain cast of a comparison's result.
  if (from == OA_BOOL && abi::is_float(to))
    return fmt::format("({0} ? ({1})1 : ({1})0)", operand, type_name(to));
  if (abi::is_float(from) && !abi::is_float(to)) {
    return fmt::format("oa_from_{}_{}({})", abi::types[from].suffix, abi::types[to].suffix,
                       operand);
  }
  return fmt::format("({}){}", type_name(to), operand);
}

std::string extreme_value(int dtype, bool highest) {
  const abi::TypeRow& type = abi::types[dtype];
  switch (type.kind) {
    case OA_KIND_FLOAT:
      return highest ? "OA_INFINITY" : "-OA_INFINITY";
    case OA_KIND_SIGNED:
      return fmt::format(fmt::runtime(highest ? "{}" : "-{} - 1"),
                         INT64_MAX >> (64 - 8 * type.bytes));
    case OA_KIND_UNSIGNED:
      return highest ? "-1" : "0";
    default:
      return highest ? "1" : "0";
  }
}

}  // namespace

std::string type_name(int dtype) {
  if (abi::is_user_type(dtype)) return fmt::format("oa_user{}", dtype - OA_FIRST_USER_TYPE);
  return fmt::format("oa_{}", abi::types[dtype].suffix);
}

std::string body_name(std::string_view operation, int dtype) {
  return fmt::format("oa_{}_{}", operation, abi::types[dtype].suffix);
}

std::string bodies_source(const Program& program, unsigned extra_dtypes) {
  unsigned used = extra_dtypes;
  for (const oa_instruction& instruction : program.instructions) {
    if (!abi::is_user_type(instruction.dtype)) used |= 1U << instruction.dtype;
  }
  std::string source = "#define OA_JOIN(stem, suffix) oa_##stem##suffix\n";
  source += embedded::bodies_h;
  for (int dtype = 0; dtype < OA_DTYPE_COUNT; ++dtype) {
    if ((used >> dtype & 1U) != 0)
      source += fmt::format("OA_BODIES_{}\n", abi::types[dtype].suffix);
  }
  return source;
}

std::string user_source(const Program& program, bool is_cpp) {
  const UserCode& user = program.user;
  std::string source = is_cpp ? with_prelude(user.text) : user.text;
  source += fmt::format("\n#line 1 \"generated\"\n#define OA_USER(name) {}name\n",
                        is_cpp ? "oa_cl::" : "");
  for (std::size_t n = 0; n < user.types.size(); ++n) {
    source += fmt::format("typedef OA_USER({}) oa_user{};\n", user.types[n].name, n);
  }
  for (const oa_instruction& instruction : program.instructions) {
    if (instruction.combiner != OA_COMBINE_USER) continue;
    source += fmt::format("#define OA_USER_TOTAL {}\n", type_name(instruction.dtype));
  }
  return source +
         fmt::format("#define OA_USER_NEUTRAL OA_USER({})\n#define OA_USER_COMBINE OA_USER({})\n",
                     user.neutral, user.combine);
}

std::string call_expression(const Program& program, int value,
                            const std::function<std::string(int)>& operand_text,
                            const std::function<std::string(int)>& address_text) {
  const UserCode::Call& call = program.user.calls[program[value].index];
  std::string arguments;
  for (const int operand : call.values) arguments += ", " + operand_text(operand);
  for (const int access : call.pointers) arguments += ", " + address_text(access);
  return fmt::format("OA_USER({})({})", call.function, arguments.erase(0, 2));
}

std::string scalar_expression(const Program& program, int value,
                              const std::function<std::string(int)>& operand_text) {
  const oa_instruction& instruction = program[value];
  const int dtype = program.operand_dtype(value);
  std::string arguments = operand_text(instruction.operands[0]);
  if (instruction.opcode == OA_OP_CAST) return cast_expression(dtype, instruction.dtype, arguments);

  const abi::OperationRow& row = abi::operations[instruction.opcode];
  for (int n = 1; n < row.arity; ++n) arguments += ", " + operand_text(instruction.operands[n]);
  if (row.provider == OA_LIBRARY) {
    return fmt::format("OA_MATH({}, {})({})", row.name, abi::types[dtype].suffix, arguments);
  }
  return fmt::format("{}({})", body_name(row.name, dtype), arguments);
}

std::string identity_expression(int combiner, int dtype) {
  if (combiner == OA_COMBINE_USER) return "OA_USER_NEUTRAL()";
  const bool lowest_wins = combiner == OA_COMBINE_MIN || combiner == OA_COMBINE_ARGMIN;
  std::string value = combiner == OA_COMBINE_SUM       ? "0"
                      : combiner == OA_COMBINE_PRODUCT ? "1"
                                                       : extreme_value(dtype, lowest_wins);
  return fmt::format("({})({})", type_name(dtype), value);
}

std::string combine_expression(int combiner, int dtype, std::string_view total,
                               std::string_view value) {
  static constexpr std::array<std::string_view, 6> bodies{
      "add", "multiply", "minimum", "maximum", "precedes_min", "precedes_max"};
  if (combiner == OA_COMBINE_USER) return fmt::format("OA_USER_COMBINE({}, {})", total, value);
  if (abi::has_position(combiner)) std::swap(total, value);
  return fmt::format("{}({}, {})", body_name(bodies.at(combiner), dtype), total, value);
}

}  // namespace omniarray::sdk
