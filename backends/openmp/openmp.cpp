// The host backend on OpenMP's threads.
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <omniarray/sdk/host/backend.hpp>
#include <thread>

namespace {

using omniarray::sdk::host::Range;

constexpr int priority = 50;
/// Enough pieces for each thread that a slow core delays the others little.
constexpr std::int64_t pieces_per_thread = 16;

void run_team(int threads, std::int64_t items, const Range& range) {
  const std::int64_t pieces = std::min(items, threads * pieces_per_thread);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::int64_t piece = 0; piece < pieces; ++piece) {
    range(items * piece / pieces, items * (piece + 1) / pieces);
  }
}

/// OpenMP keeps a team for every thread that has ever led one. So only the main thread and one
/// deputy do. Any other caller hands its work to the deputy or, if that is busy, does it alone.
class OpenMpThreads final : public omniarray::sdk::host::Threads {
 public:
  [[nodiscard]] int count() const override { return count_; }

  void run(std::int64_t items, const Range& range) override {
    if (count_ == 1 || omp_in_parallel() != 0) return range(0, items);
    if (gettid() == getpid()) return run_team(count_, items, range);
    const std::unique_lock turn(deputy_turn_, std::try_to_lock);
    if (!turn) return range(0, items);
    if (!deputy_.joinable()) deputy_ = std::thread([this] { serve(); });
    std::unique_lock lock(handover_);
    items_ = items;
    range_ = &range;
    changed_.notify_one();
    changed_.wait(lock, [this] { return range_ == nullptr; });
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(handover_);
    while (true) {
      changed_.wait(lock, [this] { return range_ != nullptr; });
      run_team(count_, items_, *range_);
      range_ = nullptr;
      changed_.notify_one();
    }
  }

  int count_ = omp_get_max_threads();
  std::mutex deputy_turn_;
  std::thread deputy_;  // never joined: a backend is never destroyed
  std::mutex handover_;
  std::condition_variable changed_;
  std::int64_t items_ = 0;
  const Range* range_ = nullptr;
};

struct OpenMpBackend : omniarray::sdk::host::HostBackend {
  OpenMpBackend()
      : HostBackend({.priority = priority,
                     .may_compile = true,
                     .threads = std::make_unique<OpenMpThreads>()}) {}
};

}  // namespace

OA_PLUGIN(OpenMpBackend, .name = "openmp", .max_priority = priority)
