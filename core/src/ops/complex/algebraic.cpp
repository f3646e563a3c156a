// Products, quotients and roots.
#include "ops/complex/functions.hpp"
#include "ops/exponents.hpp"

namespace omniarray::detail {
namespace {

/// 1/2 for sizes of which a sum could overflow, and 1/eps for those below `small`. That lifts every
/// subnormal to full precision.
Array safe_scale(const Array& size, double small) {
  const FloatInfo limits = finfo(size.dtype());
  return where(size > limits.max / 4, 0.5,
               where(size < small, 1 / limits.eps, number_like(size, 1)));
}

}  // namespace

Parts product_of(const Parts& a, const Parts& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// Smith's method: both operands are multiplied by conj(b) over the larger part of b.
Parts quotient_of(const Parts& a, const Parts& b) {
  const Array is_flat = abs(b.re) >= abs(b.im);
  const Array larger = where(is_flat, b.re, b.im);
  const Array smaller = where(is_flat, b.im, b.re);
  const FloatInfo limits = finfo(larger.dtype());
  // A sum, since g++ does not vectorise the loop with the maximum of all four.
  const Array size = abs(a.re) + abs(a.im) + abs(b.re) + abs(b.im);
  // Beside an operand too large to lift, a subnormal one takes the quotient out of range anyway.
  const Array scale = safe_scale(size, limits.max * limits.eps / 4);
  const Array ratio = where(larger == 0, 0, smaller / larger) * scale;
  const Array c = where(is_flat, scale, ratio);
  const Array d = where(is_flat, ratio, scale);
  const Array divisor = b.re * c + b.im * d;
  return {(a.re * c + a.im * d) / divisor, (a.im * c - a.re * d) / divisor};
}

Parts integer_power_of(const Parts& z, int exponent) {
  if (exponent == 1) return z;
  const Parts root = integer_power_of(z, exponent / 2);
  const Parts even = product_of(root, root);
  return exponent % 2 == 0 ? even : product_of(even, z);
}

Parts sign_of(const Parts& z) {
  const Array size = larger_part(z);
  const auto scaled = [&](const Array& part, const Array& other) {
    return where(abs(part) > abs(other), copysign(1, part), part / size);
  };
  const Array x = scaled(z.re, z.im);
  const Array y = scaled(z.im, z.re);
  const Array length = sqrt(x * x + y * y);
  const Array is_zero = size == 0;
  return {where(is_zero, 0, x / length), where(is_zero, 0, y / length)};
}

/// The larger part of the root is sqrt((|x| + |z|) / 2), and the product of the two is y / 2.
Parts sqrt_of(const Parts& z) {
  const Array x = abs(z.re);
  const Array y = abs(z.im);
  const Array root_scale = safe_scale(maximum(x, y), 1);
  const Array scale = root_scale * root_scale;
  const Array scaled = x * scale;
  const Array is_steep = y == infinity;
  const Array larger =
      where(is_steep, y, sqrt((scaled + hypot(scaled, y * scale)) * 0.5) / root_scale);
  const Array smaller = where(is_steep | (larger == 0), y, y / (larger + larger));
  const Array is_left = z.re < 0;
  return {where(is_left, smaller, larger), copysign(where(is_left, larger, smaller), z.im)};
}

}  // namespace omniarray::detail
