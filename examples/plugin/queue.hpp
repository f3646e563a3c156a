// What a driver calls a stream: commands that run in order, behind the caller's back.
#pragma once

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <omniarray/sdk/backend.hpp>
#include <thread>
#include <utility>

namespace sidecar {

using Clock = std::chrono::steady_clock;

/// When a command ended, or the error that the queue had by then.
using Mark = std::shared_future<Clock::time_point>;

/// Like the device that holds it, it is never destroyed.
class Queue {
 public:
  Queue() { std::thread(&Queue::serve, this).detach(); }

  /// Waits only if the queue is full. Once a command has thrown, no later one runs.
  Mark push(std::function<void()> work) {
    if (!is_usable()) {
      throw omniarray::sdk::Failure(OA_UNAVAILABLE, "the device does not survive a fork",
                                    "fork before the first use of the device");
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return commands_.size() < max_length; });
    commands_.push_back({std::move(work), {}});
    changed_.notify_all();
    return commands_.back().end.get_future();
  }

  Mark mark() {
    return push([] {});
  }

  /// Waits for all that is in the queue now.
  void finish() { mark().get(); }

  /// False in the child of a fork, which has no thread to serve it.
  [[nodiscard]] bool is_usable() const { return getpid() == owner_; }

 private:
  static constexpr std::size_t max_length = 256;

  struct Command {
    std::function<void()> work;
    std::promise<Clock::time_point> end;
  };

  Command pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !commands_.empty(); });
    Command command = std::move(commands_.front());
    commands_.pop_front();
    changed_.notify_all();
    return command;
  }

  void serve() {
    for (std::exception_ptr error;;) {
      Command command = pop();
      try {
        if (error) std::rethrow_exception(error);
        command.work();
        command.end.set_value(Clock::now());
      } catch (...) {
        error = std::current_exception();
        command.end.set_exception(error);
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Command> commands_;
  pid_t owner_ = getpid();
};

}  // namespace sidecar
