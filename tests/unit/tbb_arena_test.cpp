// The tbb backend works in the task arena of its caller.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>

#include <atomic>

#include "support/backends.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

class WorkerWatch : public tbb::task_scheduler_observer {
 public:
  explicit WorkerWatch(tbb::task_arena& arena) : task_scheduler_observer(arena) { observe(); }
  ~WorkerWatch() override { observe(false); }
  void on_scheduler_entry(bool is_worker) override { entries += is_worker ? 1 : 0; }

  std::atomic<int> entries = 0;
};

void compute() {
  constexpr std::int64_t size = 1 << 22;
  EXPECT_EQ(sum(arange(size, int64, Device("tbb")) * 2).item<std::int64_t>(), size * (size - 1));
}

TEST(Tbb, RunsInTheApplicationsArena) {
  const tbb::global_control workers(tbb::global_control::max_allowed_parallelism, 3);
  const std::ptrdiff_t threads_before = thread_count();
  tbb::task_arena(1).execute(compute);
  EXPECT_EQ(thread_count(), threads_before) << "an arena of one slot needs no worker";

  tbb::task_arena arena(3);
  WorkerWatch watch(arena);
  // A worker joins when the system schedules it, which may take more than one kernel.
  for (int round = 0; round < 2000 && watch.entries == 0; ++round) arena.execute(compute);
  EXPECT_GT(watch.entries, 0);
}

}  // namespace
}  // namespace omniarray::test
