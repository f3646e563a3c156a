// What no backend runs. It is refused here, so that all of them give the same error.
#pragma once

#include "kernels/source/translate.hpp"

namespace omniarray::detail {

inline constexpr std::string_view no_half_arithmetic =
    "half arithmetic is not supported; compute in float, with vload_half and vstore_half";

/// Why a type such as `image2d_t` is not supported. Empty for any other word.
std::string_view unsupported_type(std::string_view word);

/// Throws CompileError at the first such thing in the module.
void check_support(const Module& module, const Target& target);

}  // namespace omniarray::detail
