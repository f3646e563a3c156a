// The opencl backend: the shared GPU kernels on any OpenCL 1.2 device.
#include <omniarray/sdk/gpu/device.hpp>
#include <omniarray/sdk/gpu/process.hpp>

#include "function.hpp"
#include "grid_kernel.hpp"
#include "guard.hpp"
#include "handles.hpp"
#include "matmul.hpp"
#include "sort.hpp"

namespace omniarray::opencl {
namespace {

namespace gpu = sdk::gpu;

constexpr int gpu_priority = 80;
// Below every host backend: those need no driver, and start much sooner.
constexpr int other_priority = 2;

// A buffer's handle is its cl_mem.
cl_mem memory(oa_buffer* buffer) { return reinterpret_cast<cl_mem>(buffer); }

class Event final : public sdk::Event {
 public:
  explicit Event(const Queue& queue) : queue_(queue), event_(queue.mark()) {}

  double seconds_since(sdk::Event& start) override {
    const cl_ulong end = nanoseconds();
    const cl_ulong begin = static_cast<Event&>(start).nanoseconds();
    return static_cast<double>(end - std::min(begin, end)) * 1e-9;
  }

  bool is_done() override {
    queue_.flush();
    return status_of(event_) <= CL_COMPLETE;
  }

 private:
  [[nodiscard]] cl_ulong nanoseconds() const {
    wait_for(event_);
    return query<cl_ulong>(clGetEventProfilingInfo, event_.get(), CL_PROFILING_COMMAND_END);
  }

  const Queue& queue_;
  Owned<cl_event> event_;
};

class Device final : public gpu::Device {
 public:
  Device(const Properties& properties, oa_pool* pool)
      : gpu::Device(pool, properties.hardware, OA_DIALECT_OPENCL_C),
        properties_(properties),
        queue_(properties.id),
        handles_(properties.id, queue_),
        clblast_(properties, queue_, pool) {}

  oa_buffer* allocate(std::uint64_t bytes) override {
    Owned<cl_mem> buffer = create("allocate memory", clCreateBuffer, queue_.context(),
                                  CL_MEM_READ_WRITE, bytes, nullptr);
    if (!properties_.hardware.is_cpu) {
      // Drivers put off finding room until the first use, when the core could no longer make some.
      // clEnqueueMigrateMemObjects would say so better, but crashes NVIDIA's when threads overlap.
      const cl_uint zero = 0;
      check(clEnqueueFillBuffer(queue_.get(), buffer.get(), &zero, sizeof(zero), 0, sizeof(zero), 0,
                                nullptr, nullptr),
            "allocate memory");
    }
    return reinterpret_cast<oa_buffer*>(buffer.release());
  }

  // The driver keeps a buffer until the work that uses it is done.
  void deallocate(oa_buffer* buffer, std::uint64_t /*bytes*/) noexcept override {
    Release{}(memory(buffer));
  }

  void upload(oa_buffer* target, std::uint64_t offset, const void* source,
              std::uint64_t bytes) override {
    check(clEnqueueWriteBuffer(queue_.get(), memory(target), CL_TRUE, offset, bytes, source, 0,
                               nullptr, nullptr),
          "copy to the device");
  }

  void download(void* target, oa_buffer* source, std::uint64_t offset,
                std::uint64_t bytes) override {
    check(clEnqueueReadBuffer(queue_.get(), memory(source), CL_TRUE, offset, bytes, target, 0,
                              nullptr, nullptr),
          "copy from the device");
  }

  std::unique_ptr<gpu::Function> build(const gpu::Source& source) override {
    return build_function(properties_, queue_, source);
  }

  std::unique_ptr<sdk::GridKernel> compile_source(const oa_source& source) override {
    return build_grid_kernel(properties_, queue_, source);
  }

  // A driver that kept a copy would also write it back, to memory that may be read-only. PoCL never
  // keeps one, and other CPU drivers do not if the address is aligned.
  oa_buffer* wrap(void* address, std::uint64_t bytes) override {
    const bool is_aligned =
        reinterpret_cast<std::uintptr_t>(address) % properties_.buffer_alignment == 0;
    if (bytes == 0 || !(properties_.is_pocl || is_aligned)) return nullptr;
    return reinterpret_cast<oa_buffer*>(create("use host memory", clCreateBuffer, queue_.context(),
                                               CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes,
                                               address)
                                            .release());
  }

  void unwrap(oa_buffer* buffer) override {
    const Owned<cl_mem> owner(memory(buffer));
    queue_.finish();
  }

  void synchronize() override { queue_.finish(); }

  const void* extension(std::string_view name) override {
    if (name == OA_NATIVE_EXTENSION) return handles_.table();
    if (name == OA_MATMUL_EXTENSION) return clblast_.table();
    if (name == OA_SORT_EXTENSION && sorter_.is_available()) return sorter_.table();
    return nullptr;
  }

  std::unique_ptr<sdk::Event> record_event() override { return std::make_unique<Event>(queue_); }

 private:
  const Properties& properties_;
  Queue queue_;
  Handles handles_;
  Clblast clblast_;
  Sorter sorter_{*this, queue_};
};

class Backend final : public sdk::Backend {
 public:
  Backend() {
    gpu::watch_for_fork("opencl");
    const DriverGuard guard;
    devices_ = find_devices();
  }

  [[nodiscard]] int device_count() const override { return static_cast<int>(devices_.size()); }

  void describe(int index, oa_device_info& info) const override {
    const Properties& device = devices_.at(index);
    constexpr cl_device_fp_config exact = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | CL_FP_DENORM;
    const bool is_gpu = (device.type & CL_DEVICE_TYPE_GPU) != 0;
    info.kind = is_gpu ? OA_DEVICE_GPU : device.hardware.is_cpu ? OA_DEVICE_CPU : OA_DEVICE_OTHER;
    info.flags = (device.float32 & exact) == exact ? OA_DEVICE_EXACT_FLOAT32 : 0;
    if (device.hardware.is_cpu) info.flags |= OA_DEVICE_WRAPS;
    info.dialects = 1U << OA_DIALECT_OPENCL_C;
    info.priority = is_gpu ? gpu_priority : other_priority;
    info.compute_units = device.hardware.units;
    info.memory_bytes = device.memory_bytes;
    gpu::describe_programs(info, device.parameter_bytes, device.has_float64);
    abi::copy_text(info.name, device.name);
    abi::copy_text(info.details, device.driver);
  }

  std::unique_ptr<sdk::Device> open(int index, oa_pool* pool) override {
    const DriverGuard guard;
    return std::make_unique<Device>(devices_.at(index), pool);
  }

 private:
  std::vector<Properties> devices_;
};

int may_be_default() { return gpu::has_gpu_node() ? 1 : 0; }

}  // namespace
}  // namespace omniarray::opencl

OA_PLUGIN(omniarray::opencl::Backend, .name = "opencl",
          .max_priority = omniarray::opencl::gpu_priority,
          .may_be_default = omniarray::opencl::may_be_default, .has_events = true)
