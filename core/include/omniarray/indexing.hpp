// Gathers, scatters and keyed sums. Indices are integers from -n to n-1. Any other is an
// IndexError, thrown when the result, or something computed from it, is read or waited for. An
// array into which such a result is written keeps the error until the whole of it is assigned.
#pragma once

#include <omniarray/array.hpp>

namespace omniarray {

/// The entries of `x` along `axis` that `indices` lists; the shape of `indices` replaces that axis.
/// Without an axis, `x` is flattened first.
OA_API Array take(const Array& x, const Array& indices, std::optional<int> axis = {});

/// For each index, the element of `x` that has that position along `axis`, and the index's own
/// position along the others. Both have as many axes, and the others broadcast.
OA_API Array take_along_axis(const Array& x, const Array& indices, int axis = -1);

/// Writes `values` to the elements of `x` that take_along_axis would read. As with
/// `x[indices] = values`, the last of equal indices wins, and a bad one is thrown at once, with
/// nothing written.
OA_API void put_along_axis(const Array& x, const Array& indices, const Operand& values,
                           int axis = -1);

/// A copy of `x` with `values[i]` added to `x[indices[i]]` for each i. `indices` has one axis, and
/// `values` broadcasts to (indices.size(), x.shape[1:]...). Floats give the same bits on every run.
OA_API Array scatter_add(const Array& x, const Array& indices, const Operand& values);

/// Of the places at which a value could go among equal ones, the first or the last.
enum class Side : std::uint8_t { left, right };

/// For each value, the int64 position at which it would keep `sorted` in order. That has one axis,
/// and ascends, with any NaNs last. Given a `sorter`, it is `sorted[sorter]` that ascends.
OA_API Array searchsorted(const Array& sorted, const Operand& values, Side side = Side::left,
                          const std::optional<Array>& sorter = {});

/// For each axis, the int64 positions of the nonzero elements, in row-major order. This waits for
/// `x`, since the shape depends on it.
OA_API std::vector<Array> nonzero(const Array& x);

}  // namespace omniarray
