#pragma once

#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/host/workers.hpp>

namespace omniarray::sdk::host {

/// Compiles source in the C++ dialect.
std::unique_ptr<GridKernel> make_grid_kernel(const oa_source& source, const Workers& workers);

}  // namespace omniarray::sdk::host
