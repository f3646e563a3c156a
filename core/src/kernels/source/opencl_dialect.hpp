// The last step towards OA_DIALECT_OPENCL_C.
#pragma once

#include "kernels/source/translate.hpp"

namespace omniarray::detail {

/// `module` holds only what the target's entries reach. `flags` is its mask of oa_source_flag.
Tokens rewrite_as_opencl(const Module& module, const Target& target, std::uint32_t flags);

}  // namespace omniarray::detail
