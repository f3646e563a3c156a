#pragma once

#include <stdexcept>

namespace table {

/// A file that cannot be read, or not without guessing. The message gives the place and the cure.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace table
