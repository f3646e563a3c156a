// A program that solves one problem in several ways, and prints their times side by side.
#pragma once

#include <functional>

#include "common/stopwatch.hpp"

namespace apps {

struct Results {
  std::string problem;
  std::vector<Timing> methods;
  std::string note;  ///< printed under the table
};

struct Comparison {
  std::string program;
  std::string description;
  std::string size_help;
  std::vector<std::int64_t> default_sizes;
  std::int64_t min_size;
  std::int64_t max_size;
  std::function<Results(std::int64_t size)> run;
};

/// Runs each size on the command line. The exit status is 1 if a result is wrong or a run fails.
int run_command(const Comparison& comparison, int argc, const char* const* argv);

}  // namespace apps
