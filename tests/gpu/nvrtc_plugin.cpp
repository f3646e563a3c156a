// A backend that compiles the kernels that the cuda backend would, and runs nothing. It has no
// memory: every download is zeros.
#include <cstring>
#include <omniarray/sdk/gpu/device.hpp>

#include "compiler.hpp"

namespace {

namespace sdk = omniarray::sdk;
namespace gpu = sdk::gpu;

constexpr int hopper = 90;
constexpr gpu::Hardware hardware{.units = 2, .max_group_size = 1024, .local_bytes = 48 << 10};

class Function final : public gpu::Function {
  void enqueue(const gpu::Dispatch& dispatch) override {
    if (dispatch.groups < 1 || dispatch.groups > INT32_MAX ||
        dispatch.local_bytes > hardware.local_bytes) {
      throw sdk::Failure(OA_FAILED, "a GPU would refuse this launch");
    }
  }
};

class Device final : public gpu::Device {
 public:
  Device(oa_pool* pool, const omniarray::cuda::Compiler& compiler)
      : gpu::Device(pool, hardware), compiler_(compiler) {}

  oa_buffer* allocate(std::uint64_t) override { return reinterpret_cast<oa_buffer*>(new char); }
  void deallocate(oa_buffer* buffer, std::uint64_t) noexcept override {
    delete reinterpret_cast<char*>(buffer);
  }
  void upload(oa_buffer*, std::uint64_t, const void*, std::uint64_t) override {}
  void download(void* target, oa_buffer*, std::uint64_t, std::uint64_t bytes) override {
    std::memset(target, 0, bytes);
  }
  void synchronize() override {}

  std::unique_ptr<gpu::Function> build(const gpu::Source& source) override {
    if (compiler_.binary(source, hopper).empty()) throw sdk::Failure(OA_FAILED, "no binary");
    return std::make_unique<Function>();
  }

 private:
  const omniarray::cuda::Compiler& compiler_;
};

class Backend final : public sdk::Backend {
 public:
  [[nodiscard]] int device_count() const override { return 1; }
  void describe(int, oa_device_info& info) const override {
    info.kind = OA_DEVICE_GPU;
    info.compute_units = hardware.units;
    info.memory_bytes = std::uint64_t{80} << 30;
    gpu::describe_programs(info, 4096, true);
    omniarray::abi::copy_text(info.name, compiler_.version());
  }
  std::unique_ptr<sdk::Device> open(int, oa_pool* pool) override {
    return std::make_unique<Device>(pool, compiler_);
  }

 private:
  omniarray::cuda::Compiler compiler_{OA_TOOLKIT_MAJOR};
};

}  // namespace

OA_PLUGIN(Backend, .name = "nvrtc")
