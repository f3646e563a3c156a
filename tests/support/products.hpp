// What matrix products should compute.
#pragma once

#include "support/model.hpp"

namespace omniarray::test {

/// NumPy's `a @ b`. Floats are summed in long double and left unrounded.
Model expected_matmul(const Model& a, const Model& b);

}  // namespace omniarray::test
