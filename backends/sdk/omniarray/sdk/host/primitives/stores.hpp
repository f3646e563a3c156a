// Primitives for indexed stores: of elements, of rows, and of the values that a scan compacts.
#pragma once

#include <cstdint>
#include <cstring>
#include <omniarray/sdk/host/isa.hpp>
#if defined(__SSE2__)
#include <immintrin.h>
#endif

namespace omniarray::sdk::host {
namespace {

/// Stores leave the processor in order, so one that misses the cache holds up the rest. Each asks
/// for its line this many lanes early.
inline constexpr int lanes_ahead = 16;

template <class T, bool KeepsGreatest>
void put(void* target, oa_long stride, const void* values, const oa_long* offsets,
         const unsigned char* conditions, int n) {
  T* const elements = static_cast<T*>(target);
  const T* const given = static_cast<const T*>(values);
  int l = 0;
  if (!KeepsGreatest && conditions == nullptr && stride == 0) {
    // Offsets that seem to rise in small steps, as those of a mask do, need no help.
    const bool are_close = static_cast<std::uint64_t>(offsets[n - 1] - offsets[0]) < 16U * n;
    for (; !are_close && l + lanes_ahead < n; ++l) {
      __builtin_prefetch(elements + offsets[l + lanes_ahead], 1);
      elements[offsets[l]] = given[l];
    }
#pragma GCC unroll 4
    for (; l < n; ++l) elements[offsets[l]] = given[l];
  }
  for (; l < n; ++l) {
    if (conditions != nullptr && conditions[l] == 0) continue;
    T& element = elements[l * stride + offsets[l]];
    if (!KeepsGreatest || given[l] > element) element = given[l];
  }
}

/// Copies at least `Piece` bytes in pieces of that size. The last may overlap the one before.
template <std::size_t Piece>
void copy_pieces(char* to, const char* from, std::size_t bytes) {
  for (std::size_t done = 0; done + Piece < bytes; done += Piece)
    std::memcpy(to + done, from + done, Piece);
  std::memcpy(to + bytes - Piece, from + bytes - Piece, Piece);
}

template <class T, std::size_t Piece = 64>
void copy_rows(void* target, oa_long target_stride, const oa_long* target_offsets,
               const void* source, oa_long source_stride, const oa_long* source_offsets,
               oa_long count, int n) {
  const std::size_t bytes = count * sizeof(T);
  if constexpr (Piece > sizeof(T)) {
    if (bytes < Piece) {
      return copy_rows<T, Piece / 2>(target, target_stride, target_offsets, source, source_stride,
                                     source_offsets, count, n);
    }
  }
  const auto place = [](oa_long stride, const oa_long* offsets, int l) {
    return (l * stride + (offsets != nullptr ? offsets[l] : 0)) * oa_long{sizeof(T)};
  };
  char* const to = static_cast<char*>(target);
  const char* const from = static_cast<const char*>(source);
  for (int l = 0; l < n; ++l) {
    if (target_offsets != nullptr && l + lanes_ahead < n)
      __builtin_prefetch(to + place(target_stride, target_offsets, l + lanes_ahead), 1);
    copy_pieces<Piece>(to + place(target_stride, target_offsets, l),
                       from + place(source_stride, source_offsets, l), bytes);
  }
}

/// Bit l says whether flag l is set, for the first 64 of n.
inline std::uint64_t bits_of(const unsigned char* flags, int n) {
  std::uint64_t bits = 0;
  int l = 0;
#if defined(__AVX512BW__)
  if (n >= 64) return _mm512_cmpneq_epi8_mask(_mm512_loadu_si512(flags), _mm512_setzero_si512());
#elif defined(__SSE2__)
  for (; l < 64 && l + 16 <= n; l += 16) {
    const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(flags + l));
    const auto unset = _mm_movemask_epi8(_mm_cmpeq_epi8(some, _mm_setzero_si128()));
    bits |= static_cast<std::uint64_t>(unset ^ 0xFFFF) << l;
  }
#endif
  for (; l < 64 && l < n; ++l) bits |= static_cast<std::uint64_t>(flags[l] != 0) << l;
  return bits;
}

/// The scan of a compaction.
inline void count_flags(void* carried, void* out, const void* values, int n) {
  oa_long& total = *static_cast<oa_long*>(carried);
  if (out != nullptr) *static_cast<oa_long*>(out) = total + 1;
  const auto* flags = static_cast<const unsigned char*>(values);
  for (int l = 0; l < n; l += 64) total += __builtin_popcountll(bits_of(flags + l, n - l));
}

#if defined(__AVX512F__)
/// Packs those of 64 values whose bits are set, and touches no others. Returns where they end.
template <class T>
T* compact_vectors(T* next, const T* values, std::uint64_t bits) {
  constexpr int lanes = 64 / sizeof(T);
  for (int first = 0; first < 64; first += lanes) {
    const unsigned chosen = bits >> first & ((1U << lanes) - 1);
    const int count = __builtin_popcount(chosen);
    const unsigned filled = (1U << count) - 1;
    if constexpr (sizeof(T) == 4) {
      const __m512i given = _mm512_maskz_loadu_epi32(chosen, values + first);
      _mm512_mask_storeu_epi32(next, filled, _mm512_maskz_compress_epi32(chosen, given));
    } else {
      const __m512i given = _mm512_maskz_loadu_epi64(chosen, values + first);
      _mm512_mask_storeu_epi64(next, filled, _mm512_maskz_compress_epi64(chosen, given));
    }
    next += count;
  }
  return next;
}
#endif

/// The store of a compaction. It writes nothing past its last value, where another thread may be.
template <class T>
void compact(void* target, oa_long /*stride*/, const void* values, const oa_long* offsets,
             const unsigned char* flags, int n) {
  T* next = static_cast<T*>(target) + offsets[0];
  for (int first = 0; first < n; first += 64) {
    const T* some = static_cast<const T*>(values) + first;
    std::uint64_t bits = bits_of(flags + first, n - first);
#if defined(__AVX512F__)
    if constexpr (sizeof(T) >= 4) {
      // Whole vectors win once each has more than one value to give.
      if (__builtin_popcountll(bits) > static_cast<int>(sizeof(T))) {
        next = compact_vectors(next, some, bits);
        continue;
      }
    }
#endif
    for (; bits != 0; bits &= bits - 1) *next++ = some[__builtin_ctzll(bits)];
  }
}

template <class T>
void add_stores(oa_primitives& primitives, const Signature& signature) {
  primitives.put = signature.is_compaction                   ? compact<T>
                   : signature.combiner == OA_STORE_GREATEST ? put<std::int32_t, true>
                                                             : put<T, false>;
  primitives.copy_rows = copy_rows<T>;
  if (signature.is_compaction) primitives.scan = count_flags;
}

}  // namespace
}  // namespace omniarray::sdk::host
