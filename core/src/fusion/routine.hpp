// Values that a function computes, not a program: the work of a plugin's extension.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "fusion/graph.hpp"

namespace omniarray::detail {

struct Routine {
  /// For the profile: a literal.
  const char* name;
  /// Queues the work that fills `output`. It gets the buffer of each input's whole value, and must
  /// not write those. It runs on any thread, without Lock::graph, and again if it threw.
  std::function<void(std::span<oa_buffer* const> inputs, oa_buffer* output)> run;
};

/// A pending, dense value that `routine` fills from at most three inputs, which are stored first.
/// It inherits their errors. If it has no elements, the routine never runs.
ValuePtr record_routine(DeviceState& device, DType dtype, const Dims& shape,
                        const std::vector<ValuePtr>& inputs, Routine routine);

/// Runs the routine of a pending value. The last buffer is the output.
void run_routine(const Value& value, std::span<oa_buffer* const> buffers);

}  // namespace omniarray::detail
