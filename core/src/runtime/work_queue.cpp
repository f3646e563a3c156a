#include "runtime/work_queue.hpp"

#include <cxxabi.h>

#include <thread>

#include "runtime/lifetime.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

thread_local const WorkQueue* own_queue = nullptr;

}  // namespace

void WorkQueue::push(std::function<void()> job) {
  const std::scoped_lock lock(mutex(Lock::queues));
  if (generation_ != fork_generation()) {
    // A parent's jobs are left as they are: their destructors would act for threads that are gone.
    jobs_ = new std::deque<std::function<void()>>;
    finished_ = pushed_.load();
    std::thread([this] { serve(); }).detach();
    generation_ = fork_generation();
    // Registered now, this runs before the exit handlers of the drivers that the jobs use.
    const auto finish = [](void* queue) {
      static_cast<WorkQueue*>(queue)->drain();
      callback_queue().drain();
    };
    __cxxabiv1::__cxa_atexit(finish, this, nullptr);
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
