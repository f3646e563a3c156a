// The elements that a pattern runs over.
#pragma once

#include "kernels/invocation.hpp"
#include "kernels/patterns/interface.hpp"

namespace omniarray::detail {

/// Finds the shape that the arguments broadcast to, and readies their regions: each element's has
/// that shape, each table's is dense, and nothing that is read can change under the kernel.
Dims arrange(const PatternInterface& pattern, Invocation& call);

}  // namespace omniarray::detail
