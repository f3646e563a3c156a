// Work that a thread of the library does in order.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>

namespace omniarray::detail {

/// Its thread starts with the first job. The process finishes the jobs before it exits, and the
/// child of a fork starts with none. It must never be destroyed.
class WorkQueue {
 public:
  /// The job must not throw.
  void push(std::function<void()> job);
  /// Waits until no more than `left` of the jobs so far are unfinished. On the queue's own thread
  /// it returns at once.
  void drain(std::uint64_t left = 0);

  /// The queue whose thread this is, or null.
  static const WorkQueue* current();

 private:
  [[noreturn]] void serve();

  // Changed under Lock::queues.
  std::deque<std::function<void()>>* jobs_ = nullptr;
  std::atomic<std::uint64_t> pushed_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
  int generation_ = 0;  // of the process in which the thread runs
};

/// Where the callbacks of all events run.
WorkQueue& callback_queue();

}  // namespace omniarray::detail
