// The compiled tier: C++ source for a schedule.
#pragma once

#include <omniarray/sdk/host/schedule.hpp>

namespace omniarray::sdk::host {

struct CompiledKernel {
  void (*run)(const oa_task* task);
  /// For the totals of a user's combiner.
  decltype(oa_primitives::merge) merge;
};

/// Compiles the schedule, or takes it from the cache. Its scratch memory holds only the panels.
CompiledKernel compile_schedule(const Schedule& schedule);

}  // namespace omniarray::sdk::host
