// The tier that needs no compiler: it calls one primitive per instruction and block.
#pragma once

#include <omniarray/sdk/host/schedule.hpp>

namespace omniarray::sdk::host {

/// The scratch memory that `interpret` needs.
std::size_t interpreter_bytes(const Schedule& schedule, const std::int64_t* extents);

void interpret(const Schedule& schedule, const oa_task& task);

}  // namespace omniarray::sdk::host
