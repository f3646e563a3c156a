#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace omniarray::detail {

struct ProcessResult {
  bool failed;         ///< false too if the application's SIGCHLD handling took the exit status
  std::string output;  ///< the start of standard output and standard error
};

/// Runs a program without a shell. Past `limit`, it and its children are killed.
ProcessResult run_process(const std::vector<std::string>& arguments, std::chrono::seconds limit);

}  // namespace omniarray::detail
