// The host backend on oneTBB. It makes no arena, so it runs in the caller's, within that one's
// limit.
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <omniarray/sdk/host/backend.hpp>

namespace {

/// Below `serial`: it is for applications that use TBB and ask for it.
constexpr int priority = 5;

struct TbbThreads final : omniarray::sdk::host::Threads {
  [[nodiscard]] int count() const override { return tbb::this_task_arena::max_concurrency(); }

  void run(std::int64_t items, const omniarray::sdk::host::Range& range) override {
    // While it waits, this thread must not take up one of the application's tasks, which could wait
    // for the very result that it is computing. Nor may the application's cancellation cut it
    // short.
    tbb::this_task_arena::isolate([&] {
      tbb::task_group_context context(tbb::task_group_context::isolated);
      tbb::parallel_for(
          tbb::blocked_range<std::int64_t>(0, items),
          [&](const tbb::blocked_range<std::int64_t>& piece) { range(piece.begin(), piece.end()); },
          context);
    });
  }
};

struct TbbBackend : omniarray::sdk::host::HostBackend {
  TbbBackend()
      : HostBackend({.priority = priority,
                     .may_compile = true,
                     .threads = std::make_unique<TbbThreads>()}) {}
};

}  // namespace

OA_PLUGIN(TbbBackend, .name = "tbb", .max_priority = priority)
