// Keeps a driver from changing the application's process, and the reverse.
#pragma once

#include <omniarray/abi/float_mode.hpp>

namespace omniarray::opencl {

/// Hold one while a driver starts or compiles. PoCL and LLVM then install handlers for SIGINT,
/// SIGFPE and others, which this takes back; and the threads that they start inherit the
/// floating-point mode, which this makes the default one. PoCL also writes numbers into its
/// compiler's options in the global C++ locale, so if that groups digits, this suspends the
/// grouping. It aborts if it cannot wait for its linker, so this also suspends the ignoring of
/// SIGCHLD. Throws after fork.
class DriverGuard {
 public:
  DriverGuard();
  ~DriverGuard();
  DriverGuard(const DriverGuard&) = delete;
  DriverGuard& operator=(const DriverGuard&) = delete;

 private:
  abi::DefaultFloatMode float_mode_;
};

}  // namespace omniarray::opencl
