/* Floored integer division by a positive launch scalar, without the divider that GPUs lack.
 * `reciprocal` is (2^64 - 1) / b. It gives a quotient that is right or one too small. */
/* clang-format off */
#define OA_DIVISION(N)                                                                         \
  typedef struct { oa_u##N quotient, rest; } oa_division##N;                                   \
                                                                                               \
  OA_FN oa_division##N oa_divide_u##N(oa_u##N a, oa_u##N b, oa_i64 reciprocal) {               \
    const oa_u##N guess = OA_MULTIPLY_HIGH_u##N(a, (oa_u##N)((oa_u64)reciprocal >> (64 - N))); \
    const oa_u##N rest = a - guess * b;                                                        \
    const oa_division##N result = {guess + (rest >= b), rest >= b ? rest - b : rest};          \
    return result;                                                                             \
  }                                                                                            \
                                                                                               \
  /* A negative a gives the complement of the quotient that its complement gives. */           \
  OA_FN oa_division##N oa_divide_i##N(oa_i##N a, oa_i##N b, oa_i64 reciprocal) {               \
    const oa_u##N flip = (oa_u##N)(a >> (N - 1));                                              \
    oa_division##N result = oa_divide_u##N((oa_u##N)a ^ flip, (oa_u##N)b, reciprocal);         \
    result.quotient ^= flip;                                                                   \
    result.rest = (result.rest ^ flip) + ((oa_u##N)b & flip);                                  \
    return result;                                                                             \
  }

OA_DIVISION(32)
OA_DIVISION(64)

