// A user's kernel in OpenCL C.
#pragma once

#include <omniarray/sdk/backend.hpp>

#include "properties.hpp"
#include "queue.hpp"

namespace omniarray::opencl {

std::unique_ptr<sdk::GridKernel> build_grid_kernel(const Properties& device, Queue& queue,
                                                   const oa_source& source);

}  // namespace omniarray::opencl
