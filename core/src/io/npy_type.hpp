// NumPy's type strings, such as "<f8".
#pragma once

#include <omniarray/dtype.hpp>
#include <string>
#include <string_view>

namespace omniarray::detail::io {

/// How a file holds its elements.
struct StoredType {
  DType dtype = bool_;      ///< of the array that they become
  int bytes = 1;            ///< of one in the file
  bool is_swapped = false;  ///< whether their byte order is not this machine's

  [[nodiscard]] bool is_half() const { return dtype == float32 && bytes == 2; }
};

/// Throws a TypeError that names the kind, if no array can hold it.
StoredType parse_type(std::string_view context, std::string_view text);

/// In this machine's byte order.
std::string type_string(DType dtype);

}  // namespace omniarray::detail::io
