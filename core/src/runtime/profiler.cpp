#include "runtime/profiler.hpp"

#include <fmt/core.h>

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
  Stopwatch stopwatch;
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
std::atomic<std::uint64_t> kernels_made = 0;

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
    kernel.sample.seconds = kernel.stopwatch.seconds();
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

std::uint64_t next_kernel_number() { return ++kernels_made; }

void note_compile(std::string_view name, double start) {
  const double seconds = now() - start;
  note_compiling(seconds);
  if (active()) publish({Work::compile, std::string(name), 0, {}, start, seconds, 0});
}

Span::Span() {
  if (active()) stopwatch_.emplace();
}

Span::Span(DeviceState& device) {
  if (active()) stopwatch_.emplace(device);
}

void Span::finish_kernel(std::string_view name, std::uint64_t number, const DeviceState& device,
                         std::uint64_t bytes) {
  if (!stopwatch_) return;
  stopwatch_->stop();
  Unfinished kernel{
      {Work::kernel, std::string(name), number, device.info().id, stopwatch_->start(), 0, bytes},
      std::move(*stopwatch_)};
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
  if (!stopwatch_) return;
  const double start = stopwatch_->start();
  publish({Work::transfer, std::string(name), 0, device.info().id, start, now() - start, bytes});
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
