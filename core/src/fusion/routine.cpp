#include "fusion/routine.hpp"

#include <string_view>

#include "runtime/profiler.hpp"

namespace omniarray::detail {

ValuePtr record_routine(DeviceState& device, DType dtype, const Dims& shape,
                        const std::vector<ValuePtr>& inputs, Routine routine) {
  Node node{.kind = NodeKind::routine,
            .routine = std::make_shared<const Routine>(std::move(routine))};
  for (const ValuePtr& input : inputs) node.sources.push_back(whole(input));
  return record(device, dtype, shape, std::move(node));
}

void run_routine(const Value& value, std::span<oa_buffer* const> buffers) {
  const Routine& routine = *value.node->routine;
  profiler::Span span(value.device);
  routine.run(buffers.first(buffers.size() - 1), buffers.back());
  span.finish_kernel(routine.name, std::hash<std::string_view>{}(routine.name), value.device,
                     value.bytes());
}

}  // namespace omniarray::detail
