#include "function.hpp"

#include <fmt/core.h>

#include "embedded/dialect.cl.hpp"
#include "executable.hpp"

namespace omniarray::opencl {
namespace {

namespace gpu = sdk::gpu;

class Function final : public gpu::Function {
 public:
  Function(const Properties& device, Queue& queue, const gpu::Source& source)
      : executable_(
            device, queue,
            {.name = source.name,
             .text = std::string(embedded::dialect_cl) + source.text,
             .options = fmt::format(
                 "-DOA_HAS_F64={:d} -DOA_HAS_FMA={:d} -DOA_TAKES_HOST_MEMORY={:d}",
                 device.has_float64, (device.float32 & CL_FP_FMA) != 0, device.hardware.is_cpu),
             .entry = gpu::entry_point}),
        group_size_(source.group_size) {}

  void enqueue(const gpu::Dispatch& dispatch) override {
    std::vector<Argument> arguments;
    arguments.reserve(dispatch.buffers.size() + 3);
    for (oa_buffer* const& buffer : dispatch.buffers) arguments.push_back({sizeof(void*), &buffer});
    arguments.push_back({sizeof(void*), &dispatch.scratch});
    arguments.push_back({dispatch.block.size_bytes(), dispatch.block.data()});
    arguments.push_back({std::max<std::size_t>(dispatch.local_bytes, sizeof(cl_ulong)), nullptr});
    check(executable_.enqueue(
              {.size = {dispatch.groups * group_size_, 1, 1}, .group = {group_size_, 1, 1}},
              arguments),
          "launch a kernel");
  }

 private:
  Executable executable_;
  std::uint64_t group_size_;
};

}  // namespace

std::unique_ptr<gpu::Function> build_function(const Properties& device, Queue& queue,
                                              const gpu::Source& source) {
  return std::make_unique<Function>(device, queue, source);
}

}  // namespace omniarray::opencl
