#include "fusion/sharing.hpp"

#include <algorithm>

namespace omniarray::detail {
namespace {

bool is_shared(const Source& source) { return source.value->sharers > 0; }

/// What must be copied for a source: the elements that it names, once each, or else the whole
/// value. Only an elementwise node is known to read no others.
Source part_to_copy(const Node& node, const Source& source) {
  Source part = source;
  for (int axis = 0; axis < part.layout.rank(); ++axis) {
    if (part.layout.strides[axis] == 0) part.layout.shape[axis] = 1;
  }
  const bool is_less =
      node.kind == NodeKind::elementwise && part.layout.size() < source.value->size;
  return is_less ? part : whole(source.value);
}

}  // namespace

// A copy is no larger than what it reads, so recording it runs it.
ValuePtr snapshot(const ValuePtr& shared) { return record_copy(whole(shared), shared->dtype); }

bool protect_from_sharers(Node& node, std::uint64_t bytes) {
  if (std::ranges::none_of(node.sources, is_shared)) return false;
  std::vector<Source> parts;
  std::uint64_t copied = 0;
  for (const Source& source : node.sources) {
    if (!is_shared(source)) continue;
    Source part = part_to_copy(node, source);
    if (std::ranges::count(parts, part) != 0) continue;
    copied += part.layout.size() * item_size(part.value->dtype);
    parts.push_back(std::move(part));
  }
  if (bytes <= copied) return true;

  for (const Source& part : parts) {
    const ValuePtr copy = record_copy(part, part.value->dtype);
    for (Source& source : node.sources) {
      if (source.value != part.value || part_to_copy(node, source) != part) continue;
      if (copy->size < part.value->size)
        source.layout = Layout::dense(copy->shape).broadcast(source.layout.shape);
      source.value = copy;
    }
  }
  return false;
}

void finish_shared_use(const Value& value) {
  if (value.needs_waits && value.sharers > 0) value.device.synchronize();
}

}  // namespace omniarray::detail
