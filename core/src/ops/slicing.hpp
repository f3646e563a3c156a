// Reading an index expression.
#pragma once

#include "ops/view.hpp"

namespace omniarray::detail {

/// An index expression, with all but its arrays applied.
struct Choice {
  /// A view in which the axes that the arrays take follow one another, from `axis` on.
  Array base;
  int axis = 0;
  /// The arrays, in order. A mask has an axis or more, and the shape of those that it takes.
  std::vector<Array> picks;
};

Choice choose(const Array& x, std::span<const Index> indices);

}  // namespace omniarray::detail
