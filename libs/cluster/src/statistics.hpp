#pragma once

#include "dataset.hpp"

namespace omniarray::cluster {

/// Takes two passes. Weights play no part.
ColumnStatistics statistics_of(const Dataset& data);

}  // namespace omniarray::cluster
