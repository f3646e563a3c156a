// Keeps results independent of the application's floating-point mode.
#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace omniarray::abi {

/// While it lives, this thread rounds to nearest, keeps subnormals and does not trap.
class DefaultFloatMode {
 public:
#if defined(__x86_64__)
  DefaultFloatMode() {
    if (differs()) _mm_setcsr(default_control);
  }
  ~DefaultFloatMode() {
    if (differs()) _mm_setcsr(saved_);
  }
#else
  DefaultFloatMode() {
    fegetmode(&saved_);
    fesetmode(FE_DFL_MODE);
  }
  ~DefaultFloatMode() { fesetmode(&saved_); }
#endif
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr unsigned default_control = 0x1F80;
  static constexpr unsigned status_flags = 0x3F;
  [[nodiscard]] bool differs() const { return (saved_ & ~status_flags) != default_control; }
  unsigned saved_ = _mm_getcsr();
#else
  femode_t saved_;
#endif
};

}  // namespace omniarray::abi
