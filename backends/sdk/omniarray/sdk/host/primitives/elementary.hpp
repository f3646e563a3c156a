// The logarithms, expm1, cbrt, hypot and pow on one vector, where SLEEF's are twice as slow as
// NumPy's. Every step is one rounded operation within a lane, so results do not depend on the
// vector's width. Polynomials are Chebyshev fits, with the highest power first.
#pragma once

#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>
#if defined(__FMA__)
#include <immintrin.h>
#endif

#include "vectors.hpp"

namespace omniarray::sdk::host {
namespace {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
class Elementary {
  static constexpr int lanes = vector_bytes / sizeof(T);

 public:
  using Vector = typename VectorOf<T, lanes>::Type;

#if defined(__FMA__)
  static constexpr bool is_fused = true;
#else
  static constexpr bool is_fused = false;
#endif

  static Vector log(Vector x) {
    const auto [m, e] = split(x);
    return with_log_limits(x, in_base(e, log_near_one(m - 1), ln2));
  }

  static Vector log2(Vector x) {
    const auto [m, e] = split(x);
    return with_log_limits(x, mad(log_near_one(m - 1), all(std::numbers::log2e), e));
  }

  static Vector log10(Vector x) {
    const auto [m, e] = split(x);
    return with_log_limits(x, in_base(e, log_near_one(m - 1) * T(std::numbers::log10e), log10_2));
  }

  static Vector log1p(Vector x) {
    const Vector sum = x + 1;
    const auto [m, e] = split_normal(sum);
    const Vector f = m - 1;
    // What the sum lost, over the sum, with 1 - f + f^2 for 1 / m. 2^-e may be out of range.
    const Vector lost = (x - (sum - 1)) * (power_of_two(1 - e) * T(0.5)) * mad(f, f - 1, all(1));
    const Vector value = mad(e, all(ln2.high), mad(e, all(ln2.low), lost) + log_near_one(f));
    return x == 0 ? x : with_log_limits(sum, value);
  }

  static Vector expm1(Vector x) {
    const T limit = T(bias + 1.25) * ln2.high;
    const Vector raised = x < -40 ? -40 : x;
    const auto [k, rest] = exp_parts(raised > limit ? limit : raised, Vector{});
    // 2^k itself may be out of range.
    const Vector half = power_of_two(k - 1);
    return size_of(x) < epsilon / 4 ? x : 2 * mad(half, rest, half - T(0.5));
  }

  static Vector cbrt(Vector x) {
    const Vector size = size_of(x);
    const auto [m, e] = split(size);
    const Vector third = nearest_whole(e * T(1.0 / 3));
    const Vector cube = m * power_of_two(mad(third, all(-3), e));
    // Newton's steps towards the root's reciprocal need no division. The last is on the root.
    Vector inverse = polynomial(cube, 0.041936163, -0.34315372, 1.0660355, -1.623855, 1.8550032);
    for (int step = 0; step < (is_single ? 2 : 3); ++step) {
      inverse *= mad(cube * T(-1.0 / 3) * inverse, inverse * inverse, all(4.0 / 3));
    }
    const Vector square = inverse * inverse;
    const Vector rough = cube * square;
    const Vector root = mad(mad(rough * rough, rough, -cube), square * T(-1.0 / 3), rough);
    const Vector result = root * power_of_two(third);
    return is_plain(size) ? with_sign_of(x, result) : x;
  }

  static Vector hypot(Vector a, Vector b) {
    const Vector x = size_of(a);
    const Vector y = size_of(b);
    // Both are scaled by the larger one's power of two, as far as that has a normal reciprocal.
    const Vector power = real(bits(x > y ? x : y) & bits(all(infinity)));
    const Vector raised = power > least_normal ? power : least_normal;
    const Vector scale = raised < 1 / least_normal ? raised : 1 / least_normal;
    const Vector inverse = real(2 * bits(all(1)) - bits(scale));
    const Vector larger = (x > y ? x : y) * inverse;
    const Vector smaller = (x > y ? y : x) * inverse;
    Vector length = mad(larger, larger, smaller * smaller);
    for (int l = 0; l < lanes; ++l) length[l] = root(length[l]);
    // An infinity wins over NaN.
    const Vector result = x == infinity ? x : length * scale;
    return y == infinity ? y : result;
  }

  /// |a|^b. It needs FMA, and gives NaN where only a rule of C's has a result, such as 0^0 = 1.
  static Vector power_of_size(Vector a, Vector b) {
    const Vector size = size_of(a);
    const Sum logarithm = long_log(size);
    const Vector y = b * with_log_limits(size, logarithm.high);
    const Vector y_low = mad(b, logarithm.low, mad(b, logarithm.high, -y));
    const T limit = T(1.25 * bias) * ln2.high;
    const auto is_beyond = size_of(y) > limit;
    const auto [k, rest] =
        exp_parts(is_beyond ? with_sign_of(y, all(limit)) : y, is_beyond ? 0 : y_low);
    // In two steps, so that it overflows and underflows as it should.
    const Vector half = mad(k, all(0.5), all(rounder)) - rounder;
    return mad(rest, power_of_two(half), power_of_two(half)) * power_of_two(k - half);
  }

  /// What a^b is over |a|^b: 1, -1, or NaN for a negative number to a fraction.
  static Vector sign_of_power(Vector a, Vector b) {
    const Vector count = size_of(b);
    const Vector if_whole = off_whole(count * T(0.5)) == 0 ? 1 : with_sign_of(a, all(1));
    const Vector if_not = a < 0 ? not_a_number : all(1);
    return off_whole(count) == 0 ? if_whole : if_not;
  }

 private:
  using Limits = std::numeric_limits<T>;
  using Bits = typename VectorOf<BitsOf<T>, lanes>::Type;

  static constexpr bool is_single = sizeof(T) == 4;
  static constexpr int fraction_bits = Limits::digits - 1;
  static constexpr int bias = Limits::max_exponent - 1;
  static constexpr T epsilon = Limits::epsilon();
  static constexpr T least_normal = Limits::min();
  static constexpr T infinity = Limits::infinity();
  static constexpr T not_a_number = Limits::quiet_NaN();
  /// From here on, every number is whole.
  static constexpr T all_whole = 1 / epsilon;
  /// Adding it rounds a small number to a whole one, and leaves that in the low bits.
  static constexpr T rounder = T(1.5) * all_whole;

  /// A constant whose high part has so few bits that its product with an exponent is exact.
  struct Constant {
    T high;
    T low;
  };
  static constexpr Constant ln2 = is_single
                                      ? Constant{T(0x1.62e4p-1), T(0x1.7f7d1cf79abcap-20)}
                                      : Constant{T(0x1.62e42fefa4p-1), T(-0x1.8432a1b0e2634p-43)};
  static constexpr Constant log10_2 =
      is_single ? Constant{T(0x1.344p-2), T(0x1.3509f79fef312p-18)}
                : Constant{T(0x1.34413509f8p-2), T(-0x1.80433b83b532ap-44)};

  /// A number with twice the digits.
  struct Sum {
    Vector high;
    Vector low;
  };

  /// mantissa * 2^exponent, with the mantissa in [sqrt(1/2), sqrt(2)).
  struct Split {
    Vector mantissa;
    Vector exponent;
  };

  /// (1 + rest) * 2^exponent.
  struct Power {
    Vector exponent;
    Vector rest;
  };

  static Bits bits(Vector x) { return __builtin_bit_cast(Bits, x); }
  static Vector real(Bits word) { return __builtin_bit_cast(Vector, word); }
  static Vector all(double value) { return static_cast<T>(value) - Vector{}; }
  static Vector size_of(Vector x) { return real(bits(x) & (~BitsOf<T>{0} >> 1)); }
  static Vector with_sign_of(Vector x, Vector size) {
    return real(bits(size) | (bits(x) ^ bits(size_of(x))));
  }
  static Vector nearest_whole(Vector x) { return x + rounder - rounder; }
  static auto is_plain(Vector size) { return (size > 0) & (size < infinity); }
  static Vector off_whole(Vector size) {
    return size < all_whole ? size + all_whole - all_whole - size : 0;
  }
  static Vector power_of_two(Vector k) { return real(bits(k + (rounder + bias)) << fraction_bits); }

  /// a * b + c, rounded once if `is_fused`.
  static Vector mad(Vector a, Vector b, Vector c) {
#if defined(__AVX512F__)
    if constexpr (is_single)
      return _mm512_fmadd_ps(a, b, c);
    else
      return _mm512_fmadd_pd(a, b, c);
#elif defined(__FMA__)
    if constexpr (is_single)
      return _mm256_fmadd_ps(a, b, c);
    else
      return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
  }

  template <class... Rest>
  static Vector polynomial(Vector x, double highest, Rest... rest) {
    Vector sum = all(highest);
    ((sum = mad(sum, x, all(rest))), ...);
    return sum;
  }

  static Split split_normal(Vector x) {
    const Bits least = bits(all(std::numbers::sqrt2 / 2));
    const Bits moved = bits(x) + (bits(all(1)) - least);
    return {real((moved & ((BitsOf<T>{1} << fraction_bits) - 1)) + least),
            real(bits(all(rounder)) + (moved >> fraction_bits)) - (rounder + bias)};
  }

  static Split split(Vector x) {
    const auto is_subnormal = x < least_normal;
    const auto [m, e] = split_normal(is_subnormal ? x * all_whole : x);
    return {m, is_subnormal ? e - fraction_bits : e};
  }

  /// The logarithm of a split number, from that of its mantissa and that of 2.
  static Vector in_base(Vector e, Vector of_mantissa, Constant of_two) {
    return mad(e, all(of_two.high), mad(e, all(of_two.low), of_mantissa));
  }

  /// `value`, or the logarithm of an x that has no split.
  static Vector with_log_limits(Vector x, Vector value) {
    const Vector finite = x < infinity ? value : x;
    const Vector positive = x == 0 ? -infinity : finite;
    return x < 0 ? not_a_number : positive;
  }

  /// With s = f / (2 + f), log(1 + f) is 2s + 2s^3/3 + s^5 times this of s^2.
  static Vector log_series(Vector z) {
    if constexpr (is_single) return polynomial(z, 0.23048232, 0.28562236, 0.40000015);
    return polynomial(z, 0.12913609606437132, 0.13285958087797103, 0.15385574776827135,
                      0.18181808247814057, 0.2222222227110069, 0.2857142857133851,
                      0.40000000000000024);
  }

  /// log(1 + f). It takes 2s as f - sf, so that the largest term is exact.
  static Vector log_near_one(Vector f) {
    const Vector s = f / (2 + f);
    const Vector z = s * s;
    return mad(s, mad(z, mad(z, log_series(z), all(2.0 / 3)), -f), f);
  }

  /// `larger` must be 0, or no smaller in size than `smaller`.
  static Sum exact_sum(Vector larger, Vector smaller) {
    const Vector high = larger + smaller;
    return {high, larger - high + smaller};
  }

  /// log(x) with about ten more bits, which a power loses when it scales them up.
  static Sum long_log(Vector x) {
    constexpr T third = T(1.0 / 3);  // in float64, short by 2^-54 of itself
    const auto [m, e] = split(x);
    const Vector f = m - 1;
    const Vector reciprocal = 1 / (m + 1);
    const Vector s = f * reciprocal;
    const Vector s_low = mad(-s, f, f - 2 * s) * reciprocal;
    const Vector z = s * s;
    const Vector cube = z * s;
    const Vector term = cube * third;
    // Only float64 has exponents so large that the rounding of this term shows.
    const Vector cube_low = mad(mad(s, s, -z), s, mad(z, s, -cube));
    const Vector term_low =
        mad(cube_low + cube * T(0x1p-54), all(third), mad(cube, all(third), -term));
    const Vector lows = is_single ? mad(s_low, z, s_low) : mad(s_low, mad(z, z, z + 1), term_low);
    const Vector tail = mad(cube * z, log_series(z), 2 * lows);

    const Sum of_mantissa = exact_sum(s, term);
    const Sum whole = exact_sum(e * ln2.high, 2 * of_mantissa.high);
    return exact_sum(whole.high,
                     mad(e, all(ln2.low), mad(of_mantissa.low, all(2), tail)) + whole.low);
  }

  /// exp(x + x_low).
  static Power exp_parts(Vector x, Vector x_low) {
    const Vector k = mad(x, all(std::numbers::log2e), all(rounder)) - rounder;
    const Vector high = mad(k, all(-ln2.high), x);
    const Vector low = mad(k, all(-ln2.low), x_low);
    const Vector r = high + low;
    const Vector series =
        is_single
            ? polynomial(r, 0.00019891017, 0.0013933674, 0.0083333105, 0.041666463, 1.0 / 6, 0.5)
            : polynomial(r, 2.0914707069612355e-09, 2.510524515390137e-08, 2.7557273594799413e-07,
                         2.755725533255441e-06, 2.480158732558584e-05, 0.00019841269874873975,
                         0.0013888888888883737, 0.00833333333332612, 0.04166666666666667,
                         0.1666666666666667, 0.5);
    return {k, high + mad(r * r, series, low)};
  }
};

}  // namespace
}  // namespace omniarray::sdk::host
