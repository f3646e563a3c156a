/* The bodies of the scalar operations, in the subset that C++, CUDA C and OpenCL C share.
 *
 * The interpreter compiles this file, and generated kernels embed it as text, so it includes
 * nothing. Expanding OA_BODIES_<suffix> defines the functions of one type. Before that, define:
 *
 *   oa_b8, oa_i8 ... oa_f64    the element types
 *   OA_FN                      the qualifiers of a function
 *   OA_JOIN(stem, suffix)      the name of a function, from a stem such as add_
 *   OA_MATH(name, suffix)      the dialect's sqrt, floor, ceil, trunc, rint, fabs, copysign or fma
 *   OA_IF_F64(code)            the code, or nothing on a device without float64
 */
#ifndef OMNIARRAY_ABI_BODIES_H
#define OMNIARRAY_ABI_BODIES_H
/* clang-format off */

/* A name is pasted at once, since a dialect may define `abs` or `sqrt` as a macro. */
#define OA_NAME(name, S) OA_JOIN(name##_, S)
#define OA_UNARY(name, S, value) \
  OA_FN oa_##S OA_JOIN(name##_, S)(oa_##S a) { return (oa_##S)(value); }
#define OA_BINARY(name, S, value) \
  OA_FN oa_##S OA_JOIN(name##_, S)(oa_##S a, oa_##S b) { return (oa_##S)(value); }
#define OA_PREDICATE(name, S, value) \
  OA_FN oa_b8 OA_JOIN(name##_, S)(oa_##S a, oa_##S b) { return (oa_b8)(value); }

/* `a != a` finds NaN, which wins a minimum and a maximum. `precedes_*` say whether a later value `a`
 * takes over from the best so far `b` in argmin and argmax: ties and later NaNs do not. */
#define OA_ORDER_BODIES(S)                                                                  \
  OA_BINARY(minimum, S, ((a < b) | (a != a)) ? a : b)                                       \
  OA_BINARY(maximum, S, ((a > b) | (a != a)) ? a : b)                                       \
  OA_PREDICATE(equal, S, a == b)                                                            \
  OA_PREDICATE(not_equal, S, a != b)                                                        \
  OA_PREDICATE(less, S, a < b)                                                              \
  OA_PREDICATE(less_equal, S, a <= b)                                                       \
  OA_PREDICATE(precedes_min, S, (!(a >= b)) & (b == b))                                     \
  OA_PREDICATE(precedes_max, S, (!(a <= b)) & (b == b))                                     \
  OA_FN oa_##S OA_NAME(where, S)(oa_b8 c, oa_##S a, oa_##S b) { return c ? a : b; }

#define OA_BIT_BODIES(S)                                                                    \
  OA_BINARY(bitwise_and, S, a & b)                                                          \
  OA_BINARY(bitwise_or, S, a | b)                                                           \
  OA_BINARY(bitwise_xor, S, a ^ b)

/* Truncates, saturates, and takes NaN to 0. HIGH may round up to the first value that does not fit. */
#define OA_SATURATE(S, F, LOW, HIGH)                                                        \
  OA_FN oa_##S OA_NAME(from_##F, S)(oa_##F a) {                                             \
    const oa_##S inside = (oa_##S)(((a > (oa_##F)(LOW)) & (a < (oa_##F)(HIGH))) ? a : 0);   \
    return a >= (oa_##F)(HIGH) ? (oa_##S)(HIGH) : a <= (oa_##F)(LOW) ? (oa_##S)(LOW) : inside; \
  }

/* Arithmetic goes through U, an unsigned type that is not promoted to int, so that it wraps. */
#define OA_INTEGER_BODIES(S, U, LOW, HIGH)                                                  \
  OA_ORDER_BODIES(S)                                                                        \
  OA_BIT_BODIES(S)                                                                          \
  OA_SATURATE(S, f32, LOW, HIGH)                                                            \
  OA_IF_F64(OA_SATURATE(S, f64, LOW, HIGH))                                                 \
  OA_BINARY(add, S, (U)a + (U)b)                                                            \
  OA_BINARY(subtract, S, (U)a - (U)b)                                                       \
  OA_BINARY(multiply, S, (U)a * (U)b)                                                       \
  OA_UNARY(negative, S, (U)0 - (U)a)                                                        \
  OA_UNARY(bitwise_invert, S, ~(U)a)                                                        \
  OA_BINARY(bitwise_left_shift, S, (U)b < 8 * sizeof(a) ? (U)a << (U)b : 0)                 \
  OA_FN oa_##S OA_NAME(wrapping_power, S)(oa_##S a, oa_##S b) {                             \
    U result = 1;                                                                           \
    for (U base = (U)a, bits = (U)b; bits != 0; base *= base, bits >>= 1) {                 \
      result *= (bits & 1) ? base : 1;                                                      \
    }                                                                                       \
    return (oa_##S)result;                                                                  \
  }

#define OA_UNSIGNED_BODIES(S, U)                                                            \
  OA_INTEGER_BODIES(S, U, 0, (oa_##S)~(U)0)                                                 \
  OA_UNARY(abs, S, a)                                                                       \
  OA_UNARY(sign, S, a != 0)                                                                 \
  OA_BINARY(floor_divide, S, b == 0 ? 0 : a / b)                                            \
  OA_BINARY(remainder, S, b == 0 ? 0 : a % b)                                               \
  OA_BINARY(integer_power, S, OA_NAME(wrapping_power, S)(a, b))                             \
  OA_BINARY(bitwise_right_shift, S, (U)b < 8 * sizeof(a) ? (U)a >> (U)b : 0)

/* Division by 0 and of the lowest value by -1 would trap, so neither reaches the divider. */
#define OA_SIGNED_BODIES(S, U, HIGH)                                                        \
  OA_INTEGER_BODIES(S, U, -(HIGH) - 1, HIGH)                                                \
  OA_UNARY(abs, S, a < 0 ? (U)0 - (U)a : (U)a)                                              \
  OA_UNARY(sign, S, (a > 0) - (a < 0))                                                      \
  OA_BINARY(floor_divide, S, b == 0 ? 0 : b == -1 ? OA_NAME(negative, S)(a)                 \
                                        : a / b - ((a % b != 0) & ((a ^ b) < 0)))           \
  OA_BINARY(remainder, S, (b == 0 || b == -1) ? 0                                           \
                              : a % b + (((a % b != 0) & ((a ^ b) < 0)) ? b : 0))           \
  OA_BINARY(integer_power, S, (b < 0 && a != 1 && a != -1) ? 0 : OA_NAME(wrapping_power, S)(a, b)) \
  OA_BINARY(bitwise_right_shift, S, a >> ((U)b < 8 * sizeof(a) ? (U)b : 8 * sizeof(a) - 1))

/* floor_modulus and floor_quotient finish a floored division of a by b, given rest = fmod(a, b). */
#define OA_FLOAT_BODIES(S)                                                                  \
  OA_ORDER_BODIES(S)                                                                        \
  OA_BINARY(add, S, a + b)                                                                  \
  OA_BINARY(subtract, S, a - b)                                                             \
  OA_BINARY(multiply, S, a * b)                                                             \
  OA_BINARY(divide, S, a / b)                                                               \
  OA_UNARY(negative, S, -a)                                                                 \
  OA_UNARY(abs, S, OA_MATH(fabs, S)(a))                                                     \
  OA_UNARY(sign, S, a > 0 ? 1 : a < 0 ? -1 : a == 0 ? 0 : a)                                \
  OA_UNARY(sqrt, S, OA_MATH(sqrt, S)(a))                                                    \
  OA_UNARY(floor, S, OA_MATH(floor, S)(a))                                                  \
  OA_UNARY(ceil, S, OA_MATH(ceil, S)(a))                                                    \
  OA_UNARY(trunc, S, OA_MATH(trunc, S)(a))                                                  \
  OA_UNARY(round, S, OA_MATH(rint, S)(a))                                                   \
  OA_BINARY(copysign, S, OA_MATH(copysign, S)(a, b))                                        \
  OA_FN oa_##S OA_JOIN(fma_, S)(oa_##S a, oa_##S b, oa_##S c) { return OA_MATH(fma, S)(a, b, c); } \
  OA_FN oa_##S OA_NAME(floor_modulus, S)(oa_##S rest, oa_##S b) {                           \
    return rest == 0 ? OA_MATH(copysign, S)((oa_##S)0, b) : (rest < 0) != (b < 0) ? rest + b : rest; \
  }                                                                                         \
  OA_FN oa_##S OA_NAME(floor_quotient, S)(oa_##S a, oa_##S b, oa_##S rest) {                \
    const oa_##S near = (a - rest) / b - (((rest != 0) & ((rest < 0) != (b < 0))) ? 1 : 0); \
    const oa_##S below = OA_MATH(floor, S)(near);                                           \
    return b == 0 ? a / b : near == 0 ? OA_MATH(copysign, S)((oa_##S)0, a / b)              \
                                      : near - below > (oa_##S)0.5f ? below + 1 : below;    \
  }

#define OA_BITCAST_BODY(name, FROM, TO)                                                     \
  OA_FN oa_##TO OA_JOIN(name##_, FROM)(oa_##FROM a) {                                       \
    union { oa_##FROM from; oa_##TO to; } word;                                             \
    word.from = a;                                                                          \
    return word.to;                                                                         \
  }

/* Written out ten times, since a loop would keep compilers from vectorising across elements. */
#define OA_PHILOX_ROUND                                                                     \
  p0 = (oa_u64)c0 * 0xD2511F53u, p2 = (oa_u64)c2 * 0xCD9E8D57u;                             \
  c0 = (oa_u32)(p2 >> 32) ^ c1 ^ k0, c1 = (oa_u32)p2;                                       \
  c2 = (oa_u32)(p0 >> 32) ^ c3 ^ k1, c3 = (oa_u32)p0;                                       \
  k0 += 0x9E3779B9u, k1 += 0xBB67AE85u;

/* philox is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011) with the upper half of the counter
 * zero. It returns the first two words of the block, the first one low. */
#define OA_WORD_BODIES                                                                      \
  OA_FN oa_u64 OA_NAME(multiply_high, u64)(oa_u64 a, oa_u64 b) {                            \
    const oa_u64 a0 = (oa_u32)a, a1 = a >> 32, b0 = (oa_u32)b, b1 = b >> 32;                \
    const oa_u64 middle = a1 * b0 + (a0 * b0 >> 32);                                        \
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + (oa_u32)middle) >> 32);                   \
  }                                                                                         \
  OA_FN oa_u64 OA_NAME(philox, u64)(oa_u64 counter, oa_u64 key) {                           \
    oa_u32 c0 = (oa_u32)counter, c1 = (oa_u32)(counter >> 32), c2 = 0, c3 = 0;              \
    oa_u32 k0 = (oa_u32)key, k1 = (oa_u32)(key >> 32);                                      \
    oa_u64 p0, p2;                                                                          \
    OA_PHILOX_ROUND OA_PHILOX_ROUND OA_PHILOX_ROUND OA_PHILOX_ROUND OA_PHILOX_ROUND         \
    OA_PHILOX_ROUND OA_PHILOX_ROUND OA_PHILOX_ROUND OA_PHILOX_ROUND OA_PHILOX_ROUND         \
    return (oa_u64)c1 << 32 | c0;                                                           \
  }

#define OA_BODIES_b8 \
  OA_ORDER_BODIES(b8) OA_BIT_BODIES(b8) OA_UNARY(abs, b8, a) OA_UNARY(bitwise_invert, b8, a ^ 1)
#define OA_BODIES_i8 OA_SIGNED_BODIES(i8, oa_u32, 0x7F)
#define OA_BODIES_i16 OA_SIGNED_BODIES(i16, oa_u32, 0x7FFF)
#define OA_BODIES_i32 OA_SIGNED_BODIES(i32, oa_u32, 0x7FFFFFFF) OA_BITCAST_BODY(from_bits, i32, f32)
#define OA_BODIES_i64 \
  OA_SIGNED_BODIES(i64, oa_u64, (oa_i64)0x7FFFFFFFFFFFFFFF) OA_IF_F64(OA_BITCAST_BODY(from_bits, i64, f64))
#define OA_BODIES_u8 OA_UNSIGNED_BODIES(u8, oa_u32)
#define OA_BODIES_u16 OA_UNSIGNED_BODIES(u16, oa_u32)
#define OA_BODIES_u32 OA_UNSIGNED_BODIES(u32, oa_u32)
#define OA_BODIES_u64 OA_UNSIGNED_BODIES(u64, oa_u64) OA_WORD_BODIES
#define OA_BODIES_f32 OA_FLOAT_BODIES(f32) OA_BITCAST_BODY(to_bits, f32, i32)
#define OA_BODIES_f64 OA_FLOAT_BODIES(f64) OA_BITCAST_BODY(to_bits, f64, i64)

/* clang-format on */
#endif
