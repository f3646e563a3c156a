#include "runtime/work_queue.hpp"

#include <unistd.h>

#include <cstdlib>
#include <thread>
#include <vector>

#include "runtime/lifetime.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

thread_local const WorkQueue* own_queue = nullptr;

/// Guarded by Lock::queues.
struct Started : std::vector<WorkQueue*> {};

/// Launches queue callbacks, so those come last.
void finish_all() {
  std::unique_lock lock(mutex(Lock::queues));
  const std::vector<WorkQueue*> queues = immortal<Started>();
  lock.unlock();
  if (own_queue != nullptr) return;  // the other queues may be waiting for this very job
  for (WorkQueue* queue : queues) queue->drain();
  callback_queue().drain();
}

/// A thread's own objects are destroyed before any exit handler runs. So jobs end while the
/// application's statics and those of the drivers, however late they were made, are still whole.
struct ExitWatch {
  ~ExitWatch() { finish_all(); }
};

[[maybe_unused]] const bool is_watching = [] {
  if (gettid() != getpid()) return false;
  thread_local const ExitWatch watch;
  return true;
}();

}  // namespace

void WorkQueue::push(std::function<void()> job) {
  const std::scoped_lock lock(mutex(Lock::queues));
  if (generation_ != fork_generation()) {
    // A parent's jobs are left as they are: their destructors would act for threads that are gone.
    jobs_ = new std::deque<std::function<void()>>;
    finished_ = pushed_.load();
    std::thread([this] { serve(); }).detach();
    generation_ = fork_generation();
    immortal<Started>().push_back(this);
    std::atexit(finish_all);  // for an exit from another thread than the main one
  }
  jobs_->push_back(std::move(job));
  ++pushed_;
  condition(Lock::queues).notify_all();
}

void WorkQueue::drain(std::uint64_t left) {
  const std::uint64_t so_far = pushed_;
  if (finished_ + left >= so_far || own_queue == this) return;
  std::unique_lock lock(mutex(Lock::queues));
  condition(Lock::queues).wait(lock, [&] {
    return finished_ + left >= so_far || generation_ != fork_generation();
  });
}

const WorkQueue* WorkQueue::current() { return own_queue; }

void WorkQueue::serve() {
  own_queue = this;
  std::unique_lock lock(mutex(Lock::queues));
  while (true) {
    condition(Lock::queues).wait(lock, [this] { return !jobs_->empty(); });
    std::function<void()> job = std::move(jobs_->front());
    jobs_->pop_front();
    lock.unlock();
    job();
    job = nullptr;  // what it holds is free before anyone hears that it has finished
    lock.lock();
    ++finished_;
    condition(Lock::queues).notify_all();
  }
}

WorkQueue& callback_queue() { return immortal<WorkQueue>(); }

}  // namespace omniarray::detail
