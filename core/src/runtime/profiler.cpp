#include "runtime/profiler.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <omniarray/errors.hpp>

#include "runtime/lifetime.hpp"
#include "runtime/mutex.hpp"
#include "runtime/recording.hpp"
#include "runtime/settings.hpp"

namespace omniarray {
namespace detail::profiler {
namespace {

/// A kernel whose time the device has yet to give.
struct Unfinished {
  Sample sample;
  DeviceState* device;
  DeviceState::Event start;
  DeviceState::Event end;
};

constexpr std::size_t max_unfinished = 1024;

/// Guarded by Lock::profiler.
struct State {
  std::vector<Recording*> recordings;
  std::vector<Unfinished> unfinished;
  std::unique_ptr<Recording> at_exit;
  std::string destination;
  int generation = 0;  // of the process that chose the destination; 0 until one is chosen
};

std::atomic<int> recording_count = 0;
thread_local double compile_seconds = 0;

double now() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point origin = Clock::now();
  return std::chrono::duration<double>(Clock::now() - origin).count();
}

void publish(const Sample& sample) {
  const std::scoped_lock lock(mutex(Lock::profiler));
  for (Recording* recording : immortal<State>().recordings) recording->add(sample);
}

void finish_kernels() {
  std::vector<Unfinished> kernels;
  {
    const std::scoped_lock lock(mutex(Lock::profiler));
    kernels.swap(immortal<State>().unfinished);
  }
  for (Unfinished& kernel : kernels) {
    kernel.sample.seconds = kernel.device->elapsed(kernel.start, kernel.end);
    publish(kernel.sample);
  }
}

void attach(Recording& recording) {
  immortal<State>().recordings.push_back(&recording);
  ++recording_count;
}

void detach(Recording* recording) {
  recording_count -= static_cast<int>(std::erase(immortal<State>().recordings, recording));
}

void write_report() {
  auto& state = immortal<State>();
  try {
    finish_kernels();
  } catch (const Error& error) {
    fmt::print(stderr, "omniarray: the profile lacks some kernels: {}\n", error.what());
  }
  const std::scoped_lock lock(mutex(Lock::profiler));
  detach(state.at_exit.get());
  const std::unique_ptr<Recording> recording = std::move(state.at_exit);
  if (!recording || state.generation != fork_generation()) return;
  if (!recording->keeps_samples) {
    fmt::print(stderr, "{}", recording->report().table());
    return;
  }
  std::ofstream file(state.destination);
  recording->write_trace(file);
  if (!file.flush()) fmt::print(stderr, "omniarray: cannot write {}\n", state.destination);
}

void choose_destination(const std::string& destination) {
  const bool is_trace = destination.ends_with(".json");
  const bool is_off = destination.empty() || destination == "0";
  if (!is_trace && !is_off && destination != "1") {
    throw ValueError(fmt::format(
        "OMNIARRAY_PROFILE: '{}' is none of 0, 1 and a file name that ends in .json", destination));
  }
  auto& state = immortal<State>();
  state.generation = fork_generation();
  state.destination = is_trace ? std::filesystem::absolute(destination).string() : destination;
  detach(state.at_exit.get());
  state.at_exit.reset();
  if (is_off) return;
  state.at_exit = std::make_unique<Recording>(Recording{.keeps_samples = is_trace});
  attach(*state.at_exit);
  std::atexit(write_report);
}

}  // namespace

bool active() { return recording_count.load(std::memory_order_relaxed) != 0; }

void start_from_environment() {
  const std::scoped_lock lock(mutex(Lock::profiler));
  if (immortal<State>().generation == 0) choose_destination(setting("PROFILE"));
}

void report_at_exit(const std::string& destination) {
  const std::scoped_lock lock(mutex(Lock::profiler));
  choose_destination(destination);
}

void note_open_device() {
  const std::scoped_lock lock(mutex(Lock::profiler));
  if (immortal<State>().at_exit) std::atexit(write_report);
}

void note_memory(std::int64_t change) {
  const std::scoped_lock lock(mutex(Lock::profiler));
  for (Recording* recording : immortal<State>().recordings) {
    recording->memory += change;
    recording->peak_memory = std::max(recording->peak_memory, recording->memory);
  }
}

Span::Span() {
  if (!active()) return;
  start_ = now();
  compile_seconds_before_ = compile_seconds;
}

Span::Span(DeviceState& device) : Span() {
  if (start_ >= 0) mark_ = device.record_event();
}

void Span::finish_kernel(std::string_view name, std::uint64_t number, DeviceState& device,
                         std::uint64_t bytes) {
  if (start_ < 0) return;
  Sample sample{Work::kernel, std::string(name), number, device.info().id, start_, 0, bytes};
  // A plugin may compile inside a launch. The marks would span that, so the host's clock is used.
  const double compiling = compile_seconds - compile_seconds_before_;
  if (!mark_ || compiling > 0) {
    device.synchronize();
    sample.start += compiling;
    sample.seconds = now() - sample.start;
    publish(sample);
    return;
  }
  Unfinished kernel{std::move(sample), &device, std::move(mark_), device.record_event()};
  {
    const std::scoped_lock lock(mutex(Lock::profiler));
    auto& unfinished = immortal<State>().unfinished;
    unfinished.push_back(std::move(kernel));
    if (unfinished.size() < max_unfinished) return;
  }
  finish_kernels();
}

void Span::finish_transfer(std::string_view name, const DeviceState& device,
                           std::uint64_t bytes) const {
  if (start_ < 0) return;
  publish({Work::transfer, std::string(name), 0, device.info().id, start_, now() - start_, bytes});
}

void Span::finish_compile(std::string_view name) const {
  if (start_ < 0) return;
  const double seconds = now() - start_;
  compile_seconds += seconds;
  publish({Work::compile, std::string(name), 0, {}, start_, seconds, 0});
}

}  // namespace detail::profiler

Profile::Profile() : recording_(std::make_unique<detail::Recording>()) {
  detail::profiler::finish_kernels();  // earlier work is not this profile's
  const std::scoped_lock lock(detail::mutex(detail::Lock::profiler));
  detail::profiler::attach(*recording_);
}

Profile::~Profile() {
  const std::scoped_lock lock(detail::mutex(detail::Lock::profiler));
  detail::profiler::detach(recording_.get());
}

ProfileReport Profile::report() const {
  detail::profiler::finish_kernels();
  const std::scoped_lock lock(detail::mutex(detail::Lock::profiler));
  return recording_->report();
}

}  // namespace omniarray
