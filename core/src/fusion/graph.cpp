#include "fusion/graph.hpp"

#include <algorithm>

#include "fusion/evaluate.hpp"
#include "fusion/trace.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

/// This also bounds the depth of every recursion over the graph, destructors included.
constexpr int max_pending_nodes = 256;
/// A graph may keep this many bytes alive that the program can no longer name.
constexpr double max_pinned_bytes = 128 << 20;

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

/// Replaces the value's bounds by exact figures. Returns what to evaluate to cut its graph, or
/// null.
ValuePtr find_cut(const ValuePtr& value) {
  Trace trace;
  trace.add(value);
  double pinned = 0;
  value->weight = 0;
  value->span = 0;
  for (const Trace::Entry& entry : trace.entries()) {
    const Value& seen = **entry.value;
    const auto bytes = static_cast<double>(seen.bytes());
    value->weight += seen.node ? 1 : 0;
    value->span += bytes;
    if (!seen.node && seen.storages == 0) pinned += bytes;
  }
  if (pinned > max_pinned_bytes && pinned > 2 * static_cast<double>(value->bytes())) return value;
  if (value->weight <= max_pending_nodes) return nullptr;

  // A broadcast result is too large to store: cut below it, if most of the graph lies there.
  const auto nodes_behind = [&](const Source& source) { return trace.of(*source.value).nodes; };
  const ValuePtr* cut = &value;
  while (trace.of(**cut).is_inflated && !(*cut)->node->sources.empty()) {
    cut = &std::ranges::max_element((*cut)->node->sources, {}, nodes_behind)->value;
  }
  return trace.of(**cut).nodes >= max_pending_nodes / 4 ? *cut : value;
}

}  // namespace

ValuePtr record(DeviceState& device, DType dtype, const Dims& shape, Node node) {
  auto value = std::make_shared<Value>(device, dtype, shape);
  if (value->size == 0) return value;
  value->may_fail = node.kind == NodeKind::check_index;
  if (node.kind == NodeKind::constant && node.scalar == 0) value->index_bound = 1;
  value->weight = 1;
  value->span = static_cast<double>(value->bytes());
  value->node = std::move(node);
  if (value->node->sources.empty()) return value;

  std::unique_lock lock(mutex(Lock::graph));
  for (const Source& source : value->node->sources) {
    Value& input = *source.value;
    value->may_fail = value->may_fail || input.may_fail;
    value->weight += input.node ? input.weight : 0;
    value->span += input.node ? input.span : static_cast<double>(input.bytes());
    if (input.storages > 0) add_reader(input, value);  // nothing else can be written
  }
  if (value->weight <= max_pending_nodes && value->span <= max_pinned_bytes) return value;
  const ValuePtr cut = find_cut(value);
  lock.unlock();
  if (cut) evaluate({&cut, 1});
  return value;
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
