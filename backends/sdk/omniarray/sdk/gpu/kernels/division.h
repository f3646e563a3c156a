/* Floored integer division by a launch scalar, as in bodies.h but without a divider, which GPUs
 * lack. `reciprocal` is (2^64 - 1) / |b|. It gives a quotient that is right or one too small. */
/* clang-format off */
#define OA_DIVISION(N)                                                                        \
  typedef struct { oa_u##N quotient, rest; } oa_division##N;                                  \
                                                                                              \
  OA_FN oa_division##N oa_divide_u##N(oa_u##N a, oa_u##N b, oa_i64 reciprocal) {              \
    a = b == 0 ? 0 : a;                                                                       \
    const oa_u##N guess = OA_MULTIPLY_HIGH_u##N(a, (oa_u##N)((oa_u64)reciprocal >> (64 - N))); \
    const oa_u##N rest = a - guess * b;                                                       \
    const bool is_short = (rest >= b) & (b != 0);                                             \
    const oa_division##N result = {guess + is_short, is_short ? rest - b : rest};             \
    return result;                                                                            \
  }                                                                                           \
                                                                                              \
  /* With a positive b, a negative a gives the complement of what its complement gives. */    \
  OA_FN oa_division##N oa_divide_i##N(oa_i##N a, oa_i##N b, oa_i64 reciprocal) {              \
    const oa_u##N size = b < 0 ? 0 - (oa_u##N)b : (oa_u##N)b;                                 \
    const oa_u##N turned = b < 0 ? 0 - (oa_u##N)a : (oa_u##N)a;                               \
    const oa_u##N flip = (b < 0 ? a > 0 : (a < 0) & (b != 0)) ? ~(oa_u##N)0 : 0;              \
    oa_division##N result = oa_divide_u##N(turned ^ flip, size, reciprocal);                  \
    result.quotient ^= flip;                                                                  \
    result.rest = (result.rest ^ flip) + (size & flip);                                       \
    result.rest = b < 0 ? 0 - result.rest : result.rest;                                      \
    return result;                                                                            \
  }

OA_DIVISION(32)
OA_DIVISION(64)

