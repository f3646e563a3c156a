// Gathers and keyed sums. Indices are integers from -n to n-1. Any other is an IndexError, thrown
// when the result, or something computed from it, is read or waited for. An array into which such a
// result is written keeps the error until the whole of it is assigned.
#pragma once

#include <omniarray/array.hpp>

namespace omniarray {

/// The entries of `x` along `axis` that `indices` lists; the shape of `indices` replaces that axis.
/// Without an axis, `x` is flattened first.
OA_API Array take(const Array& x, const Array& indices, std::optional<int> axis = {});

/// A copy of `x` with `values[i]` added to `x[indices[i]]` for each i. `indices` has one axis, and
/// `values` broadcasts to (indices.size(), x.shape[1:]...). Floats give the same bits on every run.
OA_API Array scatter_add(const Array& x, const Array& indices, const Operand& values);

}  // namespace omniarray
