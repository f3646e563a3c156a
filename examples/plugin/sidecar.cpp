// A backend that behaves as an accelerator does: its buffers are handles that only it can follow,
// and its work runs later, in a queue. The SDK's host device stands in for the chip.
#include <omniarray/sdk/host/backend.hpp>

#include "queue.hpp"

namespace sidecar {
namespace {

namespace sdk = omniarray::sdk;

/// Below every built-in backend, so that it runs only when it is asked for.
constexpr int priority = 0;

/// What this backend's oa_buffer points to.
struct Handle {
  oa_buffer* on_chip;
};

oa_buffer* on_chip(oa_buffer* buffer) {
  return buffer != nullptr ? reinterpret_cast<Handle*>(buffer)->on_chip : nullptr;
}

/// A launch in the chip's terms. It has its own tables, since the core's last only for the call.
class Arguments {
 public:
  Arguments(const sdk::Program& program, const oa_launch& launch)
      : extents_(launch.extents, launch.extents + program.axis_count()),
        offsets_(launch.offsets, launch.offsets + program.access_count()),
        strides_(launch.strides, launch.strides + program.strides.size()),
        scalars_(launch.scalars, launch.scalars + program.scalar_count),
        bins_(launch.bins) {
    for (std::size_t slot = 0; slot < program.slots.size(); ++slot) {
      buffers_.push_back(on_chip(launch.buffers[slot]));
    }
  }

  [[nodiscard]] oa_launch get() const {
    return {.struct_size = sizeof(oa_launch),
            .buffers = buffers_.data(),
            .extents = extents_.data(),
            .offsets = offsets_.data(),
            .strides = strides_.data(),
            .scalars = scalars_.data(),
            .bins = bins_};
  }

 private:
  std::vector<oa_buffer*> buffers_;
  std::vector<std::int64_t> extents_;
  std::vector<std::int64_t> offsets_;
  std::vector<std::int64_t> strides_;
  std::vector<oa_scalar> scalars_;
  std::int64_t bins_;
};

/// A built-in operation, a fused chain of them, or a pattern kernel.
class Kernel final : public sdk::Kernel {
 public:
  Kernel(sdk::Program program, sdk::Device& chip, Queue& queue)
      : program_(std::move(program)), code_(chip.compile(program_)), queue_(queue) {}

  void launch(const oa_launch& launch) override {
    Arguments arguments(program_, launch);
    if (program_.has_calls()) {
      // The chip compiles a user's code as it launches it, and the caller must see the errors.
      queue_.finish();
      return code_->launch(arguments.get());
    }
    queue_.push(
        [code = code_, arguments = std::move(arguments)] { code->launch(arguments.get()); });
  }

 private:
  sdk::Program program_;
  std::shared_ptr<sdk::Kernel> code_;  // the core may release a kernel that is still in the queue
  Queue& queue_;
};

class GridKernel final : public sdk::GridKernel {
 public:
  GridKernel(const oa_source& source, sdk::Device& chip, Queue& queue)
      : parameter_count_(source.parameter_count),
        code_(chip.compile_source(source)),
        queue_(queue) {}

  void launch(const oa_grid& grid) override {
    std::vector<oa_argument> arguments(grid.arguments, grid.arguments + parameter_count_);
    for (oa_argument& argument : arguments) argument.buffer = on_chip(argument.buffer);
    oa_grid translated = grid;
    translated.arguments = arguments.data();
    // The chip checks its limits as it launches, and the caller must see a refusal.
    queue_.finish();
    code_->launch(translated);
  }

 private:
  std::uint32_t parameter_count_;
  std::unique_ptr<sdk::GridKernel> code_;
  Queue& queue_;
};

class Event final : public sdk::Event {
 public:
  explicit Event(Mark mark) : mark_(std::move(mark)) {}

  double seconds_since(sdk::Event& start) override {
    const Clock::duration time = mark_.get() - static_cast<Event&>(start).mark_.get();
    return std::chrono::duration<double>(time).count();
  }

  bool is_done() override { return mark_.wait_for(Clock::duration()) == std::future_status::ready; }

 private:
  Mark mark_;
};

class Device final : public sdk::Device {
 public:
  explicit Device(std::unique_ptr<sdk::Device> chip) : chip_(std::move(chip)) {}

  oa_buffer* allocate(std::uint64_t bytes) override {
    auto handle = std::make_unique<Handle>(chip_->allocate(bytes));
    return reinterpret_cast<oa_buffer*>(handle.release());
  }

  void deallocate(oa_buffer* buffer, std::uint64_t bytes) noexcept override {
    const std::unique_ptr<Handle> handle(reinterpret_cast<Handle*>(buffer));
    if (!queue_.is_usable()) return;
    // Work in the queue may still use the memory, so freeing it is a command too.
    queue_.push([this, memory = handle->on_chip, bytes] { chip_->deallocate(memory, bytes); });
  }

  void upload(oa_buffer* target, std::uint64_t offset, const void* source,
              std::uint64_t bytes) override {
    // The caller may change the source as soon as this returns.
    std::string staged(static_cast<const char*>(source), bytes);
    const Mark end =
        queue_.push([this, memory = on_chip(target), offset, staged = std::move(staged)] {
          chip_->upload(memory, offset, staged.data(), staged.size());
        });
    if (bytes > max_queued_upload) end.get();
  }

  void download(void* target, oa_buffer* source, std::uint64_t offset,
                std::uint64_t bytes) override {
    queue_.push([&] { chip_->download(target, on_chip(source), offset, bytes); }).get();
  }

  std::unique_ptr<sdk::Kernel> compile(sdk::Program program) override {
    return std::make_unique<Kernel>(std::move(program), *chip_, queue_);
  }

  std::unique_ptr<sdk::GridKernel> compile_source(const oa_source& source) override {
    return std::make_unique<GridKernel>(source, *chip_, queue_);
  }

  std::unique_ptr<sdk::Event> record_event() override {
    return std::make_unique<Event>(queue_.mark());
  }

  void synchronize() override { queue_.finish(); }

 private:
  /// Bounds the host memory that a full queue holds.
  static constexpr std::uint64_t max_queued_upload = 1 << 20;

  std::unique_ptr<sdk::Device> chip_;
  Queue queue_;
};

class Backend final : public sdk::Backend {
 public:
  [[nodiscard]] int device_count() const override { return 1; }

  void describe(int index, oa_device_info& info) const override {
    chip_.describe(index, info);  // the types, limits and dialect are the chip's
    info.kind = OA_DEVICE_OTHER;
    info.flags &= ~OA_DEVICE_HOST;
    omniarray::abi::copy_text(info.name, "Sidecar");
  }

  std::unique_ptr<sdk::Device> open(int index, oa_pool* /*pool*/) override {
    // The pool deals in handles, so the chip gets none, and finds its own scratch memory.
    return std::make_unique<Device>(chip_.open(index, nullptr));
  }

 private:
  sdk::host::HostBackend chip_{{.priority = priority}};
};

}  // namespace
}  // namespace sidecar

OA_PLUGIN(sidecar::Backend, .name = "sidecar", .max_priority = sidecar::priority,
          .has_events = true)
