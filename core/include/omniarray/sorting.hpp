// Sorting, and the set functions that rest on it. NaN of either sign counts as the greatest value,
// and -0 as equal to +0.
#pragma once

#include <omniarray/array.hpp>

namespace omniarray {

struct SortOptions {
  bool descending = false;  ///< equal elements still keep their order, and NaNs come first
};

/// A copy that is in order along an axis. Equal elements keep their order and their bits.
OA_API Array sort(const Array& x, int axis = -1, SortOptions options = {});

/// For each element that `sort` gives, the int64 position along the axis that it has in `x`.
OA_API Array argsort(const Array& x, int axis = -1, SortOptions options = {});

/// `sort(x, true)` is a misplaced `descending`.
template <std::same_as<bool> Bool>
void sort(const Array&, Bool) = delete;
template <std::same_as<bool> Bool>
void argsort(const Array&, Bool) = delete;

struct UniqueCounts {
  Array values;
  Array counts;
};

struct UniqueInverse {
  Array values;
  Array inverse_indices;
};

/// All but the values are int64.
struct UniqueAll {
  Array values;
  Array indices;          ///< where each value first occurs in the flattened array
  Array inverse_indices;  ///< for each element, and in their shape, its position in `values`
  Array counts;           ///< how often each value occurs
};

/// The distinct elements of `x` in ascending order, along one axis. Each NaN is distinct. Complex
/// numbers go by their real part, then their imaginary part. These wait for `x`, since the shape
/// depends on it.
OA_API Array unique_values(const Array& x);
OA_API UniqueCounts unique_counts(const Array& x);
OA_API UniqueInverse unique_inverse(const Array& x);
OA_API UniqueAll unique_all(const Array& x);

struct IsinOptions {
  bool invert = false;  ///< whether to give the opposite answer
};

/// For each element of `x`, whether it is `==` to any of `candidates`. So a NaN is in no set.
OA_API Array isin(const Operand& x, const Operand& candidates, IsinOptions options = {});

}  // namespace omniarray
