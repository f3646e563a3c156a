#pragma once

#include "fusion/draft.hpp"

namespace omniarray::detail {

/// Adds a binary search for the value `wanted`, in its type, and returns the int64 position. The
/// table in `slot` has one axis and an element or more, and ascends, with any NaNs last.
int add_search(Draft& draft, int slot, const Layout& table, int wanted, bool goes_after_equals);

}  // namespace omniarray::detail
