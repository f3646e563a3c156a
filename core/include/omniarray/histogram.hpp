// Counting values into bins. Weighted sums give the same bits on every run.
#pragma once

#include <omniarray/array.hpp>
#include <utility>

namespace omniarray {

struct BincountOptions {
  std::optional<Array> weights = {};  ///< of the shape of `x`; summed in the default real type
  std::int64_t minlength = 0;
};

/// How often each of 0, 1, ... max(x) occurs in `x`, which has one axis and no negative element.
/// This waits for `x`, since the shape depends on it; `scatter_add` does not.
OA_API Array bincount(const Array& x, const BincountOptions& options = {});

struct HistogramOptions {
  /// The outer edges. By default the least and the greatest element, for which the call waits.
  std::optional<std::pair<double, double>> range = {};
  std::optional<Array> weights = {};  ///< of the shape of `x`; summed as in `sum`
};

struct Histogram {
  Array counts;  ///< int64, or the sums of the weights
  Array edges;   ///< one more than the counts
};

/// Counts all elements into bins of equal width. A bin holds its lower edge, and the last one its
/// upper edge too. NaNs and elements outside the range are left out.
OA_API Histogram histogram(const Array& x, std::int64_t bins = 10,
                           const HistogramOptions& options = {});

/// As above, into the bins between `edges`, which has one axis and must not descend. It waits for
/// them. There must be no `range`.
OA_API Histogram histogram(const Array& x, const Array& edges,
                           const HistogramOptions& options = {});

}  // namespace omniarray
