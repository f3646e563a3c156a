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
  Entry entry{.value = &value, .input_size = value->size, .other_owners = value.use_count() - 1};
  if (const std::optional<Node>& node = value->node) {
    const int nodes_before = nodes_++;
    // A gather reads as many elements as it gives, and a routine's result is stored.
    if (!node->sources.empty() && node->kind != NodeKind::gather && !node->routine)
      entry.input_size = 1;
    entry.has_reduction = node->kind == NodeKind::reduce;
    entry.has_keyed_sum = node->kind == NodeKind::keyed;
    for (const Source& source : node->sources) {
      const int number = add(source.value);
      entry.input_size = std::max(entry.input_size, entries_[number].input_size);
      entry.has_reduction = entry.has_reduction || entries_[number].has_reduction;
      entry.has_keyed_sum = entry.has_keyed_sum || entries_[number].has_keyed_sum;
    }
    entry.nodes = nodes_ - nodes_before;
    const std::int64_t elements = value->size / (node->kind == NodeKind::pair ? 2 : 1);
    entry.is_inflated = elements / 2 >= entry.input_size;
  }
  value->traced_in = id_;
  value->traced_as = static_cast<int>(entries_.size());
  entries_.push_back(entry);
  return value->traced_as;
}

}  // namespace omniarray::detail
