// Philox on blocks. Compilers do not see that its products need only 32-bit factors, and multiply
// in three times as many steps. The results are exactly those of the body.
#pragma once

#include <cstdint>

#include "maths.hpp"

namespace omniarray::sdk::host {
namespace {

using Words = VectorOf<std::uint64_t, vector_bytes / 8>::Type;

/// The product of each lane's low half and `factor`.
inline Words wide_product(Words a, std::uint32_t factor) {
  const Words b = Words{} + factor;
#if defined(__AVX512F__)
  return Words(_mm512_maskz_mul_epu32(0xFF, __m512i(a), __m512i(b)));
#elif defined(__AVX2__)
  return Words(_mm256_mul_epu32(__m256i(a), __m256i(b)));
#else
  return (a & UINT32_MAX) * b;
#endif
}

/// Each 32-bit word is the low half of a lane, and the high half is ignored.
inline Words philox(Words counter, Words key) {
  Words c0 = counter, c1 = counter >> 32, c2{}, c3{};
  Words k0 = key, k1 = key >> 32;
  for (int round = 0; round < 10; ++round) {
    const Words p0 = wide_product(c0, 0xD2511F53);
    const Words p2 = wide_product(c2, 0xCD9E8D57);
    c0 = p2 >> 32 ^ c1 ^ k0, c1 = p2;
    c2 = p0 >> 32 ^ c3 ^ k1, c3 = p0;
    k0 += 0x9E3779B9, k1 += 0xBB67AE85;
  }
  return c1 << 32 | (c0 & UINT32_MAX);
}

[[gnu::flatten]] inline void philox_lanes(std::uint64_t* out, const std::uint64_t* counters,
                                          const std::uint64_t* keys, int n) {
  call_vectors(philox, out, counters, keys, n);
}

}  // namespace
}  // namespace omniarray::sdk::host
