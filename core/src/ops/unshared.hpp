#pragma once

#include "ops/view.hpp"

namespace omniarray::detail {

/// For a function that reads `x` in many nodes. On shared memory each would run at once, where on
/// one copy they all fuse.
inline Array unshared(const Array& x) { return x.view().storage->is_shared() ? x.copy() : x; }

}  // namespace omniarray::detail
