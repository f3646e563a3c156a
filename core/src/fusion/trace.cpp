#include "fusion/trace.hpp"

#include <algorithm>

namespace omniarray::detail {
namespace {

std::uint64_t traces_made = 0;  // guarded by Lock::graph

}  // namespace

Trace::Trace() : id_(++traces_made) {}

int Trace::add(const ValuePtr& value) {
  if (value->traced_in == id_) {
    --entries_[value->traced_as].other_owners;
    return value->traced_as;
  }
  // An Entry that is built piece by piece and then copied stalls the processor.
  const Node* node = value->node ? &*value->node : nullptr;
  const int nodes_before = nodes_;
  std::int64_t input_size = value->size;
  bool has_reduction = false;
  bool has_keyed_sum = false;
  if (node != nullptr) {
    ++nodes_;
    // A gather reads as many elements as it gives, and a routine's result is stored.
    if (!node->sources.empty() && node->kind != NodeKind::gather && !node->routine) input_size = 1;
    has_reduction = node->kind == NodeKind::reduce;
    has_keyed_sum = node->kind == NodeKind::keyed;
    for (const Source& source : node->sources) {
      const int number = add(source.value);
      input_size = std::max(input_size, entries_[number].input_size);
      has_reduction = has_reduction || entries_[number].has_reduction;
      has_keyed_sum = has_keyed_sum || entries_[number].has_keyed_sum;
    }
  }
  value->traced_in = id_;
  value->traced_as = static_cast<int>(entries_.size());
  Entry& entry = entries_.emplace_back();
  entry.value = &value;
  entry.input_size = input_size;
  entry.nodes = nodes_ - nodes_before;
  entry.other_owners = value.use_count() - 1;
  entry.is_inflated =
      node != nullptr && value->size / (node->kind == NodeKind::pair ? 4 : 2) >= input_size;
  entry.has_reduction = has_reduction;
  entry.has_keyed_sum = has_keyed_sum;
  return value->traced_as;
}

}  // namespace omniarray::detail
