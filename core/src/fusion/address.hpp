// Where an iteration of a program is, in flat storage and in a shape.
#pragma once

#include <optional>

#include "array/layout.hpp"

namespace omniarray::detail {

/// A number that is an affine function of the program's axes.
struct Address {
  [[nodiscard]] std::int64_t stride(int axis) const {
    return axis < rank_of(strides) ? strides[axis] : 0;
  }
  /// Adds `factor` times `other`.
  void add(const Address& other, std::int64_t factor);
  /// The position along one axis.
  static Address along(int axis);

  bool operator==(const Address&) const = default;

  std::int64_t offset = 0;
  Dims strides;  ///< by axis, without trailing zeros
};

/// An Address for each axis of a shape.
using Position = boost::container::small_vector<Address, 4>;

/// The element of flat storage that `layout` has at `position`.
Address locate(const Layout& layout, const Position& position);

/// The inverse, for dense storage of `shape`, where the program's axes have `extents`. There is
/// none if an axis carries over from one axis of the shape to the next, as after flattening.
std::optional<Position> unravel(const Address& address, const Dims& shape, const Dims& extents);

}  // namespace omniarray::detail
