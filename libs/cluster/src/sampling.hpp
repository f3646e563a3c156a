// Drawing by weight. A draw picks a rank, then one of its blocks, then a point. That is the point
// which the draw would pick from all of them at once, so the cuts between them do not matter.
#pragma once

#include <algorithm>
#include <numeric>
#include <omniarray/omniarray.hpp>

namespace omniarray::cluster {

struct Landing {
  std::size_t index = 0;
  double draw = 0;  ///< how far through that entry's weight, from 0 to 1
};

/// Where a draw in [0, 1] falls among `weights`, of which at least one is above 0.
inline Landing land(const std::vector<double>& weights, double draw) {
  double left = draw * std::accumulate(weights.begin(), weights.end(), 0.0);
  Landing landing;
  for (std::size_t index = 0; index < weights.size() && left >= 0; ++index) {
    if (weights[index] > 0) landing = {index, std::min(left / weights[index], 1.0)};
    left -= weights[index];
  }
  return landing;
}

/// For each draw in [0, 1], the index of one of `weights`, with a chance in proportion to it.
/// Running sums are in the type of the draws.
inline Array pick_by_weight(const Array& weights, const Array& draws) {
  const Array running = cumulative_sum(weights, 0, {.dtype = draws.dtype()});
  const Array targets = expand_dims(draws * running[-1], 1);
  // Unlike a count of the sums below the target, an argmax is in range however they round.
  return argmax((running >= targets) & (weights > 0), 1);
}

}  // namespace omniarray::cluster
