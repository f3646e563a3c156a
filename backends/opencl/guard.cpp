#include "guard.hpp"

#include <array>
#include <csignal>
#include <mutex>
#include <omniarray/sdk/gpu/process.hpp>

namespace omniarray::opencl {
namespace {

constexpr int standard_signals = 32;

// Guards that overlap share one record, since a later one might take the driver's handlers for the
// application's.
std::mutex mutex;
int guards = 0;
std::array<struct sigaction, standard_signals> handlers;

}  // namespace

DriverGuard::DriverGuard() {
  sdk::gpu::refuse_if_forked("opencl");
  const std::lock_guard lock(mutex);
  if (guards++ > 0) return;
  for (int signal = 1; signal < standard_signals; ++signal) {
    sigaction(signal, nullptr, &handlers[signal]);
  }
}

DriverGuard::~DriverGuard() {
  const std::lock_guard lock(mutex);
  --guards;
  for (int signal = 1; signal < standard_signals; ++signal) {
    struct sigaction now {};
    if (sigaction(signal, nullptr, &now) == 0 && now.sa_handler != handlers[signal].sa_handler) {
      sigaction(signal, &handlers[signal], nullptr);
    }
  }
}

}  // namespace omniarray::opencl
