// The time of each phase of a computation.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <omniarray/profile.hpp>
#include <optional>
#include <string>

namespace apps {

enum class Phase : std::uint8_t { device, compile, arrays, execution, read_back, release, count };

/// One way to solve a problem.
struct Timing {
  double& operator[](Phase phase) { return seconds[static_cast<std::size_t>(phase)]; }

  std::string name;
  std::array<double, static_cast<std::size_t>(Phase::count)> seconds{};
  std::uint64_t copied_bytes = 0;  ///< to the device and back
  std::optional<bool> is_right;    ///< none for the reference
};

/// Opens the default device at the first call, and gives the time that this took.
double device_setup_seconds();

/// Starts as it is made. The library compiles and copies when it must, so that work is found in a
/// profile, and counted under its own phase wherever it happens.
class Stopwatch {
 public:
  /// For a method on the default device, which is charged for setting that up.
  explicit Stopwatch(std::string method);
  /// For the plain loop.
  Stopwatch();

  /// Ends a phase, and starts the next.
  void end(Phase phase);
  /// Between two phases, runs a check that is not timed.
  void verify(const std::function<bool()>& is_right);
  /// Ends the release, once the method's arrays and kernels are gone.
  Timing finish();

 private:
  using Clock = std::chrono::steady_clock;

  void restart();

  Timing timing_;
  std::optional<omniarray::Profile> profile_;  ///< none for the plain loop
  Clock::time_point start_ = Clock::now();
};

}  // namespace apps
