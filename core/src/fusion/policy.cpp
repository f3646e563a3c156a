#include "fusion/policy.hpp"

#include <omniarray/abi/tables.hpp>

namespace omniarray::detail {
namespace {

/// A reduction this short runs in sequence wherever it is needed.
constexpr std::int64_t short_extent = 32;
/// One over pairs may be this long, or longer if this many others keep the device busy.
constexpr std::int64_t medium_extent = 1024;
constexpr std::int64_t enough_parallelism = 4096;
/// With fewer iterations than this, computing a broadcast value again costs less than a launch.
constexpr std::int64_t min_iterations_to_store = 65536;

std::int64_t extent_of(const Value& reduction) {
  return reduction.node->sources[0].layout.size() / reduction.size;
}

/// Over pairs, each input is used many times, so a loop in sequence is not bound by memory.
bool is_over_pairs(const Trace& trace, const Value& reduction) {
  return reduction.node->sources[0].layout.size() / 2 >= trace.of(reduction).input_size;
}

/// Whether the result depends on the order in which a reduction combines.
bool rounds(const Value& value) {
  return value.node->kind == NodeKind::reduce && is_floating(value.dtype) &&
         (value.node->code == OA_COMBINE_SUM || value.node->code == OA_COMBINE_PRODUCT);
}

}  // namespace

Dims reduced_axes(const Value& value) {
  const Dims& shape = value.node->sources[0].layout.shape;
  Dims axes;
  for (int axis = 0; axis < rank_of(shape); ++axis) {
    if ((value.node->axes >> axis & 1U) != 0 && shape[axis] > 1) axes.push_back(axis);
  }
  return axes;
}

bool always_nests(const Trace& trace, const Value& value) {
  const bool is_inflated = trace.of(value).is_inflated;
  if (reduced_axes(value).size() > 1) return is_inflated && !abi::has_position(value.node->code);
  return extent_of(value) <= short_extent || (rounds(value) && is_over_pairs(trace, value) &&
                                              (extent_of(value) <= medium_extent || is_inflated));
}

Role choose_role(const Trace& trace, const Draft& draft, const Value& value, int parent) {
  const Draft::Loop& outer = draft.loops[parent];
  const std::size_t loops = std::max<std::size_t>(reduced_axes(value).size(), 1);
  const bool has_room = outer.depth + loops <= value.device.declared().max_loop_depth;
  if (has_room && always_nests(trace, value)) return Role::nested;
  if (parent == 0 && draft.kind == OA_PROGRAM_MAP) return Role::main_loop;
  const bool is_affordable = extent_of(value) <= medium_extent ||
                             outer.iterations >= enough_parallelism || trace.of(value).is_inflated;
  return has_room && loops == 1 && is_over_pairs(trace, value) && is_affordable ? Role::nested
                                                                                : Role::stored;
}

bool should_store(const Trace& trace, const Draft& draft, const Use& use) {
  const Value& value = use.value;
  const Node& node = *value.node;
  const Trace::Entry& entry = trace.of(value);
  if (node.kind == NodeKind::scan || node.kind == NodeKind::keyed || node.routine) return true;
  const std::int64_t positions = draft.count(use.address);
  // A bad index is an error even where the view leaves it out.
  if (value.may_fail && positions < value.size) return true;
  const std::int64_t iterations = draft.loops[draft.loop_of(use.address)].iterations;
  const std::int64_t repeats = iterations / positions;
  if (node.kind == NodeKind::reduce && repeats > (entry.is_inflated ? short_extent : 1))
    return true;

  // An array must have one value, however often it is computed. So a sum whose order could vary is
  // computed once, and a product stays beside its sum, with which it may share an FMA.
  const Value& sum = node.kind == NodeKind::pair ? *node.sources[0].value : value;
  if (sum.node && rounds(sum) && entry.other_owners > 0 && !always_nests(trace, sum)) return true;
  if (use.is_reduced && node.kind == NodeKind::elementwise && node.code == OA_OP_MULTIPLY &&
      !use.is_second) {
    return false;
  }

  if (entry.is_inflated) {
    // The state of a loop may have begun as a broadcast, as a grid of coordinates does.
    return value.generation == last_generation &&
           value.bytes() <= value.device.info().memory_bytes / 16;
  }
  return value.generation > 0 || use.is_second ||
         (repeats > 1 && positions > 1 && iterations >= min_iterations_to_store);
}

}  // namespace omniarray::detail
