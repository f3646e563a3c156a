#include <numbers>
#include <omniarray/half_turns.hpp>

#include "ops/as_real.hpp"

namespace omniarray {

using namespace detail;
using std::numbers::pi;

namespace {

/// An angle as a whole number of half turns and a rest of at most a half. That is exact, so pi is
/// only rounded into a small angle.
struct Angle {
  Angle(std::string_view operation, const Array& angle) : x(as_real(operation, angle)) {
    const Array whole = round(x);
    const Array half = whole * 0.5;
    rest = x - whole;
    is_odd = floor(half) != half;
  }

  [[nodiscard]] Array turned(const Array& value) const { return where(is_odd, -value, value); }

  Array x;
  Array rest;
  Array is_odd;
};

}  // namespace

Array sinpi(const Array& x) {
  const Angle angle(__func__, x);
  return where(angle.rest == 0, angle.x * 0, sin(angle.turned(angle.rest) * pi));
}

Array cospi(const Array& x) {
  const Angle angle(__func__, x);
  // The sum makes a zero positive.
  return sin(angle.turned(0.5 - abs(angle.rest)) * pi) + 0;
}

Array tanpi(const Array& x) {
  const Angle angle(__func__, x);
  // Near a pole, the distance from it is exact where the product with pi would not be.
  const Array size = abs(angle.rest);
  const Array slope = tan(minimum(size, 0.5 - size) * pi);
  return copysign(where(size > 0.25, 1 / slope, where(size == 0.25, 1, slope)),
                  where(size == 0, angle.turned(angle.x), angle.rest));
}

Array asinpi(const Array& x) { return asin(as_real(__func__, x)) / pi; }
Array acospi(const Array& x) { return acos(as_real(__func__, x)) / pi; }
Array atanpi(const Array& x) { return atan(as_real(__func__, x)) / pi; }
Array atan2pi(const Operand& y, const Operand& x) { return atan2(y, x) / pi; }

}  // namespace omniarray
