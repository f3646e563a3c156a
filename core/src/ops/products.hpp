// Products that keep their exponents apart.
//
// A backend multiplies in an order of its own, so a partial product could overflow, and then make
// NaN of a 0, where a running one would not. Here only mantissas are multiplied, in blocks too
// short to leave the range, and then the blocks' results in turn.
#pragma once

#include "ops/view.hpp"

namespace omniarray::detail {

/// For real or complex numbers. `x` has elements. The axes, which are bits, stay in the result.
Array product_over(const Array& x, std::uint32_t axes);
Array running_product(const Array& x, int axis);

/// mantissa * 2^exponent. The exponents are integers, and absent in what the user gave.
struct Scaled {
  /// The same view, or other rearrangement, of both.
  template <class Function>
  [[nodiscard]] Scaled map(const Function& function) const {
    return {function(mantissa), exponent ? std::optional(function(*exponent)) : std::nullopt};
  }

  Array mantissa;
  std::optional<Array> exponent;
};

/// Along one axis. Backends have no complex product, so these multiply a few slices at a time.
Scaled complex_product(const Scaled& z, int axis);
Scaled complex_running_product(const Scaled& z, int axis);

/// A view of `count` entries along an axis.
Array entries(const Array& x, int axis, std::int64_t first, std::int64_t count,
              std::int64_t step = 1);

/// A vector as an array that broadcasts along an axis of `x`.
Array along(const Array& vector, const Array& x, int axis);

}  // namespace omniarray::detail
