// Integer division on blocks. No vector unit divides integers, so these estimate the quotient in
// float64 and correct it. The results are exactly those of the bodies.
#pragma once

#include <omniarray/abi/bodies.hpp>

namespace omniarray::sdk::host {
namespace {

/// Any int64 by one divisor in [2, 2^61]. An estimate is off by less than 2^-50 of itself. So for a
/// large divisor the nearest whole number is the quotient or one more, and for a small divisor that
/// holds after a second round on the rest.
template <class T, bool WantsRest, int Rounds>
void divide_by_reciprocal(T* __restrict out, const T* a, std::int64_t divisor, int n) {
  using Wrapping = abi::Bodies<OA_INT64>;
  const double reciprocal = 1 / static_cast<double>(divisor);
  for (int l = 0; l < n; ++l) {
    auto rest = static_cast<std::int64_t>(a[l]);  // NOLINT(bugprone-signed-char-misuse)
    std::int64_t quotient = 0;
    for (int round = 0; round < Rounds; ++round) {
      const double estimate = static_cast<double>(rest) * reciprocal;
      const auto part = static_cast<std::int64_t>(estimate + __builtin_copysign(0.5, estimate));
      quotient += part;
      rest = Wrapping::subtract_(rest, Wrapping::multiply_(part, divisor));
    }
    out[l] =
        static_cast<T>(WantsRest ? rest + (rest < 0 ? divisor : 0) : quotient - (rest < 0 ? 1 : 0));
  }
}

/// Any divisors, if all values are below 2^52 in size. Then rounding never takes a quotient that is
/// not whole to a whole number. Returns whether they are.
template <class T, bool WantsRest>
bool divide_as_reals(T* __restrict out, const T* a, const T* b, int n) {
  if constexpr (sizeof(T) == 8) {
    constexpr std::uint64_t lift = std::is_signed_v<T> ? std::uint64_t{1} << 51 : 0;
    std::uint64_t seen = 0;
    for (int l = 0; l < n; ++l) seen |= (a[l] + lift) | (b[l] + lift);
    if (seen >> 52 != 0) return false;
  }
  for (int l = 0; l < n; ++l) {
    const auto dividend = static_cast<double>(a[l]);
    const auto divisor = static_cast<double>(b[l] != 0 ? b[l] : 1);
    const double quotient = __builtin_floor(dividend / divisor);
    const auto result =
        static_cast<std::int64_t>(WantsRest ? dividend - quotient * divisor : quotient);
    out[l] = b[l] != 0 ? static_cast<T>(result) : 0;
  }
  return true;
}

template <int DType, bool WantsRest>
void divide_lanes(void* results, const void* dividends, const void* divisors, const void* /*c*/,
                  int n) {
  using T = abi::Element<DType>;
  using Body = abi::Bodies<DType>;
  T* __restrict out = static_cast<T*>(results);
  const T* a = static_cast<const T*>(dividends);
  const T* b = static_cast<const T*>(divisors);
  // Nonzero if the divisors differ, or a dividend is too large for int64.
  T obstacles = 0;
  for (int l = 0; l < n; ++l)
    obstacles |= (b[l] ^ b[0]) | (DType == OA_UINT64 ? a[l] >> (8 * sizeof(T) - 1) : 0);
  const auto divisor = static_cast<std::int64_t>(b[0]);  // NOLINT(bugprone-signed-char-misuse)
  if (obstacles != 0 || divisor < 2 || divisor > std::int64_t{1} << 61) {
    if (divide_as_reals<T, WantsRest>(out, a, b, n)) return;
    for (int l = 0; l < n; ++l)
      out[l] = WantsRest ? Body::remainder_(a[l], b[l]) : Body::floor_divide_(a[l], b[l]);
  } else if (sizeof(T) < 8 || divisor >= 1 << 15) {
    divide_by_reciprocal<T, WantsRest, 1>(out, a, divisor, n);
  } else {
    divide_by_reciprocal<T, WantsRest, 2>(out, a, divisor, n);
  }
}

}  // namespace
}  // namespace omniarray::sdk::host
