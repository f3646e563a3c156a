#include "signals.hpp"

#include <atomic>
#include <stdexcept>

namespace kmeans {
namespace {

std::atomic<int> received = 0;

}  // namespace

DeferredSignals::DeferredSignals() {
  struct sigaction noting {};
  noting.sa_handler = [](int signal) { received = signal; };
  noting.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    sigaction(signals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(signals[i], &noting, nullptr);
  }
}

DeferredSignals::~DeferredSignals() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &previous_[i], nullptr);
  if (const int signal = received.exchange(0)) std::raise(signal);
}

void DeferredSignals::check() {
  if (received != 0) throw std::runtime_error("interrupted");
}

}  // namespace kmeans
