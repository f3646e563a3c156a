// The languages of custom kernels, and whether this machine can compile them.
#pragma once

#include <omniarray/device.hpp>
#include <optional>
#include <string>

namespace omniarray {

/// Pattern kernels and grid kernels are OpenCL C. The others are for native functions.
enum class Language : std::uint8_t { opencl_c, c, cpp, fortran };

/// True if a language can be compiled.
struct Support {
  explicit operator bool() const { return cause.empty(); }

  std::string cause;  ///< why it cannot
  std::string cure;   ///< what to do about that
};

/// Asks without compiling anything. The device only matters for OpenCL C.
OA_API Support can_compile(Language language, std::optional<Device> device = {});

}  // namespace omniarray
