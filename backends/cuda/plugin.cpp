// The cuda backend: the shared GPU kernels on NVIDIA's driver API.
#include <fmt/core.h>

#include <array>
#include <omniarray/sdk/gpu/device.hpp>
#include <omniarray/sdk/gpu/process.hpp>

#include "compiler.hpp"
#include "driver.hpp"
#include "handles.hpp"
#include "matmul.hpp"
#include "module.hpp"
#include "sort.hpp"
#include "staging.hpp"

namespace omniarray::cuda {
namespace {

namespace gpu = sdk::gpu;

constexpr int priority = 100;
constexpr std::size_t parameter_bytes = 4096;

// A buffer's handle is its device address.
CUdeviceptr address(oa_buffer* buffer) { return reinterpret_cast<CUdeviceptr>(buffer); }

int attribute(CUdevice device, CUdevice_attribute name) {
  int value = 0;
  check(driver().device_attribute(&value, name, device), "describe the device");
  return value;
}

int architecture_of(CUdevice device) {
  return attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

gpu::Hardware hardware_of(CUdevice device) {
  return {.units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          .max_group_size = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          .local_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)};
}

class Function final : public gpu::Function {
 public:
  Function(const Queue& queue, const Binary& binary, int group_size)
      : module_(queue, binary), group_size_(group_size) {}

  void enqueue(const gpu::Dispatch& dispatch) override {
    std::array<const void*, parameter_bytes / sizeof(CUdeviceptr)> parameters;
    std::size_t count = 0;
    for (oa_buffer* const& buffer : dispatch.buffers) parameters.at(count++) = &buffer;
    parameters.at(count++) = &dispatch.scratch;
    parameters.at(count) = dispatch.block.data();
    module_.launch({.blocks = {static_cast<std::uint64_t>(dispatch.groups), 1, 1},
                    .threads = {group_size_, 1, 1},
                    .shared_bytes = static_cast<std::uint64_t>(dispatch.local_bytes),
                    .parameters = parameters.data()});
  }

 private:
  Module module_;
  std::uint64_t group_size_;
};

class Event final : public sdk::Event {
 public:
  explicit Event(const Queue& queue)
      : queue_(queue), event_(create_event(queue, CU_EVENT_DEFAULT)) {
    check(driver().record_event(event_.get(), queue.stream), "record an event");
  }

  double seconds_since(sdk::Event& start) override {
    const Current current(queue_);
    check(driver().wait_for_event(event_.get()), "finish its work");
    float milliseconds = 0;
    check(
        driver().elapsed_time(&milliseconds, static_cast<Event&>(start).event_.get(), event_.get()),
        "time its work");
    return milliseconds * 1e-3;
  }

  bool is_done() override {
    const Current current(queue_);
    const CUresult result = driver().query_event(event_.get());
    if (result != CUDA_ERROR_NOT_READY) check(result, "finish its work");
    return result == CUDA_SUCCESS;
  }

 private:
  const Queue& queue_;
  Owned<CUevent> event_;
};

class Device final : public gpu::Device {
 public:
  Device(int ordinal, CUdevice device, oa_pool* pool, const Compiler& compiler)
      : gpu::Device(pool, hardware_of(device), OA_DIALECT_CPP),
        compiler_(compiler),
        architecture_(architecture_of(device)),
        grid_limits_{.units = static_cast<std::uint64_t>(hardware_of(device).units),
                     .shared_bytes = static_cast<std::uint64_t>(
                         attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN))},
        queue_(device),
        staging_(queue_),
        handles_(ordinal, queue_) {}

  oa_buffer* allocate(std::uint64_t bytes) override {
    const Current current(queue_);
    CUdeviceptr memory = 0;
    check(driver().allocate(&memory, bytes), "allocate memory");
    return reinterpret_cast<oa_buffer*>(memory);
  }

  void deallocate(oa_buffer* buffer, std::uint64_t /*bytes*/) noexcept override {
    Release{&queue_}(address(buffer));
  }

  void upload(oa_buffer* target, std::uint64_t offset, const void* source,
              std::uint64_t bytes) override {
    staging_.upload(address(target) + offset, static_cast<const std::byte*>(source), bytes);
  }

  void download(void* target, oa_buffer* source, std::uint64_t offset,
                std::uint64_t bytes) override {
    staging_.download(static_cast<std::byte*>(target), address(source) + offset, bytes);
  }

  std::unique_ptr<gpu::Function> build(const gpu::Source& source) override {
    return std::make_unique<Function>(queue_, compiler_.binary(build_of(source), architecture_),
                                      source.group_size);
  }

  std::unique_ptr<sdk::GridKernel> compile_source(const oa_source& source) override {
    return build_grid_kernel(source, grid_limits_, [this](const Build& build) {
      return std::make_unique<Module>(queue_, compiler_.binary(build, architecture_));
    });
  }

  void synchronize() override {
    const Current current(queue_);
    check(driver().wait_for_stream(queue_.stream), "finish its work");
  }

  const void* extension(std::string_view name) override {
    if (name == OA_NATIVE_EXTENSION) return handles_.table();
    if (name == OA_MATMUL_EXTENSION) return cublas_.table();
    if (name == OA_SORT_EXTENSION) return sorter_.table();
    return nullptr;
  }

  std::unique_ptr<sdk::Event> record_event() override {
    const Current current(queue_);
    return std::make_unique<Event>(queue_);
  }

 private:
  const Compiler& compiler_;
  int architecture_;
  GridLimits grid_limits_;
  Queue queue_;
  Staging staging_;
  Handles handles_;
  Cublas cublas_{queue_};
  Sorter sorter_{*this, queue_};
};

class Backend final : public sdk::Backend {
 public:
  Backend() : devices_(list_devices()), version_(driver_version()), compiler_(version_ / 1000) {}

  [[nodiscard]] int device_count() const override { return static_cast<int>(devices_.size()); }

  void describe(int index, oa_device_info& info) const override {
    gpu::refuse_if_forked();
    const CUdevice device = devices_.at(index);
    std::size_t memory = 0;
    check(driver().device_memory(&memory, device), "describe the device");
    check(driver().device_name(info.name, sizeof(info.name), device), "describe the device");
    info.kind = OA_DEVICE_GPU;
    info.flags = OA_DEVICE_EXACT_FLOAT32;
    info.dialects = 1U << OA_DIALECT_CPP | 1U << OA_DIALECT_NATIVE;
    info.priority = priority;
    info.compute_units = hardware_of(device).units;
    info.memory_bytes = memory;
    gpu::describe_programs(info, parameter_bytes, true);
    abi::copy_text(info.details,
                   fmt::format("sm_{}, driver for CUDA {}.{}, {}", architecture_of(device),
                               version_ / 1000, version_ % 1000 / 10, compiler_.version()));
  }

  std::unique_ptr<sdk::Device> open(int index, oa_pool* pool) override {
    gpu::refuse_if_forked();
    return std::make_unique<Device>(index, devices_.at(index), pool, compiler_);
  }

 private:
  static std::vector<CUdevice> list_devices() {
    int count = 0;
    check(driver().device_count(&count), "count its devices");
    std::vector<CUdevice> devices(count);
    for (int n = 0; n < count; ++n) check(driver().device(&devices[n], n), "list its devices");
    return devices;
  }

  static int driver_version() {
    int version = 0;
    check(driver().version(&version), "give its version");
    return version;
  }

  std::vector<CUdevice> devices_;
  int version_;  ///< 1000 * major + 10 * minor
  Compiler compiler_;
};

int may_be_default() { return gpu::has_nvidia_node() ? 1 : 0; }

}  // namespace
}  // namespace omniarray::cuda

OA_PLUGIN(omniarray::cuda::Backend, .name = "cuda", .max_priority = omniarray::cuda::priority,
          .may_be_default = omniarray::cuda::may_be_default, .has_events = true)
