// Bounds checks, as a rewrite from OpenCL C to OpenCL C.
#pragma once

#include "kernels/source/translate.hpp"

namespace omniarray::detail {

struct CheckedSource {
  Tokens tokens;
  ReportFormat report;
};

/// Sends each access through a pointer argument, or to a declared array, by way of a function in
/// bounds_checks.cl. `module` holds only what the target's entries reach. Throws CompileError.
CheckedSource with_bounds_checks(const Module& module, const Target& target);

}  // namespace omniarray::detail
