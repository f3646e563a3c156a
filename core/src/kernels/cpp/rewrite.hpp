// OpenCL C as C++, for the SDK's prelude.
#pragma once

#include "kernels/source/module.hpp"

namespace omniarray::detail {

/// `module` is in normal form, so it has at most one kernel, which becomes `oa_entry`. Throws
/// CompileError for what C++ would read differently and no rewrite can mend.
Tokens rewrite_as_cpp(const Module& module);

}  // namespace omniarray::detail
