// Changing an array's shape. These return views, which write through, unless they say otherwise.
#pragma once

#include <omniarray/array.hpp>
#include <omniarray/axes.hpp>

namespace omniarray {

/// One extent may be -1. The result is a view where the strides allow one, and otherwise a copy.
OA_API Array reshape(const Array& x, const Shape& shape);

/// Axis i of the result is axis `axes[i]` of `x`.
OA_API Array permute_dims(const Array& x, const std::vector<int>& axes);

/// Moves the axes in `source` to the places in `destination`. The others keep their order.
OA_API Array moveaxis(const Array& x, const Axes& source, const Axes& destination);

/// Swaps the last two axes.
OA_API Array matrix_transpose(const Array& x);

/// Inserts an axis of extent 1, which becomes axis `axis` of the result.
OA_API Array expand_dims(const Array& x, int axis);

/// Removes axes of extent 1: those given, or all that there are.
OA_API Array squeeze(const Array& x, const Axes& axes = {});

/// Reverses the order of the elements along the axes.
OA_API Array flip(const Array& x, const Axes& axes = {});

/// Repeats `x` to fill `shape`. The view is read-only.
OA_API Array broadcast_to(const Array& x, const Shape& shape);

/// The shape that all of these broadcast to, and the arrays as `broadcast_to` gives them in it.
OA_API Shape broadcast_shapes(const std::vector<Shape>& shapes);
OA_API std::vector<Array> broadcast_arrays(const std::vector<Array>& arrays);

/// Joins arrays along an axis that they have. The result is a copy.
OA_API Array concat(const std::vector<Array>& arrays, int axis = 0);

/// Joins arrays of one shape along a new axis. The result is a copy.
OA_API Array stack(const std::vector<Array>& arrays, int axis = 0);

/// The entries of `x` along an axis.
OA_API std::vector<Array> unstack(const Array& x, int axis = 0);

/// A copy in which each element has moved `shift` places on, and those that leave at the end come
/// back at the start. Without an axis they move in row-major order.
OA_API Array roll(const Array& x, std::int64_t shift, std::optional<int> axis = {});
/// With a shift for each of the axes, or one for all of them.
OA_API Array roll(const Array& x, const std::vector<std::int64_t>& shifts,
                  const std::vector<int>& axes);

/// A copy with each entry along an axis `count` times in a row. Without an axis, `x` is flattened.
OA_API Array repeat(const Array& x, std::int64_t count, std::optional<int> axis = {});
/// With a count for each entry. This waits for `counts`, since the shape depends on them.
OA_API Array repeat(const Array& x, const Array& counts, std::optional<int> axis = {});

/// Copies of `x` side by side, `counts[i]` along axis i. The shorter of the shape and the counts is
/// padded with leading ones.
OA_API Array tile(const Array& x, const Shape& counts);

}  // namespace omniarray
