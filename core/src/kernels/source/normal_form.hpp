// Settles what OpenCL compilers disagree on, so that every backend runs one program.
#pragma once

#include "kernels/source/translate.hpp"

namespace omniarray::detail {

inline constexpr std::string_view no_contraction_pragma = "#pragma OPENCL FP_CONTRACT OFF";

/// `long long` becomes `long`, and constants at file scope become `__constant`. Vendors' attributes
/// are dropped. The only pragmas left are those that unroll a loop, and the one above. Throws
/// CompileError.
Tokens normal_form(const Module& module, const BuildOptions& options, const Target& target);

}  // namespace omniarray::detail
