// From a native function's source to a shared library, through the cache.
#pragma once

#include "kernels/native/native_code.hpp"

namespace omniarray::detail {

/// The bytes of a library that exports an oa_glue as `oa_exported`. Throws CompileError, or
/// DeviceError if there is no compiler.
std::string build_native(const NativeSource& source, bool is_checked);

}  // namespace omniarray::detail
