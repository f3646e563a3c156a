#include "runtime/stopwatch.hpp"

#include <chrono>

namespace omniarray::detail {
namespace {

thread_local double compile_seconds = 0;

}  // namespace

double now() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point origin = Clock::now();
  return std::chrono::duration<double>(Clock::now() - origin).count();
}

void note_compiling(double seconds) { compile_seconds += seconds; }

Stopwatch::Stopwatch() : compiled_before_(compile_seconds), start_(now()) {}

Stopwatch::Stopwatch(DeviceState& device)
    : device_(&device), compiled_before_(compile_seconds), first_(device.record_event()) {
  if (!first_) device.synchronize();
  start_ = now();
}

void Stopwatch::stop() {
  // A plugin may compile inside a launch. The marks would span that, so the host's clock is used.
  const double compiling = compile_seconds - compiled_before_;
  if (first_ && compiling == 0) {
    last_ = device_->record_event();
    return;
  }
  if (device_ != nullptr) device_->synchronize();
  start_ += compiling;
  seconds_ = now() - start_;
}

bool Stopwatch::is_done() const { return !last_ || device_->is_done(last_); }

double Stopwatch::seconds() const { return last_ ? device_->elapsed(first_, last_) : seconds_; }

}  // namespace omniarray::detail
