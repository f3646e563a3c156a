// Computations that reach each GPU schedule and each shape of tile on a GPU with two compute units.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/checks.hpp"

namespace omniarray::test {

/// A pending array, and what should come of it.
struct Expectation {
  Array array;
  Model model;
  Tolerance tolerance = {};
};
using Expectations = std::vector<Expectation>;

/// Starts computing the arrays together.
void evaluate(const Expectations& expectations);

struct ScheduleCase {
  std::string name;
  std::string schedule;                  ///< that one of its kernels must have
  std::function<Expectations()> record;  ///< on the default device
};

/// Of the built-in operations, and of pattern kernels.
const std::vector<ScheduleCase>& schedule_cases();
const std::vector<ScheduleCase>& pattern_cases();

}  // namespace omniarray::test
