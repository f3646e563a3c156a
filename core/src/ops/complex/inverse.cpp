// The inverse circular and hyperbolic functions. The formulas are those of Kahan's "Branch cuts for
// complex elementary functions" (1987), which keep the sign of a zero on a cut.
#include <numbers>

#include "ops/complex/functions.hpp"

namespace omniarray::detail {
namespace {

constexpr double half_pi = std::numbers::pi / 2;

/// Half of |z|, which cannot overflow.
Array half_length(const Parts& z) { return hypot(z.re * 0.5, z.im * 0.5); }

/// Whether 1 is lost beside z, given its half length.
Array is_far_out(const Array& half) { return half > 1 / finfo(half.dtype()).eps; }

/// What asin, acos and acosh share, for the image of z in the upper half plane.
struct Arc {
  explicit Arc(const Parts& z)
      : x(z.re), y(abs(z.im)), left(sqrt_of({1 - x, y})), right(sqrt_of({1 + x, y})) {
    const Array half = half_length(z);
    is_far = is_far_out(half);
    const Array reduced = asinh(where(is_far, half, left.re * right.im + left.im * right.re));
    height = where(is_far, reduced + std::numbers::ln2, reduced);
  }

  /// The real part of acos.
  [[nodiscard]] Array cosine_angle() const {
    const Array angle = atan2(where(is_far, y, left.re), where(is_far, x, right.re));
    return where(x == 0, half_pi, where(is_far, angle, angle + angle));
  }

  Array x, y;
  Parts left, right;
  Array is_far;
  Array height;  ///< the imaginary part of asin
};

}  // namespace

Parts asin_of(const Parts& z) {
  const Arc arc(z);
  const Array adjacent = arc.left.re * arc.right.re + arc.left.im * arc.right.im;
  return {where(z.re == 0, z.re, atan2(z.re, where(arc.is_far, arc.y, adjacent))),
          copysign(arc.height, z.im)};
}

Parts acos_of(const Parts& z) {
  const Arc arc(z);
  return {arc.cosine_angle(), copysign(arc.height, -z.im)};
}

Parts acosh_of(const Parts& z) {
  const Arc arc(z);
  return {arc.height, copysign(arc.cosine_angle(), z.im)};
}

Parts atanh_of(const Parts& z) {
  const Array x = abs(z.re);
  const Array& y = z.im;
  const Array gap = 1 - x;
  const Array y_squared = y * y;
  // Beside the pole y^2 may underflow, so there the logarithm is that of 2 / |y|.
  const Array is_at_pole = (gap == 0) & (abs(y) < finfo(x.dtype()).eps);
  const Array near = where(is_at_pole, (std::numbers::ln2 - log(abs(y))) * 0.5,
                           log1p(4 * x / (gap * gap + y_squared)) * 0.25);
  const Array half = half_length(z);
  const Array is_far = is_far_out(half);
  const Array far = where(half == infinity, 0, x * 0.25 / half / half);
  return {where(x == 0, z.re, copysign(where(is_far, far, near), z.re)),
          where(is_far & !isnan(y), copysign(half_pi, y),
                atan2(y + y, gap * (1 + x) - y_squared) * 0.5)};
}

}  // namespace omniarray::detail
