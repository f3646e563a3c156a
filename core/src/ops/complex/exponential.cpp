// Powers, logarithms and the hyperbolic functions.
#include <cmath>

#include "ops/complex/functions.hpp"

namespace omniarray::detail {
namespace {

/// Up to this, e^x is finite.
double exp_limit(const Array& x) { return std::floor(std::log(finfo(x.dtype()).max)); }

/// The cosine of `angle`, but 1 where an infinite `x` is to stay infinite whatever the angle.
Array cosine_beside(const Array& x, const Array& angle) {
  const Array cosine = cos(angle);
  return where(isnan(cosine) & isinf(x), 1, cosine);
}

/// sinh(x) and cosh(x), each to be multiplied by `rest` last. A sine or cosine may bring one that
/// would overflow back into range.
struct Hyperbolic {
  explicit Hyperbolic(const Parts& z)
      : x(z.re), y(z.im), cosine(cosine_beside(x, y)), sine(sin(y)) {
    const Array is_large = abs(x) > exp_limit(x);
    const Array reduced = where(is_large, x * 0.5, x);
    odd = sinh(reduced);
    even = cosh(reduced);
    rest = where(is_large, even + even, 1);
  }

  /// sinh(x) * factor, where a zero `x` wins over NaN.
  [[nodiscard]] Array sinh_times(const Array& factor) const {
    return odd * where((x == 0) & isnan(factor), 1, factor) * rest;
  }

  Array x, y, cosine, sine, odd, even, rest;
};

/// The logarithm of the length of (x, y), given x^2 + y^2 - 1 wherever that may be small.
Array log_of_length(const Array& x, const Array& y, const Array& excess, const Base& base) {
  const Array larger = maximum(x, y);
  const Array is_near_one = (larger > 0.5) & (larger < 2);
  const Array ratio = where(x == y, 1, minimum(x, y) / larger);
  const Array length = base.logarithm(where(is_near_one, 1, larger)) +
                       log1p(where(is_near_one, excess, ratio * ratio)) * (0.5 / base.natural_log);
  return where((x == infinity) | (y == infinity), infinity, length);
}

}  // namespace

Parts exp_of(const Parts& z, const Base& base) {
  const Array angle = base.natural_log == 1 ? z.im : z.im * base.natural_log;
  // A power that would overflow is applied in two halves, after the sine or cosine.
  const Array is_large = z.re > exp_limit(z.re) / base.natural_log;
  const Array first = base.power(where(is_large, z.re * 0.5, z.re));
  const Array rest = where(is_large, first, 1);
  const Array sine = sin(angle);
  return {first * cosine_beside(z.re, angle) * rest,
          where((z.im == 0) | (isnan(sine) & (z.re == -infinity)), copysign(0, z.im),
                first * sine * rest)};
}

Parts expm1_of(const Parts& z) {
  const Parts whole = exp_of(z);
  const Array half_sine = sin(z.im * 0.5);
  const Array versine = 2 * half_sine * half_sine;
  // Adding 0 gives the standard's +0 at -0.
  const Array near_zero = expm1(z.re) * (1 - versine) - versine + 0;
  return {where(abs(z.re) < 1, near_zero, whole.re - 1), whole.im};
}

Parts log_of(const Parts& z, const Base& base) {
  const Array x = abs(z.re);
  const Array y = abs(z.im);
  const Array larger = maximum(x, y);
  const Array smaller = minimum(x, y);
  // The squares, then what rounding took from them. Where the sum cancels, no step of it rounds.
  const Array high = larger * larger;
  const Array low = smaller * smaller;
  const Array excess = high - 1 + low + fma(larger, larger, -high) + fma(smaller, smaller, -low);
  const Array angle = atan2(z.im, z.re);
  return {log_of_length(x, y, excess, base),
          base.natural_log == 1 ? angle : angle / base.natural_log};
}

Parts log1p_of(const Parts& z) {
  const Array x = 1 + z.re;
  const Array excess = fma(z.im, z.im, z.re * (2 + z.re));
  return {log_of_length(abs(x), abs(z.im), excess, base_e), atan2(z.im, x)};
}

Parts sinh_of(const Parts& z) {
  const Hyperbolic h(z);
  return {h.sinh_times(h.cosine), where(h.y == 0, h.y, h.even * h.sine * h.rest)};
}

Parts cosh_of(const Parts& z) {
  const Hyperbolic h(z);
  return {h.even * h.cosine * h.rest,
          where(h.y == 0, h.y * copysign(1, h.x), h.sinh_times(h.sine))};
}

/// Kahan's form, which does not cancel near the poles.
Parts tanh_of(const Parts& z) {
  const Array size = abs(z.re);
  const Array tangent = tan(where(size == infinity, copysign(0, z.im), z.im));
  const Array secant_squared = 1 + tangent * tangent;
  // Past this, the real part rounds to 1, and sinh(x)^2 need not be formed.
  const double eps = finfo(size.dtype()).eps;
  const double limit = 1 - std::log(eps) / 2;
  // A pole would magnify the last place of a subnormal sinh(x).
  const Array s = where(size < eps, z.re, sinh(clip(z.re, -limit, limit)));
  const Array divisor = 1 + secant_squared * s * s;
  const Array is_large = size > limit;
  const Array re = where(is_large, copysign(divisor / divisor, z.re),
                         secant_squared * sqrt(1 + s * s) * s / divisor);
  const Array im =
      where(is_large, 4 * tangent / secant_squared * exp(-2 * size), tangent / divisor);
  return {where(z.re == 0, z.re, re), where(z.im == 0, z.im, im)};
}

}  // namespace omniarray::detail
