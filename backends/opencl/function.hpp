// A kernel that the shared generator wrote.
#pragma once

#include <omniarray/sdk/gpu/device.hpp>

#include "properties.hpp"
#include "queue.hpp"

namespace omniarray::opencl {

std::unique_ptr<sdk::gpu::Function> build_function(const Properties& device, Queue& queue,
                                                   const sdk::gpu::Source& source);

}  // namespace omniarray::opencl
