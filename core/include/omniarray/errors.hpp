// The exceptions that the library throws. A message starts with the operation's name.
#pragma once

#include <omniarray/export.hpp>
#include <stdexcept>

namespace omniarray {

/// The base of every exception below.
struct OA_API Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An argument has the right type but a value that cannot work.
struct OA_API ValueError : Error {
  using Error::Error;
};

/// A shape is invalid, or shapes do not match.
struct OA_API ShapeError : ValueError {
  using ValueError::ValueError;
};

/// An axis is out of range or repeated.
struct OA_API AxisError : ValueError {
  using ValueError::ValueError;
};

/// The operation or the device does not take this element type.
struct OA_API TypeError : Error {
  using Error::Error;
};

/// An index is out of range. One found on the device is thrown when the result is read or waited
/// for.
struct OA_API IndexError : Error {
  using Error::Error;
};

/// A custom kernel's source is wrong, or uses something unsupported. The message gives the place.
struct OA_API CompileError : Error {
  using Error::Error;
};

/// A file cannot be read or written, or is not in the expected format.
struct OA_API FileError : Error {
  using Error::Error;
};

/// The device has no room, even after the pool was trimmed.
struct OA_API MemoryError : Error {
  using Error::Error;
};

/// A backend cannot run, a device failed, or operands are on different devices.
struct OA_API DeviceError : Error {
  using Error::Error;
};

}  // namespace omniarray
