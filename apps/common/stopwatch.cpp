#include "common/stopwatch.hpp"

#include <algorithm>
#include <omniarray/device.hpp>

namespace apps {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

double device_setup_seconds() {
  static const double seconds = [] {
    const auto start = std::chrono::steady_clock::now();
    omniarray::default_device().synchronize();
    return seconds_since(start);
  }();
  return seconds;
}

Stopwatch::Stopwatch(std::string method) : timing_{.name = std::move(method)} {
  timing_[Phase::device] = device_setup_seconds();
  profile_.emplace();
  restart();
}

Stopwatch::Stopwatch() : timing_{.name = "plain loop"} {}

void Stopwatch::restart() {
  if (profile_) profile_.emplace();
  start_ = Clock::now();
}

void Stopwatch::end(Phase phase) {
  if (profile_) omniarray::synchronize();
  double left = seconds_since(start_);
  const auto charge = [&](Phase target, double seconds) {
    seconds = std::min(seconds, left);
    timing_[target] += seconds;
    left -= seconds;
  };
  const omniarray::ProfileReport report =
      profile_ ? profile_->report() : omniarray::ProfileReport{};
  for (const omniarray::ProfileRow& row : report.compiles) charge(Phase::compile, row.seconds);
  for (const omniarray::ProfileRow& row : report.transfers) {
    charge(row.name == "upload" ? Phase::arrays : Phase::read_back, row.seconds);
    timing_.copied_bytes += row.bytes;
  }
  charge(phase, left);
  restart();
}

void Stopwatch::verify(const std::function<bool()>& is_right) {
  timing_.is_right = is_right();
  restart();
}

Timing Stopwatch::finish() {
  if (profile_) omniarray::default_device().trim_memory();
  end(Phase::release);
  return timing_;
}

}  // namespace apps
