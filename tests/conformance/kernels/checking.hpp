#pragma once

#include "support/backends.hpp"

namespace omniarray::test {

/// Turns bounds checks on, or off, while it lives.
struct Checking {
  explicit Checking(bool is_on = true) { set_check(is_on); }
  ~Checking() { set_check(environment_number("OMNIARRAY_CHECK") == 1); }
  Checking(const Checking&) = delete;
  Checking& operator=(const Checking&) = delete;
};

}  // namespace omniarray::test
