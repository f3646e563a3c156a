// Keeps recorded work from growing without limit, in nodes or in the memory that it keeps alive.
#pragma once

#include <mutex>

#include "fusion/graph.hpp"

namespace omniarray::detail {

/// Call it on each value as it is recorded, holding Lock::graph. It releases the lock, and may
/// evaluate that value or earlier ones.
void bound_graph(const ValuePtr& value, std::unique_lock<std::mutex>& lock);

}  // namespace omniarray::detail
