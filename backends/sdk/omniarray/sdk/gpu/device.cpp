#include <cstring>
#include <mutex>
#include <omniarray/sdk/gpu/device.hpp>
#include <omniarray/sdk/gpu/process.hpp>
#include <optional>

namespace omniarray::sdk::gpu {
namespace {

class ScheduledKernel final : public Kernel {
 public:
  ScheduledKernel(Device& device, oa_pool* pool, Analysis analysis)
      : device_(device), pool_(pool), analysis_(std::move(analysis)), arguments_(analysis_) {}

  void launch(const oa_launch& launch) override {
    refuse_if_forked();  // before any lock, which a thread of the parent may have held
    const Plan plan = plan_launch(analysis_, launch);
    Function& function = function_for(plan.variant);
    std::optional<Scratch> scratch;
    if (plan.scratch_bytes > 0) scratch.emplace(pool_, plan.scratch_bytes);
    std::vector<std::int64_t> block = arguments_.pack(launch, plan.variant.tile);
    for (const Layout& layout : std::span(plan.steps).first(plan.step_count)) {
      std::memcpy(block.data(), &layout, sizeof(layout));
      function.enqueue({.groups = layout.groups,
                        .buffers = {launch.buffers, analysis_.program.slots.size()},
                        .scratch = scratch ? scratch->buffer() : nullptr,
                        .block = block,
                        .local_bytes = plan.local_bytes});
    }
  }

 private:
  struct Built {
    Variant variant;
    std::unique_ptr<Function> function;
  };

  Function* find(const Variant& variant) {
    const auto found = std::ranges::find(built_, variant, &Built::variant);
    return found == built_.end() ? nullptr : found->function.get();
  }

  // No lock is held while compiling, so two threads may build one variant. The first is kept.
  Function& function_for(const Variant& variant) {
    {
      const std::lock_guard lock(mutex_);
      if (Function* known = find(variant)) return *known;
    }
    std::unique_ptr<Function> function =
        device_.build(generate(analysis_, arguments_, variant, device_.dialect()));
    const std::lock_guard lock(mutex_);
    if (Function* known = find(variant)) return *known;
    built_.push_back({variant, std::move(function)});
    return *built_.back().function;
  }

  Device& device_;
  oa_pool* pool_;
  Analysis analysis_;
  Arguments arguments_;
  std::mutex mutex_;
  std::vector<Built> built_;
};

}  // namespace

std::unique_ptr<Kernel> Device::compile(Program program) {
  return std::make_unique<ScheduledKernel>(*this, pool_, Analysis(std::move(program), tuning_));
}

void describe_programs(oa_device_info& info, std::uint64_t parameter_bytes, bool has_float64) {
  constexpr std::uint64_t most_parameter_bytes = 4096;
  info.dtypes = ((1U << OA_DTYPE_COUNT) - 1) & ~(has_float64 ? 0U : 1U << OA_FLOAT64);
  info.max_loop_depth = 4;
  info.max_argument_bytes =
      std::min(parameter_bytes, most_parameter_bytes) - Arguments::overhead_bytes;
}

}  // namespace omniarray::sdk::gpu
