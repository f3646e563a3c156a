/* Float sums that do not depend on the order of their terms.
 *
 * A first pass finds the largest exponent among a sum's terms. A second writes each term in fixed
 * point below that exponent, as `digits` integers of `digit_bits` bits, and adds each to a 64-bit
 * word that has room for all the carries. Integer addition is associative, so atomics will do.
 *
 * Where some term is not finite, the first two words count the terms that are +inf or NaN, and
 * those that are -inf or NaN.
 */
/* clang-format off */
typedef struct {
  OA_GLOBAL oa_u32* exponent; /* biased */
  OA_GLOBAL oa_u64* words;
  oa_i64 digit_stride;
  int digits, digit_bits;
} oa_fixed;

/* The total of a word over the copies of a table. */
OA_FN oa_i64 oa_gather_word(OA_GLOBAL const oa_u64* word, oa_i64 copies, oa_i64 copy_stride) {
  oa_u64 total = 0;
  for (oa_i64 copy = 0; copy < copies; ++copy) total += word[copy * copy_stride];
  return (oa_i64)total;
}

/* FRACTION counts the stored bits of a significand. TOP is the exponent of infinity. */
#define OA_FIXED_POINT(S, FRACTION, TOP)                                                          \
  OA_FN void oa_measure_##S(const oa_fixed sum, oa_##S term) {                                    \
    const oa_u32 exponent = (oa_u32)(OA_TO_BITS_##S(term) >> FRACTION) & TOP;                     \
    /* The exponent only grows, so a stale one costs an atomic and no more. */                    \
    if (exponent > *sum.exponent) OA_ATOMIC_MAX(sum.exponent, exponent);                          \
  }                                                                                               \
                                                                                                  \
  OA_FN void oa_deposit_##S(const oa_fixed sum, oa_##S term) {                                    \
    const int largest = (int)*sum.exponent;                                                       \
    if (largest == TOP) {                                                                         \
      if (!(term < OA_INFINITY)) OA_ATOMIC_ADD(sum.words, 1);                                     \
      if (!(term > -OA_INFINITY)) OA_ATOMIC_ADD(sum.words + sum.digit_stride, 1);                 \
      return;                                                                                     \
    }                                                                                             \
    const oa_u64 bits = OA_TO_BITS_##S(term), one = 1;                                            \
    const int exponent = (int)(bits >> FRACTION) & TOP;                                           \
    const oa_u64 significand = (bits & ((one << FRACTION) - 1)) | (exponent ? one << FRACTION : 0); \
    int shift = (exponent ? exponent : 1) - (largest ? largest : 1) - FRACTION - 1;               \
    for (int n = 0; n < sum.digits && shift < 0; ++n) {                                           \
      shift += sum.digit_bits;                                                                    \
      const oa_u64 placed = shift >= 0 ? significand << shift : shift > -64 ? significand >> -shift : 0; \
      const oa_u64 digit = placed & ((one << sum.digit_bits) - 1);                                \
      if (digit != 0) OA_ATOMIC_ADD(sum.words + n * sum.digit_stride, term < 0 ? 0 - digit : digit); \
    }                                                                                             \
  }                                                                                               \
                                                                                                  \
  OA_FN oa_##S oa_round_fixed_##S(const oa_fixed sum, oa_i64 copies, oa_i64 copy_stride) {        \
    const int largest = (int)*sum.exponent;                                                       \
    if (largest == TOP) {                                                                         \
      const oa_i64 above = oa_gather_word(sum.words, copies, copy_stride);                        \
      const oa_i64 below = oa_gather_word(sum.words + sum.digit_stride, copies, copy_stride);     \
      return (oa_##S)(above ? OA_INFINITY : 0) - (oa_##S)(below ? OA_INFINITY : 0);               \
    }                                                                                             \
    oa_##S total = 0;                                                                             \
    for (int n = sum.digits - 1; n >= 0; --n) {                                                   \
      total = (oa_##S)oa_gather_word(sum.words + n * sum.digit_stride, copies, copy_stride) +     \
              OA_MATH(ldexp, S)(total, -sum.digit_bits);                                          \
    }                                                                                             \
    return OA_MATH(ldexp, S)(total, (largest ? largest : 1) - TOP / 2 + 1 - sum.digit_bits);      \
  }

OA_FIXED_POINT(f32, 23, 255)
OA_IF_F64(OA_FIXED_POINT(f64, 52, 2047))

/* Sum `n` of `sums`. A table has its exponents, and then its words by digit, copy and sum. */
OA_FN oa_fixed oa_fixed_at(OA_GLOBAL oa_u64* table, oa_index sums, oa_index n, oa_index copy,
                           const oa_arguments a) {
  oa_fixed sum;
  sum.exponent = (OA_GLOBAL oa_u32*)table + n;
  sum.words = table + (sums + 1) / 2 + copy * sums + n;
  sum.digit_stride = a.copies * sums;
  sum.digits = (int)a.digits;
  sum.digit_bits = (int)a.digit_bits;
  return sum;
}

