// Cuts a module down to what some of its functions need.
#pragma once

#include "kernels/source/translate.hpp"

namespace omniarray::detail {

/// The declarations that the entries reach, without the entries' prototypes if they are kernels.
/// Other kernels become plain functions. Throws CompileError.
Tokens reached_part(const Module& module, const Target& target);

}  // namespace omniarray::detail
