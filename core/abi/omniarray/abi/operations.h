/* The table of scalar operations. Append only: a row's position is its opcode. */
#ifndef OMNIARRAY_ABI_OPERATIONS_H
#define OMNIARRAY_ABI_OPERATIONS_H

#include <omniarray/abi/types.h>

enum oa_domain {
  OA_FLOATS = OA_KIND_FLOAT,
  OA_INTEGERS = OA_KIND_SIGNED | OA_KIND_UNSIGNED,
  OA_NUMBERS = OA_INTEGERS | OA_FLOATS,
  OA_BITS = OA_INTEGERS | OA_KIND_BOOL,
  OA_ANY = OA_NUMBERS | OA_KIND_BOOL
};

enum oa_type_rule {
  OA_SAME,    /* the operands and the result have one type */
  OA_COMPARE, /* the operands have one type; the result is bool */
  OA_SELECT,  /* as OA_SAME, but the first operand is bool */
  OA_WORDS,   /* uint64 only */
  OA_BITCAST  /* the result has the operand's bits: float32 pairs with int32, float64 with int64 */
};

enum oa_provider {
  OA_BODY,   /* defined in bodies.h, and exact or correctly rounded */
  OA_LIBRARY /* the function of this name in the device's maths library */
};

/* X(opcode, name, arity, domain, type rule, provider, largest error in ULPs)
 *
 * The second operand of ldexp is a whole number from -4096 to 4096. lgamma may also be off by as
 * many ULPs of 1, and tgamma by the least normal number. */
/* clang-format off */
#define OA_OPERATIONS(X)                                                          \
  X(OA_OP_ADD,            add,            2, OA_NUMBERS,  OA_SAME,    OA_BODY,     0) \
  X(OA_OP_SUBTRACT,       subtract,       2, OA_NUMBERS,  OA_SAME,    OA_BODY,     0) \
  X(OA_OP_MULTIPLY,       multiply,       2, OA_NUMBERS,  OA_SAME,    OA_BODY,     0) \
  X(OA_OP_DIVIDE,         divide,         2, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_FLOOR_DIVIDE,   floor_divide,   2, OA_INTEGERS, OA_SAME,    OA_BODY,     0) \
  X(OA_OP_REMAINDER,      remainder,      2, OA_INTEGERS, OA_SAME,    OA_BODY,     0) \
  X(OA_OP_FLOOR_QUOTIENT, floor_quotient, 3, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_FLOOR_MODULUS,  floor_modulus,  2, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_INTEGER_POWER,  integer_power,  2, OA_INTEGERS, OA_SAME,    OA_BODY,     0) \
  X(OA_OP_NEGATIVE,       negative,       1, OA_NUMBERS,  OA_SAME,    OA_BODY,     0) \
  X(OA_OP_ABS,            abs,            1, OA_ANY,      OA_SAME,    OA_BODY,     0) \
  X(OA_OP_SIGN,           sign,           1, OA_NUMBERS,  OA_SAME,    OA_BODY,     0) \
  X(OA_OP_MINIMUM,        minimum,        2, OA_ANY,      OA_SAME,    OA_BODY,     0) \
  X(OA_OP_MAXIMUM,        maximum,        2, OA_ANY,      OA_SAME,    OA_BODY,     0) \
  X(OA_OP_EQUAL,          equal,          2, OA_ANY,      OA_COMPARE, OA_BODY,     0) \
  X(OA_OP_NOT_EQUAL,      not_equal,      2, OA_ANY,      OA_COMPARE, OA_BODY,     0) \
  X(OA_OP_LESS,           less,           2, OA_ANY,      OA_COMPARE, OA_BODY,     0) \
  X(OA_OP_LESS_EQUAL,     less_equal,     2, OA_ANY,      OA_COMPARE, OA_BODY,     0) \
  X(OA_OP_WHERE,          where,          3, OA_ANY,      OA_SELECT,  OA_BODY,     0) \
  X(OA_OP_BITWISE_AND,    bitwise_and,    2, OA_BITS,     OA_SAME,    OA_BODY,     0) \
  X(OA_OP_BITWISE_OR,     bitwise_or,     2, OA_BITS,     OA_SAME,    OA_BODY,     0) \
  X(OA_OP_BITWISE_XOR,    bitwise_xor,    2, OA_BITS,     OA_SAME,    OA_BODY,     0) \
  X(OA_OP_BITWISE_INVERT, bitwise_invert, 1, OA_BITS,     OA_SAME,    OA_BODY,     0) \
  X(OA_OP_LEFT_SHIFT,     bitwise_left_shift,  2, OA_INTEGERS, OA_SAME, OA_BODY,   0) \
  X(OA_OP_RIGHT_SHIFT,    bitwise_right_shift, 2, OA_INTEGERS, OA_SAME, OA_BODY,   0) \
  X(OA_OP_SQRT,           sqrt,           1, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_FLOOR,          floor,          1, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_CEIL,           ceil,           1, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_TRUNC,          trunc,          1, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_ROUND,          round,          1, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_MULTIPLY_HIGH,  multiply_high,  2, OA_KIND_UNSIGNED, OA_WORDS, OA_BODY,  0) \
  X(OA_OP_PHILOX,         philox,         2, OA_KIND_UNSIGNED, OA_WORDS, OA_BODY,  0) \
  X(OA_OP_FMOD,           fmod,           2, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  0) \
  X(OA_OP_POW,            pow,            2, OA_FLOATS,   OA_SAME,    OA_LIBRARY, 16) \
  X(OA_OP_EXP,            exp,            1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  3) \
  X(OA_OP_LOG,            log,            1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  3) \
  X(OA_OP_SIN,            sin,            1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_COS,            cos,            1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_TAN,            tan,            1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  5) \
  X(OA_OP_TANH,           tanh,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  5) \
  X(OA_OP_COPYSIGN,       copysign,       2, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_FMA,            fma,            3, OA_FLOATS,   OA_SAME,    OA_BODY,     0) \
  X(OA_OP_NEXTAFTER,      nextafter,      2, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  0) \
  X(OA_OP_LDEXP,          ldexp,          2, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  0) \
  X(OA_OP_HYPOT,          hypot,          2, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_CBRT,           cbrt,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  2) \
  X(OA_OP_EXP2,           exp2,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  3) \
  X(OA_OP_EXP10,          exp10,          1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  3) \
  X(OA_OP_EXPM1,          expm1,          1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  3) \
  X(OA_OP_LOG2,           log2,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  3) \
  X(OA_OP_LOG10,          log10,          1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  3) \
  X(OA_OP_LOG1P,          log1p,          1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  2) \
  X(OA_OP_ASIN,           asin,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_ACOS,           acos,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_ATAN,           atan,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  5) \
  X(OA_OP_ATAN2,          atan2,          2, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  6) \
  X(OA_OP_SINH,           sinh,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_COSH,           cosh,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_ASINH,          asinh,          1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_ACOSH,          acosh,          1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  4) \
  X(OA_OP_ATANH,          atanh,          1, OA_FLOATS,   OA_SAME,    OA_LIBRARY,  5) \
  X(OA_OP_ERF,            erf,            1, OA_FLOATS,   OA_SAME,    OA_LIBRARY, 16) \
  X(OA_OP_ERFC,           erfc,           1, OA_FLOATS,   OA_SAME,    OA_LIBRARY, 16) \
  X(OA_OP_TGAMMA,         tgamma,         1, OA_FLOATS,   OA_SAME,    OA_LIBRARY, 16) \
  X(OA_OP_LGAMMA,         lgamma,         1, OA_FLOATS,   OA_SAME,    OA_LIBRARY, 16) \
  X(OA_OP_TO_BITS,        to_bits,        1, OA_FLOATS,   OA_BITCAST, OA_BODY,     0) \
  X(OA_OP_FROM_BITS,      from_bits,      1, OA_KIND_SIGNED, OA_BITCAST, OA_BODY,  0)
/* clang-format on */

enum oa_operation {
#define OA_X(opcode, name, arity, domain, rule, provider, ulps) opcode,
  OA_OPERATIONS(OA_X)
#undef OA_X
      OA_OPERATION_COUNT
};

#endif
