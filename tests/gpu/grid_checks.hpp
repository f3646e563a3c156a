// What the tests of grid kernels on a device share with those that only compile.
#pragma once

#include <omniarray/omniarray.hpp>

namespace omniarray::test {

/// Grids with prime sizes, with offsets, and beyond the limits of one CUDA launch.
const std::vector<Grid>& awkward_grids();

/// Each work-item adds 1 to its own element if its ids agree with each other, and otherwise 100.
GridKernel visiting_kernel(bool sees_groups);
void visit(const GridKernel& kernel, const Grid& grid, const Array& visits);

/// Checks the places that the default device's compiler gives for errors that only it can find.
void expect_errors_in_place();

}  // namespace omniarray::test
