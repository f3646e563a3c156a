// Timing work that may still be in a device's queue.
#pragma once

#include "runtime/device_state.hpp"

namespace omniarray::detail {

/// Seconds on a steady clock, from its first use.
double now();

/// Says that this thread has just spent so long in a compiler. Its stopwatches leave that out.
void note_compiling(double seconds);

class Stopwatch {
 public:
  /// Starts on the host's clock.
  Stopwatch();
  /// Starts at the end of the device's queue.
  explicit Stopwatch(DeviceState& device);

  /// Call it on the thread that started. It waits for a device that has no events.
  void stop();

  /// These are for after `stop`, on any thread.
  [[nodiscard]] bool is_done() const;
  /// Waits for the work.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] double start() const { return start_; }

 private:
  DeviceState* device_ = nullptr;
  double compiled_before_;
  double start_;
  double seconds_ = 0;
  DeviceState::Event first_;
  DeviceState::Event last_;
};

}  // namespace omniarray::detail
