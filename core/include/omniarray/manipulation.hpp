// Changing an array's shape. These return views, which write through, unless they say otherwise.
#pragma once

#include <omniarray/array.hpp>
#include <omniarray/axes.hpp>

namespace omniarray {

/// One extent may be -1. The result is a view where the strides allow one, and otherwise a copy.
OA_API Array reshape(const Array& x, const Shape& shape);

/// Axis i of the result is axis `axes[i]` of `x`.
OA_API Array permute_dims(const Array& x, const std::vector<int>& axes);

/// Inserts an axis of extent 1, which becomes axis `axis` of the result.
OA_API Array expand_dims(const Array& x, int axis);

/// Removes axes of extent 1: those given, or all that there are.
OA_API Array squeeze(const Array& x, const Axes& axes = {});

/// Reverses the order of the elements along the axes.
OA_API Array flip(const Array& x, const Axes& axes = {});

/// Repeats `x` to fill `shape`. The view is read-only.
OA_API Array broadcast_to(const Array& x, const Shape& shape);

/// Joins arrays along an axis that they have. The result is a copy.
OA_API Array concat(const std::vector<Array>& arrays, int axis = 0);

/// Joins arrays of one shape along a new axis. The result is a copy.
OA_API Array stack(const std::vector<Array>& arrays, int axis = 0);

}  // namespace omniarray
