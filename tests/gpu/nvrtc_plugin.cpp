// A backend that compiles the kernels that the cuda backend would, and runs nothing. It has no
// memory: every download is zeros.
#include <cstring>
#include <omniarray/sdk/gpu/device.hpp>
#include <omniarray/sdk/gpu/sort.hpp>

#include "grid_kernel.hpp"

namespace {

namespace sdk = omniarray::sdk;
namespace gpu = sdk::gpu;
namespace cuda = omniarray::cuda;

constexpr int hopper = 90;
constexpr gpu::Hardware hardware{.units = 2, .max_group_size = 1024, .local_bytes = 48 << 10};
constexpr cuda::GridLimits grid_limits{.units = 2, .shared_bytes = 227 << 10};

class Function final : public gpu::Function {
  void enqueue(const gpu::Dispatch& dispatch) override {
    if (dispatch.groups < 1 || dispatch.groups > INT32_MAX ||
        dispatch.local_bytes > hardware.local_bytes) {
      throw sdk::Failure(OA_FAILED, "a GPU would refuse this launch");
    }
  }
};

class Entry final : public cuda::Entry {
  [[nodiscard]] std::uint64_t max_threads() const override { return hardware.max_group_size; }
  [[nodiscard]] std::uint64_t static_shared_bytes() const override { return 0; }
  void finish() const override {}
  void allow_shared_bytes(std::uint64_t) override {}
  void launch(const cuda::Launch& launch) const override {
    if (gpu::volume(launch.blocks) == 0 || launch.blocks[0] > INT32_MAX ||
        std::max(launch.blocks[1], launch.blocks[2]) > 65535 ||
        gpu::volume(launch.threads) > max_threads() || launch.threads[2] > 64) {
      throw sdk::Failure(OA_FAILED, "a GPU would refuse this launch");
    }
  }
};

class Device final : public gpu::Device {
 public:
  Device(oa_pool* pool, const cuda::Compiler& compiler)
      : gpu::Device(pool, hardware, OA_DIALECT_CPP), compiler_(compiler) {}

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
    require_binary(cuda::build_of(source));
    return std::make_unique<Function>();
  }

  std::unique_ptr<sdk::GridKernel> compile_source(const oa_source& source) override {
    return cuda::build_grid_kernel(source, grid_limits, [this](const cuda::Build& build) {
      require_binary(build);
      return std::make_unique<Entry>();
    });
  }

  const void* extension(std::string_view name) override {
    if (name == OA_SORT_EXTENSION) return sorter_.table();
    return nullptr;
  }

 private:
  void require_binary(const cuda::Build& build) const {
    if (compiler_.binary(build, hopper).image.empty()) throw sdk::Failure(OA_FAILED, "no binary");
  }

  const cuda::Compiler& compiler_;
  gpu::MergeSorter sorter_{*this};
};

class Backend final : public sdk::Backend {
 public:
  [[nodiscard]] int device_count() const override { return 1; }
  void describe(int, oa_device_info& info) const override {
    info.kind = OA_DEVICE_GPU;
    info.dialects = 1U << OA_DIALECT_CPP | 1U << OA_DIALECT_NATIVE;
    info.compute_units = hardware.units;
    info.memory_bytes = std::uint64_t{80} << 30;
    gpu::describe_programs(info, 4096, true);
    omniarray::abi::copy_text(info.name, compiler_.version());
  }
  std::unique_ptr<sdk::Device> open(int, oa_pool* pool) override {
    return std::make_unique<Device>(pool, compiler_);
  }

 private:
  cuda::Compiler compiler_{OA_TOOLKIT_MAJOR};
};

}  // namespace

OA_PLUGIN(Backend, .name = "nvrtc")
