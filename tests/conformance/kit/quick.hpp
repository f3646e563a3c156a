// What the two suites of the quick kit share. They run a few kernels for each slot of the ABI, each
// operation, each type and each kind of program.
#pragma once

#include "support/backends.hpp"
#include "support/capabilities.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {

void check_transfers(DType dtype);

/// Every function on every pair of edge values. Division and subnormals are left to devices that
/// claim to round as the oracle does.
void check_functions(DType dtype, Device device);

/// They are evaluated together, so that they can share a kernel.
void check_reductions(const Twin& x, const Axes& axes, const std::vector<std::string>& names);

void check_scan(const Twin& x, int axis);

}  // namespace omniarray::test
