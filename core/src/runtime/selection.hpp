// Chooses a device. Both functions open it, or throw DeviceError with every cause.
#pragma once

#include <string_view>

#include "runtime/device_state.hpp"

namespace omniarray::detail {

/// The first usable device in a list such as "cuda:1, opencl:gpu, openmp".
DeviceState& select_device(std::string_view spec);

/// The usable device of highest priority. It starts no driver that could not win.
DeviceState& select_best_device();

}  // namespace omniarray::detail
