// Launching a planned kernel. Both functions take Lock::graph held, and release it meanwhile.
#pragma once

#include <mutex>

#include "fusion/plan.hpp"

namespace omniarray::detail {

using Values = boost::container::small_vector<ValuePtr, 8>;

/// If another thread is filling a value in the trace, waits a while and returns true. The trace is
/// then out of date.
bool wait_for_other_threads(const Trace& trace, std::unique_lock<std::mutex>& lock);

/// Fills the request's roots or, given a `target`, writes into that. If it throws, the roots stay
/// pending.
void launch(const Request& request, const Plan& plan, const ValuePtr& target,
            std::unique_lock<std::mutex>& lock);

}  // namespace omniarray::detail
