#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <omniarray/sdk/host/grid/boxes.hpp>
#include <omniarray/sdk/host/grid/kernel.hpp>
#include <omniarray/sdk/host/grid/stacks.hpp>
#include <omniarray/sdk/host/once.hpp>
#include <utility>

namespace omniarray::sdk::host {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::uint64_t max_local_bytes = 16 << 20;
constexpr std::uint64_t max_private_bytes = 64 << 20;
/// That of a double16.
constexpr std::size_t argument_alignment = 128;
/// Less work than this is not worth waking other threads for.
constexpr std::chrono::microseconds short_time{20};
/// A trial of all threads is long beside the time that they take to wake.
constexpr std::chrono::microseconds trial_time{200};
/// Per thread. With fewer, the others would wait too long while one thread is tried.
constexpr long min_boxes_for_trial = 16;
/// Bounds the numbers that a parallel loop multiplies.
constexpr long max_pieces = 1 << 20;

std::size_t padded(std::size_t bytes) {
  return (bytes + argument_alignment - 1) / argument_alignment * argument_alignment;
}

/// One thread's copy of the arguments, with its own local memory.
class ArgumentBlock {
 public:
  ArgumentBlock(const GridSource& source, const oa_grid& grid)
      : values_(source.parameters.size()), pointers_(values_.size()) {
    const auto bytes = [&](std::size_t n) -> std::size_t {
      const oa_parameter& parameter = source.parameters[n];
      if (parameter.kind == OA_PARAMETER_BUFFER) return 0;
      return padded(parameter.kind == OA_PARAMETER_VALUE ? parameter.bytes
                                                         : grid.arguments[n].bytes);
    };
    std::size_t room = argument_alignment;
    for (std::size_t n = 0; n < values_.size(); ++n) room += bytes(n);
    memory_ = std::make_unique_for_overwrite<char[]>(room);
    void* start = memory_.get();
    char* next = static_cast<char*>(std::align(argument_alignment, 1, start, room));
    for (std::size_t n = 0; n < values_.size(); next += bytes(n++)) {
      const oa_argument& argument = grid.arguments[n];
      values_[n] = &pointers_[n];
      if (source.parameters[n].kind == OA_PARAMETER_VALUE) {
        values_[n] = std::memcpy(next, argument.value, source.parameters[n].bytes);
      } else if (source.parameters[n].kind == OA_PARAMETER_LOCAL) {
        pointers_[n] = next;
      } else if (argument.buffer != nullptr) {
        pointers_[n] = reinterpret_cast<char*>(argument.buffer) + argument.offset;
      }
    }
  }

  [[nodiscard]] const void* const* values() const { return values_.data(); }

 private:
  std::vector<const void*> values_;
  std::vector<char*> pointers_;
  std::unique_ptr<char[]> memory_;
};

/// What one thread needs to run boxes.
class BoxRunner {
 public:
  BoxRunner(const GridSource& source, const GridCode& code, const oa_grid& grid,
            const oa_grid_task& task)
      : code_(code),
        arguments_(source, grid),
        stacks_(borrow_stacks(source.uses_barriers() ? task.box[0] * task.box[1] * task.box[2] : 1,
                              code.frame_bytes())),
        task_(task) {
    task_.arguments = arguments_.values();
    task_.stacks = stacks_->tops();
    task_.stack_bytes = stacks_->bytes();
  }

  void run(long first, long count) {
    task_.first = first;
    task_.count = count;
    code_.run(task_);
  }

 private:
  const GridCode& code_;
  ArgumentBlock arguments_;
  std::unique_ptr<Stacks, ReturnToPool> stacks_;
  oa_grid_task task_;
};

/// One launch, whose boxes are run from the first on, in stretches.
class Launch {
 public:
  Launch(const GridSource& source, const GridCode& code, const oa_grid& grid,
         const oa_grid_task& task, const Workers& workers)
      : source_(source), code_(code), grid_(grid), task_(task), workers_(workers) {}

  [[nodiscard]] long left() const { return task_.count - done_; }

  /// Runs up to `count` boxes on all threads, and returns the time for each.
  Seconds run_together(long count) {
    count = std::min(count, left());
    const Clock::time_point start = Clock::now();
    const long each = (count - 1) / max_pieces + 1;
    workers_.run((count - 1) / each + 1, [&](long begin, long end) {
      BoxRunner(source_, code_, grid_, task_)
          .run(done_ + begin * each, std::min(end * each, count) - begin * each);
    });
    done_ += count;
    return Seconds(Clock::now() - start) / count;
  }

  /// Runs boxes on this thread until they have taken `total`, or one takes longer than `each`.
  /// Returns the time for each of the last.
  Seconds run_alone(Seconds total, Seconds each = Seconds::max()) {
    const abi::DefaultFloatMode mode;
    BoxRunner runner(source_, code_, grid_, task_);
    const Clock::time_point start = Clock::now();
    Clock::time_point now = start;
    for (long count = 1;;) {
      runner.run(done_, count);
      done_ += count;
      const Clock::time_point before = std::exchange(now, Clock::now());
      const Seconds latest = Seconds(now - before) / count;
      if (left() == 0 || now - start >= total || latest > each) return latest;
      count = std::min(now - before < short_time ? 4 * count : count, left());
    }
  }

  /// Threads that keep taking one cache line from each other are slower than one thread. This tries
  /// both ways, and goes on alone for as long as that is quicker.
  void run_while_contended() {
    const Seconds alone = run_alone(short_time);
    if (left() == 0) return;
    const auto trial = static_cast<long>(trial_time / std::max(alone, Seconds(1e-9)));
    const Seconds together = run_together(std::max(trial, 2L * workers_.count()));
    if (left() != 0 && together > alone) run_alone(Seconds::max(), together);
  }

 private:
  const GridSource& source_;
  const GridCode& code_;
  const oa_grid& grid_;
  const oa_grid_task& task_;
  const Workers& workers_;
  long done_ = 0;
};

class HostGridKernel final : public GridKernel {
 public:
  HostGridKernel(const oa_source& source, const Workers& workers)
      : source_(source), code_(source_, false), workers_(workers) {}
  HostGridKernel(const HostGridKernel&) = delete;
  HostGridKernel& operator=(const HostGridKernel&) = delete;
  ~HostGridKernel() override { delete wide_code_.load(); }

  void launch(const oa_grid& grid) override {
    const oa_grid_task task = cut_grid(source_, grid, workers_.count());
    const GridCode& code = is_wide(source_, grid)
                               ? made_once(wide_code_, [&] { return GridCode(source_, true); })
                               : code_;
    check_memory(code, grid);

    const Clock::time_point start = Clock::now();
    Launch boxes(source_, code, grid, task, workers_);
    const int threads = workers_.count();
    if (threads > 1 && (source_.flags & OA_SOURCE_USES_ATOMICS) != 0 &&
        task.count >= min_boxes_for_trial * threads) {
      boxes.run_while_contended();
    } else if (threads > 1 && was_short_) {
      boxes.run_alone(short_time / 2);
    }
    if (boxes.left() != 0) boxes.run_together(boxes.left());
    was_short_ = Clock::now() - start < short_time;
    if ((source_.flags & OA_SOURCE_PRINTS) != 0) std::fflush(stdout);
  }

 private:
  void check_memory(const GridCode& code, const oa_grid& grid) const {
    std::uint64_t local = code.local_bytes();
    for (std::size_t n = 0; n < source_.parameters.size(); ++n) {
      if (source_.parameters[n].kind != OA_PARAMETER_LOCAL) continue;
      local += std::min(grid.arguments[n].bytes, UINT64_MAX - local);
    }
    const auto check = [](const char* kind, std::uint64_t bytes, std::uint64_t limit) {
      if (bytes <= limit) return;
      throw Failure(OA_OVER_LIMIT,
                    fmt::format("{} bytes of {} memory are over this device's limit of {}", bytes,
                                kind, limit),
                    "keep large arrays in global memory");
    };
    check("local", local, max_local_bytes);
    check("private", code.frame_bytes(), max_private_bytes);
  }

  GridSource source_;
  GridCode code_;
  std::atomic<const GridCode*> wide_code_ = nullptr;
  const Workers& workers_;
  /// Nothing tells what a work-item costs, so the last launch is the guess.
  std::atomic<bool> was_short_ = false;
};

}  // namespace

std::unique_ptr<GridKernel> make_grid_kernel(const oa_source& source, const Workers& workers) {
  return std::make_unique<HostGridKernel>(source, workers);
}

}  // namespace omniarray::sdk::host
