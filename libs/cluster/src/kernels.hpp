// The kernels of bounds.cl, and when to use them.
#pragma once

#include "dataset.hpp"

namespace omniarray::cluster {

struct Kernels {
  GridKernel try_candidates;
  GridKernel find_doubtful;
};

/// Compiled for these points, if `options` ask for bounds, or leave it open and they pay.
std::optional<Kernels> kernels_for(Dataset& data, std::int64_t k, const KMeansOptions& options);

}  // namespace omniarray::cluster
