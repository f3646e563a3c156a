#include "fusion/graph.hpp"

#include <algorithm>

#include "fusion/bounds.hpp"
#include "fusion/evaluate.hpp"
#include "fusion/sharing.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

void add_reader(Value& source, const ValuePtr& reader) {
  auto& readers = source.readers;
  if (readers.size() == readers.capacity()) {
    const auto is_stale = [](const std::weak_ptr<Value>& entry) {
      const ValuePtr value = entry.lock();
      return !value || !value->node;
    };
    readers.erase(std::remove_if(readers.begin(), readers.end(), is_stale), readers.end());
    readers.reserve(2 * readers.size());  // so that pruning costs a constant per reader
  }
  readers.emplace_back(reader);
}

}  // namespace

ValuePtr record(DeviceState& device, DType dtype, const Dims& shape, Node node) {
  auto value = std::make_shared<Value>(device, dtype, shape);
  value->node = std::move(node);
  record(value);
  return value;
}

void record(const ValuePtr& value) {
  if (value->size == 0) return value->node.reset();
  Node& node = *value->node;
  bool runs_at_once = protect_from_sharers(node, value->bytes());
  value->may_fail = node.kind == NodeKind::check_index;
  value->awaits_promise = node.kind == NodeKind::promise;
  if (node.kind == NodeKind::constant && node.scalar == 0) value->index_bound = 1;
  value->weight = 1;
  value->span = static_cast<double>(value->bytes());
  if (node.sources.empty()) return;

  std::unique_lock lock(mutex(Lock::graph));
  for (const Source& source : node.sources) {
    Value& input = *source.value;
    value->may_fail = value->may_fail || input.may_fail;
    value->awaits_promise = value->awaits_promise || (input.node && input.awaits_promise);
    // Another thread may have shared it a moment ago.
    runs_at_once = runs_at_once || input.sharers > 0;
    if (input.storages > 0) add_reader(input, value);  // nothing else can be written
  }
  bound_graph(value, lock);
  if (runs_at_once) evaluate({&value, 1});
}

ValuePtr record_copy(const Source& source, DType dtype) {
  return record(source.value->device, dtype, source.layout.shape,
                {.kind = NodeKind::elementwise, .code = OA_OP_CAST, .sources = {source}});
}

bool is_filled(const Value& value) {
  const std::scoped_lock lock(mutex(Lock::graph));
  return !value.node;
}

bool may_fail(const Value& value) {
  const std::scoped_lock lock(mutex(Lock::graph));
  return value.may_fail;
}

ValuePtr allocate(DeviceState& device, DType dtype, const Dims& shape) {
  auto value = std::make_shared<Value>(device, dtype, shape);
  value->buffer = device.pool().acquire(value->bytes());
  return value;
}

}  // namespace omniarray::detail
