// Arrays over memory that belongs to someone else.
#pragma once

#include <omniarray/abi/native.h>

#include <omniarray/interop.hpp>

#include "ops/view.hpp"

namespace omniarray::detail {

/// The device's native handles, or null.
const oa_native_extension* find_native(DeviceState& device);
/// The same, but it throws DeviceError.
const oa_native_extension& native_of(std::string_view operation, DeviceState& device);

/// What is being wrapped, for `adopt`.
struct Foreign {
  std::string_view operation;
  void* handle;
  bool is_host;
  /// How many bytes follow the handle, if that is known. Without strides or an offset, the array
  /// must fill them.
  std::optional<std::int64_t> bytes = {};
};

Array adopt(const Foreign& memory, const Shape& shape, DType dtype, WrapOptions options);

}  // namespace omniarray::detail
