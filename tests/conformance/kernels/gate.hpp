// Holding back a device's launches, so that a test can look at them before they start.
#pragma once

#include <omniarray/omniarray.hpp>

namespace omniarray::test {

inline const LaunchOptions non_blocking{.blocking = false};

/// Occupies the default device's queue of custom kernels until it is opened or destroyed.
class Gate {
 public:
  Gate() {
    // The limit turns a launch that wrongly blocks into a failure, not a hang.
    static const NativeFunction spin(R"(
      #include <unistd.h>
      int spin(const int* is_open) {
        for (int waits = 0; waits < 60000; ++waits) {
          if (__atomic_load_n(is_open, __ATOMIC_ACQUIRE)) return 1;
          usleep(1000);
        }
        return 0;
      })",
                                     "spin");
    event_ = spin.launch({in(&is_open_, 1)}, non_blocking);
  }
  ~Gate() { static_cast<void>(open()); }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  /// False if it had given up waiting.
  [[nodiscard]] bool open() {
    __atomic_store_n(&is_open_, 1, __ATOMIC_RELEASE);
    return event_.value<bool>();
  }

 private:
  int is_open_ = 0;
  Event event_;
};

}  // namespace omniarray::test
