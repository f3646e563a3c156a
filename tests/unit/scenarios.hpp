// Running the applications of scenarios.cpp.
#pragma once

#include <gtest/gtest.h>

#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {

inline std::filesystem::path scenarios_program() { return build_tree() / "bin/oa-test-scenarios"; }

inline bool is_built(const std::string& backend) {
  return exists(build_tree() / "lib/omniarray" / ("omniarray_" + backend + ".so"));
}

inline Outcome run_scenario(const std::string& name, std::vector<std::string> environment) {
  return Process({scenarios_program(), name}, std::move(environment)).finish();
}

/// Whether it succeeded, printed exactly `out`, and wrote nothing to the standard error.
inline testing::AssertionResult prints(const Outcome& outcome, const std::string& out) {
  if (outcome.status == 0 && outcome.out == out && outcome.err.empty()) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << outcome.status << ", output:\n"
                                     << outcome.out << outcome.err << "\nexpected:\n"
                                     << out;
}

/// Whether it ended with an exception whose message contains each of `parts`.
inline testing::AssertionResult fails_with(const Outcome& outcome,
                                           const std::vector<std::string>& parts) {
  if (outcome.status == 1) return mentions(outcome.err, parts);
  return testing::AssertionFailure() << "status " << outcome.status << ", output:\n"
                                     << outcome.out << outcome.err;
}

}  // namespace omniarray::test
