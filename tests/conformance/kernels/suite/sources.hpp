// Kernels in the styles of public benchmark suites. Each is a file in this folder.
#pragma once

#include <omniarray/grid_kernel.hpp>
#include <vector>

namespace omniarray::test {

/// Every file, read with the options that it needs.
const std::vector<KernelSource>& suite_sources();

/// No two files use the same name for a kernel.
GridKernel suite_kernel(std::string_view name);

}  // namespace omniarray::test
