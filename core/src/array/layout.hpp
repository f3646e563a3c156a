// How an array's elements lie in flat storage.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "array/dims.hpp"

namespace omniarray::detail {

/// As Python prints a tuple: "(3, 4)".
std::string to_string(const Dims& shape);

/// Strides and the offset count elements.
struct Layout {
  /// Row-major and without gaps, from element 0.
  static Layout dense(const Dims& shape);

  [[nodiscard]] int rank() const { return rank_of(shape); }
  [[nodiscard]] std::int64_t size() const { return product(shape); }
  /// Whether the elements follow one another in row-major order.
  [[nodiscard]] bool is_contiguous() const;
  /// The lowest and highest element that a layout with elements names.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> bounds() const;

  /// Repeated to fill `target`, which it must fit by NumPy's rule.
  [[nodiscard]] Layout broadcast(const Dims& target) const;
  /// The same, in place.
  void stretch(const Dims& target);
  [[nodiscard]] Layout reversed_axes() const;
  /// The same elements in row-major order under a shape of equal size, if strides can express that.
  [[nodiscard]] std::optional<Layout> reshaped(const Dims& target) const;
  void insert_axis(int axis, std::int64_t extent = 1);
  void erase_axis(int axis);

  bool operator==(const Layout&) const = default;

  Dims shape;
  Dims strides;
  std::int64_t offset = 0;
};

/// The axes whose bits in `mask` are set, those of the longest strides first.
Dims axes_by_stride(std::uint32_t mask, const Layout& layout);

/// The shape that both broadcast to, if there is one.
std::optional<Dims> broadcast_shapes(const Dims& a, const Dims& b);

}  // namespace omniarray::detail
