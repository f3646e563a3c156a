#pragma once

#include <string>

namespace omniarray::test {

/// After a run: for each backend that ran, its counts and the capabilities that it lacks.
std::string kit_summary();

}  // namespace omniarray::test
