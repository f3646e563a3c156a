// Checking the work-items of a launch.
#pragma once

#include <omniarray/abi/source.h>

#include <omniarray/grid_kernel.hpp>

#include "kernels/source/module.hpp"

namespace omniarray::detail {

/// The grid as a plugin takes it, without its arguments; or none if it is empty. Throws ValueError.
std::optional<oa_grid> checked_grid(const Function& kernel, const Grid& grid);

}  // namespace omniarray::detail
