// Collects kernels, compiles, transfers and memory use for whoever is recording.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/device_state.hpp"

namespace omniarray::detail::profiler {

/// Whether anything is recording.
bool active();

/// Applies OMNIARRAY_PROFILE, once, unless set_profile came first.
void start_from_environment();
/// See set_profile.
void report_at_exit(const std::string& destination);
/// Moves the report at exit ahead of the exit handlers of the driver that has just started.
void note_open_device();

void note_memory(std::int64_t change);

/// Times one piece of work. It does nothing if no one is recording, or if it is not finished.
class Span {
 public:
  Span();
  /// Takes the time in the device's queue.
  explicit Span(DeviceState& device);

  void finish_kernel(std::string_view name, std::uint64_t number, DeviceState& device,
                     std::uint64_t bytes);
  void finish_transfer(std::string_view name, const DeviceState& device, std::uint64_t bytes) const;
  void finish_compile(std::string_view name) const;

 private:
  double start_ = -1;  // seconds; negative if no one is recording
  double compile_seconds_before_ = 0;
  DeviceState::Event mark_;
};

}  // namespace omniarray::detail::profiler
