// Library operations on blocks, from functions that agree at every vector width: mostly SLEEF's.
#pragma once

#include <sleef.h>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "elementary.hpp"

namespace omniarray::sdk::host {
namespace {

// A bound of u10 is 1 ULP, and u35 is 3.5.
#if defined(__AVX512F__)
#define OA_SLEEF_FLOAT(name, bound) Sleef_finz_##name##f16_##bound##avx512f
#define OA_SLEEF_DOUBLE(name, bound) Sleef_finz_##name##d8_##bound##avx512f
#elif defined(__AVX2__)
#define OA_SLEEF_FLOAT(name, bound) Sleef_finz_##name##f8_##bound##avx2
#define OA_SLEEF_DOUBLE(name, bound) Sleef_finz_##name##d4_##bound##avx2
#elif defined(__SSE2__)
#define OA_SLEEF_FLOAT(name, bound) Sleef_cinz_##name##f4_##bound##sse2
#define OA_SLEEF_DOUBLE(name, bound) Sleef_cinz_##name##d2_##bound##sse2
#else
#define OA_SLEEF_FLOAT(name, bound) Sleef_##name##f_##bound
#define OA_SLEEF_DOUBLE(name, bound) Sleef_##name##_##bound
#endif

template <class Vector, class T>
Vector load_lanes(const T* source, int n) {
  Vector vector{};
  std::memcpy(&vector, source, n * sizeof(T));
  return vector;
}

/// The tail goes through the vector function too, so a value's place cannot change its result.
template <class T, class Result, class... Arguments>
void call_vectors(Result (*function)(Arguments...), T* out, const T* a, const T* b, int n) {
  using Vector = std::remove_const_t<Result>;
  constexpr int width = sizeof(Vector) / sizeof(T);
  const auto run = [&](int first, int count) {
    Vector result;
    if constexpr (sizeof...(Arguments) == 1) {
      result = function(load_lanes<Vector>(a + first, count));
    } else {
      result = function(load_lanes<Vector>(a + first, count), load_lanes<Vector>(b + first, count));
    }
    std::memcpy(out + first, &result, count * sizeof(T));
  };
  int first = 0;
  for (; first + width <= n; first += width) run(first, width);
  if (first < n) run(first, n - first);
}

/// Replaces the results that `is_doubtful` picks by those of `exact`.
template <class T, class Test, class Function>
void recompute(T* out, int n, Test is_doubtful, Function exact) {
  int doubts = 0;
  for (int l = 0; l < n; ++l) doubts += is_doubtful(out[l]) ? 1 : 0;
  for (int l = 0; doubts != 0 && l < n; ++l) {
    if (is_doubtful(out[l])) out[l] = static_cast<T>(exact(l));
  }
}

inline float with_sign(float x, float sign) { return __builtin_copysignf(x, sign); }
inline double with_sign(double x, double sign) { return __builtin_copysign(x, sign); }

/// SLEEF's bounds for erfc and tgamma do not hold for such results.
template <class T>
bool is_near_underflow(T result) {
  return with_sign(result, T{1}) < (sizeof(T) == 4 ? T(1e-30) : T(1e-290));
}

/// Turns |a|^b into a^b.
template <class T>
void give_signs(T* out, const T* a, const T* b, int n) {
  constexpr int piece = 64;
  for (int first = 0; first < n; first += piece) {
    const int count = n - first < piece ? n - first : piece;
    T signs[piece];
    call_vectors(Elementary<T>::sign_of_power, signs, a + first, b + first, count);
    for (int l = 0; l < count; ++l) out[first + l] *= signs[l];
  }
}

/// The library operations. The C library settles what SLEEF gets wrong: exp and pow overflow just
/// before they should, pow gives 0 for a huge exponent, and fmod is undefined for large quotients.
struct Maths {
#define OA_FROM_SLEEF(function, name, bound)                                   \
  static void function(float* out, const float* a, const float* b, int n) {    \
    call_vectors(OA_SLEEF_FLOAT(name, bound), out, a, b, n);                   \
  }                                                                            \
  static void function(double* out, const double* a, const double* b, int n) { \
    call_vectors(OA_SLEEF_DOUBLE(name, bound), out, a, b, n);                  \
  }
  OA_FROM_SLEEF(sin_, sin, u10)
  OA_FROM_SLEEF(cos_, cos, u10)
  OA_FROM_SLEEF(tan_, tan, u35)
  OA_FROM_SLEEF(tanh_, tanh, u35)
  OA_FROM_SLEEF(rough_exp, exp, u10)
  OA_FROM_SLEEF(rough_pow, pow, u10)
  OA_FROM_SLEEF(asin_, asin, u35)
  OA_FROM_SLEEF(acos_, acos, u35)
  OA_FROM_SLEEF(atan_, atan, u35)
  OA_FROM_SLEEF(atan2_, atan2, u35)
  OA_FROM_SLEEF(erf_, erf, u10)
  OA_FROM_SLEEF(rough_erfc, erfc, u15)
  OA_FROM_SLEEF(rough_tgamma, tgamma, u10)
  OA_FROM_SLEEF(rough_lgamma, lgamma, u10)

// These overflow early, or are undefined for large arguments.
#define OA_FINITE_FROM_SLEEF(name, bound)                             \
  OA_FROM_SLEEF(rough_##name, name, bound)                            \
  template <class T>                                                  \
  static void name##_(T* out, const T* a, const T* b, int n) {        \
    rough_##name(out, a, b, n);                                       \
    recompute(                                                        \
        out, n, [](T result) { return !__builtin_isfinite(result); }, \
        [&](int l) { return ::name(double{a[l]}); });                 \
  }
  OA_FINITE_FROM_SLEEF(sinh, u35)
  OA_FINITE_FROM_SLEEF(cosh, u35)
  OA_FINITE_FROM_SLEEF(exp2, u10)
  OA_FINITE_FROM_SLEEF(exp10, u10)
#undef OA_FINITE_FROM_SLEEF
#undef OA_FROM_SLEEF

#define OA_ELEMENTARY(name)                                                     \
  template <class T>                                                            \
  [[gnu::flatten]] static void name##_(T* out, const T* a, const T* b, int n) { \
    call_vectors(Elementary<T>::name, out, a, b, n);                            \
  }
  OA_ELEMENTARY(log)
  OA_ELEMENTARY(log2)
  OA_ELEMENTARY(log10)
  OA_ELEMENTARY(log1p)
  OA_ELEMENTARY(expm1)
  OA_ELEMENTARY(cbrt)
  OA_ELEMENTARY(hypot)
#undef OA_ELEMENTARY

  template <class T>
  static void exp_(T* out, const T* a, const T* b, int n) {
    rough_exp(out, a, b, n);
    if constexpr (sizeof(T) == 8) {
      recompute(
          out, n, [](T result) { return result == __builtin_inf(); },
          [&](int l) { return __builtin_exp(a[l]); });
    }
  }

  template <class T>
  [[gnu::flatten]] static void pow_(T* out, const T* a, const T* b, int n) {
    const auto exact = [&](int l) { return __builtin_pow(a[l], b[l]); };
    if constexpr (Elementary<T>::is_fused) {
      call_vectors(Elementary<T>::power_of_size, out, a, b, n);
      BitsOf<T> seen = 0;
      for (int l = 0; l < n; ++l) seen |= __builtin_bit_cast(BitsOf<T>, a[l]);
      if (__builtin_signbit(__builtin_bit_cast(T, seen))) give_signs(out, a, b, n);
      recompute(
          out, n, [](T result) { return __builtin_isnan(result); }, exact);
    } else {
      rough_pow(out, a, b, n);
      recompute(
          out, n, [](T result) { return result == 0 || !__builtin_isfinite(result); }, exact);
    }
  }

  // The inverse hyperbolic functions as log1p of a sum that does not cancel. That is within their
  // bounds, and faster than SLEEF's own.
  template <class T>
  static void asinh_(T* out, const T* a, const T* b, int n) {
    for (int l = 0; l < n; ++l) {
      const T square = a[l] * a[l];
      out[l] = with_sign(a[l], T{1}) + square / (1 + root(1 + square));
    }
    log1p_(out, out, b, n);
    for (int l = 0; l < n; ++l) out[l] = with_sign(out[l], a[l]);
    recompute(
        out, n, [](T result) { return !__builtin_isfinite(result); },
        [&](int l) { return __builtin_asinh(a[l]); });
  }

  template <class T>
  static void acosh_(T* out, const T* a, const T* b, int n) {
    for (int l = 0; l < n; ++l) {
      const T excess = a[l] - 1;
      out[l] = excess < 0 ? T(NAN) : excess + root(excess * excess + 2 * excess);
    }
    log1p_(out, out, b, n);
    recompute(
        out, n, [](T result) { return result == __builtin_inf(); },
        [&](int l) { return __builtin_acosh(a[l]); });
  }

  template <class T>
  static void atanh_(T* out, const T* a, const T* b, int n) {
    for (int l = 0; l < n; ++l) {
      const T size = with_sign(a[l], T{1});
      out[l] = size > 1 ? T(NAN) : 2 * size / (1 - size);
    }
    log1p_(out, out, b, n);
    for (int l = 0; l < n; ++l) out[l] = with_sign(out[l] / 2, a[l]);
  }

  template <class T>
  static void erfc_(T* out, const T* a, const T* b, int n) {
    rough_erfc(out, a, b, n);
    recompute(
        out, n, [](T result) { return is_near_underflow(result); },
        [&](int l) { return __builtin_erfc(a[l]); });
  }

  template <class T>
  static void tgamma_(T* out, const T* a, const T* b, int n) {
    rough_tgamma(out, a, b, n);
    recompute(
        out, n, [](T result) { return !__builtin_isfinite(result) || is_near_underflow(result); },
        [&](int l) { return __builtin_tgamma(a[l]); });
  }

  template <class T>
  static void lgamma_(T* out, const T* a, const T* b, int n) {
    rough_lgamma(out, a, b, n);
    int sign = 0;  // lgamma would write it to a global
    recompute(
        out, n, [](T result) { return !__builtin_isnormal(result); },
        [&](int l) { return lgamma_r(a[l], &sign); });
  }

  template <class T>
  static void nextafter_(T* out, const T* a, const T* b, int n) {
    for (int l = 0; l < n; ++l) {
      const T from = a[l];
      const T to = b[l];
      const bool grows = (from == 0) | ((from < to) == (from > 0));
      const T start = from != 0 ? from : to < 0 ? -T{0} : T{0};
      const T next = __builtin_bit_cast(T, __builtin_bit_cast(BitsOf<T>, start) + (grows ? 1 : -1));
      out[l] = from == to ? to : __builtin_isunordered(from, to) ? from + to : next;
    }
  }

  /// One product rounds correctly wherever the power of two is a normal number.
  template <class T>
  static void ldexp_(T* out, const T* a, const T* b, int n) {
    constexpr int bias = sizeof(T) == 4 ? 127 : 1023;
    constexpr int fraction_bits = sizeof(T) == 4 ? 23 : 52;
    int beyond = 0;
    for (int l = 0; l < n; ++l) {
      const bool is_normal = (b[l] > -bias) & (b[l] <= bias);
      const BitsOf<T> biased = static_cast<int>(is_normal ? b[l] : 0) + bias;
      out[l] = a[l] * __builtin_bit_cast(T, biased << fraction_bits);
      beyond += is_normal ? 0 : 1;
    }
    for (int l = 0; beyond != 0 && l < n; ++l) {
      out[l] = static_cast<T>(__builtin_ldexp(a[l], static_cast<int>(b[l])));
    }
  }

  /// The nearest whole number to a small enough quotient is its floor or one more, and FMA gives
  /// the exact rest for either.
  template <class T>
  static void fmod_(T* __restrict out, const T* a, const T* b, int n) {
    constexpr T largest_quotient = has_fma ? 1 / std::numeric_limits<T>::epsilon() : 0;
    for (int l = 0; l < n; ++l) {
      const T size = with_sign(a[l], T{1});
      const T divisor = with_sign(b[l], T{1});
      const T quotient = size / divisor;
      const T whole = quotient + largest_quotient - largest_quotient;
      const T rest = has_fma ? fused(-whole, divisor, size) : 0;
      out[l] =
          quotient < largest_quotient ? with_sign(rest < 0 ? rest + divisor : rest, a[l]) : T(NAN);
    }
    recompute(
        out, n, [](T result) { return __builtin_isnan(result); },
        [&](int l) { return __builtin_fmod(a[l], b[l]); });
  }
};

}  // namespace
}  // namespace omniarray::sdk::host
