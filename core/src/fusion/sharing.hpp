// Reading memory that the outside may change at any time. See Value::sharers.
#pragma once

#include "fusion/graph.hpp"

namespace omniarray::detail {

/// A filled copy of the whole of a shared value.
ValuePtr snapshot(const ValuePtr& shared);

/// Protects a node that is about to be recorded, with a result of `bytes`. If copies of its shared
/// inputs take less room than that, it reads those instead. Returns whether it still reads shared
/// memory, and so must run at once.
bool protect_from_sharers(Node& node, std::uint64_t bytes);

/// After work that used the value is queued: waits for it if the host could tell the difference.
void finish_shared_use(const Value& value);

}  // namespace omniarray::detail
