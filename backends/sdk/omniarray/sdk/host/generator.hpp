// The compiled tier: C++ source for a schedule.
#pragma once

#include <omniarray/sdk/host/schedule.hpp>

namespace omniarray::sdk::host {

using CompiledKernel = void (*)(const oa_task* task);

/// Compiles the schedule, or takes it from the cache. Its scratch memory holds only the panels.
CompiledKernel compile_schedule(const Schedule& schedule, const Isa& isa);

}  // namespace omniarray::sdk::host
