#include "grid_kernel.hpp"

#include <fmt/core.h>

#include <omniarray/sdk/gpu/integers.hpp>

#include "embedded/pocl.cl.hpp"
#include "executable.hpp"

namespace omniarray::opencl {
namespace {

namespace gpu = sdk::gpu;

constexpr int gpu_group_items = 256;
constexpr int cpu_group_items = 1024;
constexpr int groups_per_core = 4;

Build build_for(const Properties& device, const oa_source& source) {
  const bool contracts = (source.flags & OA_SOURCE_NO_CONTRACTION) == 0;
  return {.name = source.name,
          .text = fmt::format("{}{}{}", contracts ? "" : "#pragma OPENCL FP_CONTRACT OFF\n",
                              device.is_pocl ? embedded::pocl_cl : "", source.text),
          .options = "-cl-kernel-arg-info",
          .entry = "oa_entry",
          .relaxed_math = (source.flags & OA_SOURCE_RELAXED_MATH) != 0};
}

// Whether a kernel would not notice if its grid ran as two launches.
bool can_split(const oa_source& source) {
  const std::string_view text = source.text;
  return !gpu::sees_groups(source.flags) && text.find("get_global_size") == std::string::npos &&
         text.find("get_global_offset") == std::string::npos;
}

void require_narrow_ids(const oa_grid& grid) {
  for (int d = 0; d < 3; ++d) {
    const std::uint64_t end = gpu::saturated_sum(grid.offset[d], grid.size[d]);
    if (grid.offset[d] <= INT32_MAX && end <= UINT32_MAX) continue;
    throw sdk::Failure(
        OA_OVER_LIMIT,
        fmt::format("dimension {} runs from {} to {}, but on this driver a grid must "
                    "start by {} and end by {}",
                    d, grid.offset[d], end, INT32_MAX, UINT32_MAX),
        "use more dimensions, or the cuda backend");
  }
}

class GridKernel final : public sdk::GridKernel {
 public:
  GridKernel(const Properties& device, Queue& queue, const oa_source& source)
      : device_(device),
        queue_(queue),
        executable_(device, queue, build_for(device, source)),
        parameters_(source.parameters, source.parameters + source.parameter_count),
        can_split_(can_split(source)),
        prints_((source.flags & OA_SOURCE_PRINTS) != 0),
        group_limit_(executable_.property<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE)),
        own_local_bytes_(executable_.property<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE)) {}

  void launch(const oa_grid& grid) override {
    if (device_.has_narrow_ids) require_narrow_ids(grid);
    enqueue(grid);
    // A driver may hold output back until something waits.
    if (prints_) queue_.finish();
  }

 private:
  void enqueue(const oa_grid& grid) {
    const std::vector<Argument> arguments = arguments_of(grid);
    Range range{grid.dimensions, gpu::extents_of(grid.size), gpu::extents_of(grid.group),
                gpu::extents_of(grid.offset)};
    if (grid.group[0] != 0) {
      gpu::require_group_size(range.group, device_.hardware.max_group_size);
      gpu::require_group_sides(range.group, device_.max_group_sides);
      return run(range, arguments);
    }
    const std::uint64_t items = wanted_items(range.size);
    range.group = (device_.hardware.is_cpu ? gpu::dividing_group : gpu::dividing_patch)(
        range.size, items, device_.max_group_sides);
    // Rows of an awkward length, such as a prime, run as whole groups and then a remainder.
    const std::uint64_t width = std::min(items, device_.max_group_sides[0]);
    const bool can_offset = !device_.has_narrow_ids || range.offset[0] + range.size[0] <= INT32_MAX;
    if (can_split_ && can_offset && range.group[0] * 8 < width && range.size[0] > 8 * width) {
      Range bulk = range;
      bulk.size[0] -= range.size[0] % width;
      bulk.group = {width, 1, 1};
      run(bulk, arguments);
      range.offset[0] += bulk.size[0];
      range.size[0] -= bulk.size[0];
      range.group = device_.hardware.is_cpu
                        ? gpu::Extents{1, 1, 1}
                        : gpu::dividing_group(range.size, items, device_.max_group_sides);
    }
    run(range, arguments);
  }

  [[nodiscard]] std::vector<Argument> arguments_of(const oa_grid& grid) const {
    std::vector<Argument> arguments;
    arguments.reserve(2 * parameters_.size());
    std::uint64_t local_bytes = 0;
    for (std::size_t n = 0; n < parameters_.size(); ++n) {
      const oa_argument& argument = grid.arguments[n];
      if (parameters_[n].kind == OA_PARAMETER_VALUE) {
        arguments.push_back({parameters_[n].bytes, argument.value});
      } else if (parameters_[n].kind == OA_PARAMETER_BUFFER) {
        arguments.push_back({sizeof(void*), &argument.buffer});
      } else {
        arguments.push_back({std::max<std::size_t>(argument.bytes, 1), nullptr});
        local_bytes = gpu::saturated_sum(local_bytes, argument.bytes);
      }
    }
    // The user's own number comes first: a driver may add a few bytes of its own.
    gpu::require_local_memory(local_bytes, device_.hardware.local_bytes);
    gpu::require_local_memory(local_bytes + own_local_bytes_, device_.hardware.local_bytes);
    for (std::size_t n = 0; n < parameters_.size(); ++n) {
      if (parameters_[n].kind != OA_PARAMETER_BUFFER) continue;
      arguments.push_back({sizeof(cl_ulong), &grid.arguments[n].offset});
    }
    return arguments;
  }

  [[nodiscard]] std::uint64_t wanted_items(const gpu::Extents& size) const {
    const auto limit = static_cast<std::int64_t>(group_limit_);
    if (!device_.hardware.is_cpu) return gpu::power_within(gpu_group_items, limit);
    const std::uint64_t share = gpu::volume(size) / (groups_per_core * device_.hardware.units);
    return gpu::power_within(
        static_cast<std::int64_t>(std::min<std::uint64_t>(share, cpu_group_items)), limit);
  }

  void require_constant_memory(std::span<const Argument> arguments) const {
    cl_ulong bytes = 0;
    for (cl_uint n = 0; n < parameters_.size(); ++n) {
      if (parameters_[n].kind != OA_PARAMETER_BUFFER || !executable_.is_constant(n)) continue;
      auto* buffer = reinterpret_cast<cl_mem>(*static_cast<oa_buffer* const*>(arguments[n].value));
      if (buffer != nullptr) bytes += query<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
    }
    const auto limit =
        query<cl_ulong>(clGetDeviceInfo, device_.id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    if (bytes <= limit) return;
    throw sdk::Failure(OA_OVER_LIMIT,
                       fmt::format("{} bytes of constant memory are more than the {} that this "
                                   "device allows; a view counts as its whole array",
                                   bytes, limit),
                       "pass a copy of the view, or declare the parameter __global const");
  }

  void run(const Range& range, std::span<const Argument> arguments) {
    const cl_int status = executable_.enqueue(range, arguments);
    // Drivers take larger groups and constant buffers than they promise, so only a refusal counts.
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES) {
      gpu::require_group_size(range.group, group_limit_);
      require_constant_memory(arguments);
    }
    check(status, "launch a kernel");
  }

  const Properties& device_;
  const Queue& queue_;
  Executable executable_;
  std::vector<oa_parameter> parameters_;
  bool can_split_;
  bool prints_;
  std::uint64_t group_limit_;
  std::uint64_t own_local_bytes_;
};

}  // namespace

std::unique_ptr<sdk::GridKernel> build_grid_kernel(const Properties& device, Queue& queue,
                                                   const oa_source& source) {
  return std::make_unique<GridKernel>(device, queue, source);
}

}  // namespace omniarray::opencl
