#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

namespace omniarray {

/// A choice of axes: `1`, `{0, -1}` or `all_axes`. Negative axes count from the end.
struct Axes {
  /// All of them.
  constexpr Axes() = default;
  Axes(int axis) : list(std::in_place, 1, axis) {}
  /// `sum(x, true)` is a misplaced `keepdims`.
  template <std::same_as<bool> Bool>
  Axes(Bool) = delete;
  Axes(std::initializer_list<int> axes) : list(axes) {}
  Axes(std::vector<int> axes) : list(std::move(axes)) {}

  std::optional<std::vector<int>> list;
};

inline const Axes all_axes;

}  // namespace omniarray
