// The keys that sort.h describes, for C++ and CUDA C++.
#pragma once

#include <omniarray/abi/sort.h>

#include <cstdint>
#include <omniarray/abi/tables.hpp>

namespace omniarray::abi {

/// `Unsigned` holds an element's bits, and also its key.
template <class Unsigned, bool real>
struct SortKeys {
  using Bits = Unsigned;
  static constexpr bool is_real = real;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits infinity = !real ? 0 : sizeof(Bits) == 4 ? 0x7F800000 : 0x7FFULL << 52;
  static constexpr Bits nan = infinity | infinity >> 1;

  constexpr explicit SortKeys(const oa_sort_job& job)
      : flip(((job.flags & OA_SORT_DESCENDING) != 0 ? ~0ULL : 0) ^
             (types[job.dtype].kind == OA_KIND_SIGNED ? sign : 0)) {}

  [[nodiscard]] constexpr Bits key(Bits bits) const {
    if constexpr (real) bits = OA_SORT_REAL_KEY(bits, sign, infinity);
    return bits ^ flip;
  }

  /// An element with this key: +0 for the zeros, and the usual NaN for all of them.
  [[nodiscard]] constexpr Bits element(Bits key) const {
    key ^= flip;
    if constexpr (real) key = key >= sign ? key - sign : sign + (sign - key);
    return key;
  }

  /// Whether elements with other bits have the same key.
  [[nodiscard]] static constexpr bool has_twins(Bits bits) {
    return real && Bits((bits & ~sign) - 1) >= infinity;  // for a zero, the difference wraps
  }

  /// An element that no other sorts after.
  [[nodiscard]] constexpr Bits last() const {
    return !real ? ~flip : flip == 0 ? nan : sign | infinity;
  }

  Bits flip;  ///< the bits of a key that are inverted
};

/// Calls `body` with the job's SortKeys.
template <class Body>
auto with_sort_keys(const oa_sort_job& job, const Body& body) {
  if (job.dtype == OA_FLOAT32) return body(SortKeys<std::uint32_t, true>(job));
  if (job.dtype == OA_FLOAT64) return body(SortKeys<std::uint64_t, true>(job));
  const int bytes = types[job.dtype].bytes;
  if (bytes == 1) return body(SortKeys<std::uint8_t, false>(job));
  if (bytes == 2) return body(SortKeys<std::uint16_t, false>(job));
  if (bytes == 4) return body(SortKeys<std::uint32_t, false>(job));
  return body(SortKeys<std::uint64_t, false>(job));
}

constexpr bool wants_positions(const oa_sort_job& job) {
  return (job.flags & OA_SORT_POSITIONS) != 0;
}

constexpr std::uint64_t source_bytes(const oa_sort_job& job) {
  return job.rows * job.length * types[job.dtype].bytes;
}

constexpr std::uint64_t target_bytes(const oa_sort_job& job) {
  return wants_positions(job) ? job.rows * job.length * sizeof(std::int64_t) : source_bytes(job);
}

}  // namespace omniarray::abi
