#pragma once

#include <omniarray/omniarray.hpp>

namespace omniarray::cluster {

/// For each draw in [0, 1], the index of one of `weights`, with a chance in proportion to it.
/// Running sums are in the type of the draws.
inline Array pick_by_weight(const Array& weights, const Array& draws) {
  const Array running = cumulative_sum(weights, 0, {.dtype = draws.dtype()});
  const Array targets = expand_dims(draws * running[-1], 1);
  // Unlike a count of the sums below the target, an argmax is in range however they round.
  return argmax((running >= targets) & (weights > 0), 1);
}

}  // namespace omniarray::cluster
