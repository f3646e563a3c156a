#pragma once

#include <random>

#include "dataset.hpp"
#include "kernels.hpp"

namespace omniarray::cluster {

/// Picks k of the points, which are distinct if that many are. `report` hears how many it has.
Rows seed_centres(const Dataset& data, const std::optional<Kernels>& kernels, std::int64_t k,
                  Seeding seeding, std::mt19937_64& engine,
                  const std::function<void(std::int64_t)>& report);

}  // namespace omniarray::cluster
