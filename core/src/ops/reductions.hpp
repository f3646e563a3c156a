// What the files that reduce share.
#pragma once

#include "ops/view.hpp"

namespace omniarray::detail {

/// One node, on a real or integer array with elements. A reduction keeps its axis.
Array reduce_along(oa_combiner combiner, const Array& x, int axis);
Array scan_along(oa_combiner combiner, const Array& x, int axis);

}  // namespace omniarray::detail
