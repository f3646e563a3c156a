// The type and operation tables as C++ constants.
#pragma once

#include <omniarray/abi/program.h>

#include <array>
#include <string_view>

namespace omniarray::abi {

struct TypeRow {
  std::string_view name;
  std::string_view suffix;
  int bytes;
  unsigned kind;  ///< one oa_kind
};

/// Indexed by oa_dtype.
inline constexpr std::array<TypeRow, OA_DTYPE_COUNT> types{{
#define OA_X(id, name, suffix, bytes, kind) {#name, #suffix, bytes, kind},
    OA_DTYPES(OA_X)
#undef OA_X
}};

inline constexpr std::array<TypeRow, 2> complex_types{
    {{"complex64", "c64", 8, OA_KIND_COMPLEX}, {"complex128", "c128", 16, OA_KIND_COMPLEX}}};

constexpr bool is_complex(int dtype) { return dtype == OA_COMPLEX64 || dtype == OA_COMPLEX128; }

/// The row of any oa_dtype, which may be complex.
constexpr const TypeRow& type_row(int dtype) {
  return is_complex(dtype) ? complex_types[dtype - OA_COMPLEX64] : types[dtype];
}

struct OperationRow {
  std::string_view name;
  int arity;
  unsigned domain;  ///< a mask of oa_kind
  oa_type_rule rule;
  oa_provider provider;
  int ulps;
};

/// Indexed by oa_operation.
inline constexpr std::array<OperationRow, OA_OPERATION_COUNT> operations{{
#define OA_X(opcode, name, arity, domain, rule, provider, ulps) \
  {#name, arity, domain, rule, provider, ulps},
    OA_OPERATIONS(OA_X)
#undef OA_X
}};

/// Indexed by oa_combiner.
inline constexpr std::array<std::string_view, 7> combiner_names{"sum",    "prod",   "min", "max",
                                                                "argmin", "argmax", "user"};

constexpr bool is_user_type(int dtype) { return dtype >= OA_FIRST_USER_TYPE; }

constexpr bool is_float(int dtype) {
  return !is_user_type(dtype) && type_row(dtype).kind == OA_KIND_FLOAT;
}

/// Whether an opcode is a row of the operation table.
constexpr bool is_operation(int opcode) { return opcode < OA_OP_FIRST_STRUCTURAL; }

/// Whether a combiner keeps a position beside its value.
constexpr bool has_position(int combiner) {
  return combiner == OA_COMBINE_ARGMIN || combiner == OA_COMBINE_ARGMAX;
}

/// Whether an operation is defined for operands of a type.
constexpr bool accepts(int operation, int dtype) {
  const OperationRow& row = operations[operation];
  if (row.rule == OA_BITCAST && types[dtype].bytes < 4) return false;
  return row.rule == OA_WORDS ? dtype == OA_UINT64 : (row.domain & type_row(dtype).kind) != 0;
}

/// The type that an operation gives for operands of a type that it accepts.
constexpr int result_type(int operation, int dtype) {
  const oa_type_rule rule = operations[operation].rule;
  if (rule != OA_BITCAST) return rule == OA_COMPARE ? OA_BOOL : dtype;
  if (types[dtype].bytes == 4) return is_float(dtype) ? OA_INT32 : OA_FLOAT32;
  return is_float(dtype) ? OA_INT64 : OA_FLOAT64;
}

}  // namespace omniarray::abi
