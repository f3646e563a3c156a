// Finding OpenCL devices, and what they can do.
#pragma once

#include <omniarray/sdk/gpu/grid.hpp>
#include <omniarray/sdk/gpu/tuning.hpp>
#include <vector>

#include "api.hpp"

namespace omniarray::opencl {

struct Properties {
  explicit Properties(cl_device_id device);

  cl_device_id id;
  cl_device_type type;
  std::string name;
  std::string driver;  ///< the platform and the versions
  bool is_pocl;
  /// NVIDIA's size_t has 64 bits, but it takes an offset as an int, and its ids wrap at 2^32.
  bool has_narrow_ids;
  sdk::gpu::Hardware hardware;
  sdk::gpu::Extents max_group_sides;
  std::uint64_t buffer_alignment;  ///< in bytes
  std::uint64_t memory_bytes;
  std::uint64_t parameter_bytes;
  bool has_float64;
  cl_device_fp_config float32;
};

/// The devices that can run our kernels, GPUs first. Throws, with cause and cure, if none can.
std::vector<Properties> find_devices();

}  // namespace omniarray::opencl
