#include <algorithm>
#include <omniarray/sdk/host/driver.hpp>
#include <omniarray/sdk/host/kernel.hpp>
#include <omniarray/sdk/host/once.hpp>
#include <utility>

namespace omniarray::sdk::host {
namespace {

/// A variant is compiled once it has had this much work, which takes the interpreter some 10 ms.
constexpr double work_to_compile = 1 << 26;
/// Beyond this many instructions, compiling takes time that grows with their square.
constexpr double quick_size = 32;
/// What interpreting costs per launch, however small, in the same unit.
constexpr double launch_work = 2000;

/// A program with one choice of lanes.
class Variant {
 public:
  Variant(const Program& program, const Lanes& lanes) : schedule(program, lanes, current_isa()) {}
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;
  ~Variant() { delete compiled_.load(); }

  const CompiledKernel* compiled() {
    return &made_once(compiled_, [&] { return compile_schedule(schedule); });
  }

  /// The compiled code for a launch of this much work, or null to interpret it.
  const CompiledKernel* tier(double work) {
    const std::string mode = setting("JIT");
    if (mode == "never") return nullptr;
    const bool is_forced = mode == "always";
    if (!is_forced && !mode.empty() && mode != "auto") {
      throw Failure(OA_FAILED, "OMNIARRAY_JIT is '" + mode + "'",
                    "set it to auto, always or never");
    }
    if (is_forced || compiled_ != nullptr) return compiled();
    // One thread compiles, once; the others go on interpreting, and so do all if it fails.
    const double so_far = work_ += work + launch_work;
    const double length = std::max(schedule.program.size() / quick_size, 1.0);
    if (so_far < work_to_compile * length * length || was_tried_.exchange(true)) return nullptr;
    try {
      return compiled();
    } catch (const Failure&) {
      return nullptr;
    }
  }

  const Schedule schedule;
  Variant* next = nullptr;

 private:
  std::atomic<const CompiledKernel*> compiled_ = nullptr;
  std::atomic<double> work_ = 0;
  std::atomic<bool> was_tried_ = false;
};

class HostKernel final : public Kernel {
 public:
  HostKernel(Program program, bool may_compile, const Workers& workers, oa_pool* pool)
      : program_(std::move(program)), may_compile_(may_compile), workers_(workers), pool_(pool) {}
  HostKernel(const HostKernel&) = delete;
  HostKernel& operator=(const HostKernel&) = delete;
  ~HostKernel() override {
    for (Variant* variant = variants_; variant != nullptr;)
      delete std::exchange(variant, variant->next);
  }

  void launch(const oa_launch& launch) override {
    const abi::DefaultFloatMode mode;  // the schedule is worked out in floating point too
    Variant& variant = variant_for(choose_lanes(program_, launch));
    const Tiling tiling(variant.schedule, launch);
    // The interpreter cannot run a user's functions.
    const CompiledKernel* compiled = program_.has_calls() ? variant.compiled()
                                     : may_compile_       ? variant.tier(tiling.work())
                                                          : nullptr;
    run({variant.schedule, tiling, launch, compiled, workers_, pool_});
  }

 private:
  /// The list only grows, at its head, so it needs no lock. Racing threads may add equal variants.
  Variant& variant_for(const Lanes& lanes) {
    for (Variant* variant = variants_; variant != nullptr; variant = variant->next) {
      if (variant->schedule.lanes == lanes) return *variant;
    }
    auto* fresh = new Variant(program_, lanes);
    while (!variants_.compare_exchange_weak(fresh->next, fresh)) {
    }
    return *fresh;
  }

  Program program_;
  bool may_compile_;
  const Workers& workers_;
  oa_pool* pool_;
  std::atomic<Variant*> variants_ = nullptr;
};

}  // namespace

std::unique_ptr<Kernel> make_kernel(Program program, bool may_compile, const Workers& workers,
                                    oa_pool* pool) {
  return std::make_unique<HostKernel>(std::move(program), may_compile, workers, pool);
}

}  // namespace omniarray::sdk::host
