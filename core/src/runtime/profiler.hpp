// Collects kernels, compiles, transfers and memory use for whoever is recording.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/stopwatch.hpp"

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
/// This thread has been compiling since `start`, a value of now().
void note_compile(std::string_view name, double start);
/// Tells kernels of one name apart.
std::uint64_t next_kernel_number();

/// Times one piece of work. It does nothing if no one is recording, or if it is not finished.
class Span {
 public:
  Span();
  /// Takes the time in the device's queue.
  explicit Span(DeviceState& device);

  void finish_kernel(std::string_view name, std::uint64_t number, const DeviceState& device,
                     std::uint64_t bytes);
  void finish_transfer(std::string_view name, const DeviceState& device, std::uint64_t bytes) const;

 private:
  std::optional<Stopwatch> stopwatch_;
};

}  // namespace omniarray::detail::profiler
