// The kernels of bounds.cl, and when to use them.
#pragma once

#include "dataset.hpp"

namespace omniarray::cluster {

struct Kernels {
  GridKernel try_candidates;
  GridKernel find_doubtful;
  double margin;  ///< bounds the relative error in comparing two distances
  double tiny;    ///< and the absolute error
};

/// A work-item for each point, and a few spare. PoCL would compile again for each size of group.
inline Grid grid_over(std::int64_t points) {
  constexpr std::int64_t group = 64;
  return Grid((points + group - 1) / group * group).in_groups(group);
}

/// Compiled for these points, if `options` ask for bounds, or leave it open and they pay.
std::optional<Kernels> kernels_for(Dataset& data, std::int64_t k, const KMeansOptions& options);

}  // namespace omniarray::cluster
