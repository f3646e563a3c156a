// Putting off Ctrl-C while there are temporary files to remove.
#pragma once

#include <array>
#include <csignal>

namespace kmeans {

/// While this lives, a signal that would end the process is only noted. Its destructor raises it.
class DeferredSignals {
 public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;

  /// Throws if such a signal has come.
  static void check();

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
  std::array<struct sigaction, signals.size()> previous_{};
};

}  // namespace kmeans
