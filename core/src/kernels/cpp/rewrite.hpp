// OpenCL C as C++, for the SDK's prelude.
#pragma once

#include "kernels/source/translate.hpp"

namespace omniarray::detail {

/// `module` is valid OpenCL C, as far as tokens show, and holds only what the target's entries
/// reach. Throws CompileError for what C++ would read differently and no rewrite can mend.
Tokens rewrite_as_cpp(const Module& module, const BuildOptions& options, const Target& target);

}  // namespace omniarray::detail
