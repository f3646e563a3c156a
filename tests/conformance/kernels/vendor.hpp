#pragma once

#include "support/backends.hpp"

namespace omniarray::test {

/// That driver's own built-ins have faults, which docs/opencl-c.md lists.
inline bool is_nvidia_opencl(Device device) {
  return device.backend() == "opencl" && device.info().details.starts_with("NVIDIA");
}

}  // namespace omniarray::test
