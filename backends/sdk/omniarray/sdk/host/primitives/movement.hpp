// Primitives that move elements between memory and lanes. They need only an element's size.
#pragma once

#include <omniarray/sdk/host/task.h>

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#if defined(__SSE2__)
#include <immintrin.h>
#endif

#include "vectors.hpp"

namespace omniarray::sdk::host {
namespace {

template <int Bytes>
using Word = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
void repeat_last(T* lanes, int n, int width) {
  const T last = lanes[n - 1];
  for (int l = n; l < width; ++l) lanes[l] = last;
}

template <class T>
void gather(void* out, const void* source, oa_long stride, int n, int width) {
  T* lanes = static_cast<T*>(out);
  const T* elements = static_cast<const T*>(source);
  const auto copy = [&](auto step) {
    for (int l = 0; l < n; ++l) lanes[l] = elements[l * oa_long{step}];
  };
  // The compiler turns small constant strides into whole loads and shuffles.
  if (stride == 1) {
    copy(std::integral_constant<int, 1>{});
  } else if (stride == -1) {
    copy(std::integral_constant<int, -1>{});
  } else if (stride == 2) {
    copy(std::integral_constant<int, 2>{});
  } else {
    copy(stride);
  }
  repeat_last(lanes, n, width);
}

template <class T>
void take(void* out, const void* source, oa_long stride, const oa_long* offsets, int n, int width) {
  T* lanes = static_cast<T*>(out);
  for (int l = 0; l < n; ++l) lanes[l] = static_cast<const T*>(source)[l * stride + offsets[l]];
  repeat_last(lanes, n, width);
}

/// Transposes rows of `Columns` elements into as many rows of one vector each, by rounds that
/// separate the even elements from the odd. The rows follow one another, or each fills a vector.
template <class T, int Columns, std::size_t... Lane>
void transpose_tile(T* panel, int width, const T* rows, oa_long vector_stride,
                    std::index_sequence<Lane...> /*lanes*/) {
  using Vector = typename VectorOf<T, sizeof...(Lane)>::Type;
  Vector tile[Columns];
#pragma GCC unroll 16
  for (int v = 0; v < Columns; ++v) std::memcpy(&tile[v], rows + v * vector_stride, vector_bytes);
#pragma GCC unroll 4
  for (int round = 1; round < Columns; round *= 2) {
    Vector next[Columns];
#pragma GCC unroll 8
    for (int v = 0; v < Columns / 2; ++v) {
      next[v] = __builtin_shufflevector(tile[2 * v], tile[2 * v + 1], (2 * Lane)...);
      next[v + Columns / 2] =
          __builtin_shufflevector(tile[2 * v], tile[2 * v + 1], (2 * Lane + 1)...);
    }
#pragma GCC unroll 16
    for (int v = 0; v < Columns; ++v) tile[v] = next[v];
  }
#pragma GCC unroll 16
  for (int v = 0; v < Columns; ++v) std::memcpy(panel + v * width, &tile[v], vector_bytes);
}

/// Packs the first `n` lanes of contiguous columns, where n is a whole number of vectors. Returns
/// how many columns it had a fast way for.
template <class T>
int pack_vectors(T* panel, const T* rows, oa_long stride, int columns, int n, int width) {
  constexpr int lanes = vector_bytes / sizeof(T);
  const auto tiles = [&](auto count, int first, oa_long vector_stride) {
    for (int l = 0; l < n; l += lanes) {
      transpose_tile<T, decltype(count)::value>(panel + first * width + l, width,
                                                rows + l * stride + first, vector_stride,
                                                std::make_index_sequence<lanes>{});
    }
    return first + count;
  };
  if (columns >= lanes) {
    constexpr std::integral_constant<int, lanes> square;
    for (int first = 0; first + lanes < columns; first += lanes) tiles(square, first, stride);
    return tiles(square, columns - lanes, stride);  // it may overlap the one before
  }
  if (stride != columns) return 0;
  if (columns == 2) return tiles(std::integral_constant<int, 2>{}, 0, lanes);
  if (columns == 4) return tiles(std::integral_constant<int, 4>{}, 0, lanes);
  if (columns == 8) return tiles(std::integral_constant<int, 8>{}, 0, lanes);
  if (columns != 3) return 0;
  for (int l = 0; l < n; ++l) {
    for (int column = 0; column < 3; ++column) panel[column * width + l] = rows[3 * l + column];
  }
  return 3;
}

template <class T>
void pack(void* out, const void* source, oa_long stride, oa_long column_stride, int columns, int n,
          int width) {
  T* panel = static_cast<T*>(out);
  const T* rows = static_cast<const T*>(source);
  int done = 0;
  if constexpr (sizeof(T) >= 4) {
    const int whole = n - n % static_cast<int>(vector_bytes / sizeof(T));
    if (column_stride == 1 && pack_vectors(panel, rows, stride, columns, whole, width) != 0)
      done = whole;
  }
  for (int column = 0; done < width && column < columns; ++column) {
    gather<T>(panel + column * width + done, rows + done * stride + column * column_stride, stride,
              n - done, width - done);
  }
}

/// Stores whole vectors to every other element, as one part of complex numbers needs, and touches
/// none of those between. Returns how many values it stored.
template <class T>
int scatter_alternately([[maybe_unused]] T* target, [[maybe_unused]] const T* values,
                        [[maybe_unused]] int n) {
  int l = 0;
#if defined(__AVX512F__)
  constexpr int lanes = 32 / sizeof(T);
  for (; sizeof(T) >= 4 && l + lanes <= n; l += lanes) {
    constexpr __mmask16 words = sizeof(T) == 4 ? 0x5555 : 0x3333;
    const __m512i packed = _mm512_maskz_loadu_epi32(0xFF, values + l);
    _mm512_mask_storeu_epi32(target + 2 * l, words, _mm512_maskz_expand_epi32(words, packed));
  }
#endif
  return l;
}

template <class T>
void scatter(void* target, oa_long stride, const void* values, int n) {
  if (stride == 1) {
    std::memmove(target, values, n * sizeof(T));
    return;
  }
  int l = stride == 2
              ? scatter_alternately(static_cast<T*>(target), static_cast<const T*>(values), n)
              : 0;
  for (; l < n; ++l) static_cast<T*>(target)[l * stride] = static_cast<const T*>(values)[l];
}

template <class T>
void stream(void* target, const void* values, int n) {
  char* to = static_cast<char*>(target);
  const char* from = static_cast<const char*>(values);
  std::size_t bytes = n * sizeof(T);
#if defined(__SSE2__)
  // Only whole cache lines go past the cache.
  const std::size_t head = -reinterpret_cast<std::uintptr_t>(to) % 64;
  if (head != 0 && head < bytes) {
    std::memmove(to, from, head);
    to += head, from += head, bytes -= head;
  }
  for (; bytes >= 64; to += 64, from += 64, bytes -= 64) {
#if defined(__AVX512F__)
    _mm512_stream_si512(reinterpret_cast<__m512i*>(to), _mm512_loadu_si512(from));
#else
    for (int part = 0; part < 4; ++part) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to) + part,
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from) + part));
    }
#endif
  }
#endif
  if (bytes != 0) std::memmove(to, from, bytes);
}

inline void check(oa_long* __restrict out, const oa_long* indices, const oa_long* extents,
                  oa_long* error_word, int n) {
  oa_long failures = 0;
  const auto is_bad = [&](int l) { return indices[l] < -extents[l] || indices[l] >= extents[l]; };
  for (int l = 0; l < n; ++l) {
    failures += is_bad(l) ? 1 : 0;
    out[l] = is_bad(l) ? 0 : indices[l] + (indices[l] < 0 ? extents[l] : 0);
  }
  for (int l = n - 1; failures != 0 && l >= 0; --l) {
    if (is_bad(l)) __atomic_store_n(error_word, indices[l], __ATOMIC_RELAXED);
  }
}

template <class T>
void add_movement(oa_primitives& primitives) {
  primitives.gather = gather<T>;
  primitives.take = take<T>;
  primitives.pack = pack<T>;
  primitives.scatter = scatter<T>;
  primitives.stream = stream<T>;
  primitives.check = check;
}

}  // namespace
}  // namespace omniarray::sdk::host
