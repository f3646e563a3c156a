#include <numbers>
#include <omniarray/half_turns.hpp>

#include "ops/as_real.hpp"

namespace omniarray {

using namespace detail;
using std::numbers::pi;

namespace {

/// An angle as a whole number of half turns and a rest of at most a half. That is exact, so pi is
/// only rounded into a small angle.
class Angle {
 public:
  explicit Angle(const Array& x) : x_(x) {
    const Array whole = round(x);
    const Array half = whole * 0.5;
    rest_ = x - whole;
    is_odd_ = floor(half) != half;
  }

  /// A zero has the sign of x.
  [[nodiscard]] Array sine() const { return where(rest_ == 0, x_ * 0, turned(rest_)); }
  /// A zero is positive.
  [[nodiscard]] Array cosine() const { return turned(0.5 - abs(rest_)) + 0; }

 private:
  [[nodiscard]] Array turned(const Array& rest) const {
    return sin(where(is_odd_, -rest, rest) * pi);
  }

  Array x_;
  Array rest_;
  Array is_odd_;
};

}  // namespace

Array sinpi(const Array& x) { return Angle(as_real(__func__, x)).sine(); }
Array cospi(const Array& x) { return Angle(as_real(__func__, x)).cosine(); }

Array tanpi(const Array& x) {
  const Angle angle(as_real(__func__, x));
  return angle.sine() / angle.cosine();
}

Array asinpi(const Array& x) { return asin(as_real(__func__, x)) / pi; }
Array acospi(const Array& x) { return acos(as_real(__func__, x)) / pi; }
Array atanpi(const Array& x) { return atan(as_real(__func__, x)) / pi; }
Array atan2pi(const Operand& y, const Operand& x) { return atan2(y, x) / pi; }

}  // namespace omniarray
