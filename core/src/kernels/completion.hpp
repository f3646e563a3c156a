// What an Event points to.
#pragma once

#include <omniarray/event.hpp>
#include <vector>

#include "runtime/stopwatch.hpp"

namespace omniarray::detail {

/// How a launch left the host. Its kernel may still be in the device's queue.
struct Ending {
  Outcome outcome;
  std::optional<Stopwatch> stopwatch;
  /// The device to wait for, where there is no stopwatch to do that.
  DeviceState* device = nullptr;
  /// Gives the outcome's value, if that is still on the device.
  std::function<Scalar()> read_value;
};

class Completion : public std::enable_shared_from_this<Completion> {
 public:
  /// One that `queue`'s thread will finish.
  explicit Completion(const WorkQueue& queue);
  explicit Completion(Ending ending) : ending_(std::move(ending)) {}

  void finish(Ending ending);

  bool is_done();
  /// Waits for the device too.
  Outcome outcome();
  /// Likewise, but it leaves a value on the device, and throws the error.
  void wait();
  double seconds();
  std::shared_ptr<Completion> then(std::function<void(const Outcome&)> callback);

 private:
  const Ending& ending();

  // Guarded by Lock::events. The ending does not change once it is set.
  std::optional<Ending> ending_;
  std::vector<std::function<void()>> callbacks_;
  std::shared_ptr<DeviceState::Event> late_mark_;  // stands in for a stopwatch in `is_done`
  const WorkQueue* queue_ = nullptr;
  int generation_ = 0;
};

}  // namespace omniarray::detail
