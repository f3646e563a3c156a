#include "fusion/lowering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <omniarray/abi/tables.hpp>
#include <omniarray/errors.hpp>
#include <utility>

#include "fusion/draft.hpp"
#include "fusion/policy.hpp"
#include "fusion/search.hpp"

namespace omniarray::detail {
namespace {

constexpr std::size_t max_steps = 1024;
constexpr std::size_t max_large_needs = 6;
constexpr double large_needs_bytes = 64 << 20;

constexpr std::array<int, 3> no_operands{OA_NONE, OA_NONE, OA_NONE};

constexpr std::array<int, 3> operands(int a, int b = OA_NONE) { return {a, b, OA_NONE}; }

bool is_pair(const Value& value) { return value.node->kind == NodeKind::pair; }

/// Whether two addresses are those of one element, or of the two halves of one pair.
bool is_same_place(const Value& value, const Address& a, const Address& b) {
  return is_pair(value) ? a.strides == b.strides && a.offset / 2 == b.offset / 2 : a == b;
}

class Lowering {
 public:
  explicit Lowering(const Request& request)
      : request_(request),
        trace_(request.trace),
        device_(trace_[0].device),
        lowered_(trace_.entries().size()) {}

  Plan run() {
    const auto is_pair_root = [&](int number) { return is_pair(trace_[number]); };
    if (std::ranges::any_of(request_.roots, is_pair_root) &&
        !std::ranges::all_of(request_.roots, is_pair_root)) {
      return {.splits = true};
    }
    lower_roots();
    if (!plan_.needs.empty()) {
      if (needs_too_much_memory() && can_split()) return split();
      std::ranges::sort(plan_.needs);
      const auto is_root = [&](int number) {
        return std::ranges::count(request_.roots, number) != 0;
      };
      if (std::ranges::any_of(plan_.needs, is_root)) return {.splits = true};
      return {.needs = std::move(plan_.needs)};
    }
    if (is_too_long()) return split();
    Program program = finish(std::move(draft_), plan_);
    if (!program.fits(device_) && can_split()) return split();
    plan_.kernel = Kernel::get(device_, std::move(program));
    return std::move(plan_);
  }

 private:
  struct Lowered {
    Address address;
    int value;
  };
  /// A reduction's loop, which others over the same extents may join.
  struct SharedLoop {
    int loop;
    const Value* operand;
    bool is_open;
  };

  void lower_roots() {
    const Value& first = trace_[request_.roots.front()];
    if (first.node->kind == NodeKind::keyed) return lower_keyed();
    if (first.node->kind == NodeKind::scatter) return lower_scatter(first);
    if (first.node->kind == NodeKind::compact) return lower_compaction(first);
    const Layout layout =
        request_.target != nullptr ? *request_.target : Layout::dense(first.shape);
    const bool is_scan = first.node->kind == NodeKind::scan;
    const std::uint32_t scanned = is_scan ? first.node->axes : 0;

    // One iteration stores both halves of a pair, which share most of their work.
    const std::uint32_t unrolled = is_pair(first) ? 1U << (layout.rank() - 1) : 0;

    Position position(first.shape.size());
    int loop = draft_.add_loop(OA_NONE, first.shape, axes_by_stride(~(scanned | unrolled), layout),
                               position);
    if (is_scan) {
      draft_.kind = OA_PROGRAM_SCAN;
      loop = draft_.main_loop =
          draft_.add_loop(loop, first.shape, axes_by_stride(scanned, layout), position);
    }
    for (int output = 0; output < std::ssize(request_.roots); ++output) {
      const Value& root = trace_[request_.roots[output]];
      for (int half = 0; half < (is_pair(root) ? 2 : 1); ++half) {
        if (is_pair(root)) position.back().offset = half;
        const Address address = locate(Layout::dense(root.shape), position);
        const int value = lower_node(root, position, address);
        lowered_[root.traced_as].push_back({address, value});
        draft_.add(OA_OP_STORE, root.dtype, operands(value), loop,
                   output_access(output, root.dtype, locate(layout, position)));
      }
    }
  }

  void lower_keyed() {
    const Value& first = trace_[request_.roots.front()];
    const Source& keys = first.node->sources[0];
    draft_.kind = OA_PROGRAM_KEYED;
    plan_.bins = first.shape[0];
    Position item(1);
    draft_.add_loop(OA_NONE, keys.layout.shape, {0}, item);
    const int key = lower_source(keys, item);
    for (int output = 0; output < std::ssize(request_.roots); ++output) {
      const Value& root = trace_[request_.roots[output]];
      const Source& rows = root.node->sources[1];
      Position cell{item[0], {}};
      const int loop = root.shape[1] == 1 ? 0 : draft_.add_loop(0, rows.layout.shape, {1}, cell);
      const int value = lower_source(rows, cell);
      draft_.add(OA_OP_KEYED, root.dtype, operands(key, value), loop,
                 output_access(output, root.dtype, cell[1]), OA_COMBINE_SUM);
    }
  }

  void lower_scatter(const Value& root) {
    Position position(root.shape.size());
    // The target stands still along the axes of the indices, so its strides suggest no order.
    draft_.add_loop(OA_NONE, root.shape, axes_by_stride(~0U, Layout::dense(root.shape)), position);
    draft_.add(OA_OP_STORE, root.dtype, lower_sources(*root.node, position), 0,
               output_access(0, root.dtype, locate(*request_.target, position)), root.node->code);
  }

  /// The nth element that is kept goes n elements after the one before the first.
  void lower_compaction(const Value& root) {
    const Dims& shape = root.node->sources[0].layout.shape;
    Position position(1);
    draft_.kind = OA_PROGRAM_SCAN;
    draft_.add_loop(OA_NONE, shape, {}, position);
    const int loop = draft_.main_loop = draft_.add_loop(0, shape, {0}, position);
    const auto [value, flag, unused] = lower_sources(*root.node, position);
    const int count =
        draft_.add(OA_OP_SCAN, int64, operands(draft_.add(OA_OP_CAST, int64, operands(flag))), loop,
                   OA_NONE, OA_COMBINE_SUM);
    draft_.add(OA_OP_STORE, root.dtype, {value, count, flag}, loop,
               output_access(0, root.dtype, {.offset = -1}), OA_STORE_ANY);
  }

  int output_access(int output, DType dtype, const Address& address) {
    return draft_.add_access(draft_.add_slot({Binding::Role::output, output}, dtype), address);
  }

  int input_slot(const Value& value) {
    return draft_.add_slot({Binding::Role::input, value.traced_as}, value.dtype);
  }

  int load(const Value& value, const Address& address, int offset = OA_NONE) {
    const int slot = input_slot(value);
    return draft_.add(OA_OP_LOAD, value.dtype, operands(offset), draft_.loop_of(address),
                      draft_.add_access(slot, address));
  }

  /// Asks for a value to be stored first. The draft will be dropped, so any instruction stands in.
  int need(const Value& value) {
    if (std::ranges::count(plan_.needs, value.traced_as) == 0)
      plan_.needs.push_back(value.traced_as);
    return draft_.add(OA_OP_SCALAR, value.dtype, no_operands);
  }

  int lower_source(const Source& source, const Position& outer, bool is_reduced = false) {
    const Value& value = *source.value;
    const Address address = locate(source.layout, outer);
    if (!value.node) return load(value, address);
    std::vector<Lowered>& earlier = lowered_[value.traced_as];
    const auto same = std::ranges::find(earlier, address, &Lowered::address);
    if (same != earlier.end()) return same->value;
    if (value.node->sources.empty()) return lower_node(value, {}, address);
    if (is_too_long()) return draft_.add(OA_OP_SCALAR, value.dtype, no_operands);

    const std::optional<Position> position = unravel(address, value.shape, draft_.extents);
    const bool is_second = std::ranges::any_of(earlier, [&](const Lowered& other) {
      return !is_same_place(value, other.address, address);
    });
    if (!position || should_store(trace_, draft_, {value, address, is_second, is_reduced}))
      return need(value);
    const int result = lower_node(value, *position, address);
    earlier.push_back({address, result});
    return result;
  }

  int lower_node(const Value& value, const Position& position, const Address& address) {
    const Node& node = *value.node;
    switch (node.kind) {
      case NodeKind::constant:
        return draft_.add(OA_OP_SCALAR, value.dtype, no_operands, 0,
                          intern(plan_.scalars, value.traced_as));
      case NodeKind::promise:
        if (value.failure) std::rethrow_exception(value.failure);
        throw DeviceError("a kernel was still to write this array when the process forked");
      case NodeKind::index:
        return draft_.add(OA_OP_INDEX, int64, no_operands, draft_.loop_of(address),
                          draft_.add_access(OA_NONE, address));
      case NodeKind::gather: {
        const Source& table = node.sources[0];
        const int offset = lower_source(node.sources[1], position);
        if (table.value->node) return need(*table.value);
        return load(*table.value, locate(table.layout, position), offset);
      }
      case NodeKind::search: {
        const Source& table = node.sources[0];
        const int wanted = lower_source(node.sources[1], position);
        if (table.value->node) return need(*table.value);
        return add_search(draft_, input_slot(*table.value), table.layout, wanted, node.code != 0);
      }
      case NodeKind::pair:
        if (!position.back().strides.empty()) return need(value);
        return lower_source(node.sources[position.back().offset], position);
      case NodeKind::reduce:
        return lower_reduction(value, position, draft_.loop_of(address));
      case NodeKind::scan:
        return draft_.add(OA_OP_SCAN, value.dtype,
                          operands(lower_source(node.sources[0], position)), draft_.main_loop,
                          OA_NONE, node.code);
      default:
        return lower_elementwise(value, position);
    }
  }

  std::array<int, 3> lower_sources(const Node& node, const Position& position) {
    std::array<int, 3> inputs = no_operands;
    for (std::size_t n = 0; n < node.sources.size(); ++n) {
      inputs.at(n) = lower_source(node.sources[n], position);
    }
    return inputs;
  }

  int lower_elementwise(const Value& value, const Position& position) {
    const Node& node = *value.node;
    const std::array<int, 3> inputs = lower_sources(node, position);
    if (node.kind == NodeKind::check_index) {
      const int slot = draft_.add_slot({Binding::Role::error_words, 0}, int64);
      const int word = draft_.add_access(slot, {.offset = intern(plan_.checks, value.traced_as)});
      return draft_.add(OA_OP_CHECK_INDEX, int64, inputs, 0, word);
    }
    if (node.code == OA_OP_CAST && node.sources[0].value->dtype == value.dtype) return inputs[0];
    if (abi::is_operation(node.code) && node.code >= device_.declared().operation_count) {
      throw DeviceError(fmt::format("{}: the plugin of {} is too old for this operation",
                                    abi::operations.at(node.code).name, device_.info().id));
    }
    return draft_.add(node.code, value.dtype, inputs);
  }

  int lower_reduction(const Value& value, Position position, int parent) {
    const Node& node = *value.node;
    const Source& source = node.sources[0];
    const Dims reduced = reduced_axes(value);
    const Role role = choose_role(trace_, draft_, value, parent);
    if (role == Role::nested && reduced.size() > 1)
      return lower_nest(value, position, parent, reduced);

    // Joining a loop must not make it wait for its own result.
    const auto joins = [&](const SharedLoop& shared) {
      Position inside = position;
      return !shared.is_open && draft_.loops[shared.loop].parent == parent &&
             (shared.loop != draft_.main_loop || !always_nests(trace_, value)) &&
             (!trace_.of(*source.value).has_reduction || shared.operand == source.value.get()) &&
             draft_.enter_loop(shared.loop, source.layout.shape, reduced, inside);
    };
    const auto number = std::ranges::find_if(shared_, joins) - shared_.begin();
    if (number == std::ssize(shared_)) {
      if (role == Role::stored) return need(value);
      shared_.push_back({draft_.add_loop(parent, source.layout.shape, reduced, position),
                         source.value.get(), false});
      if (role == Role::main_loop) {
        draft_.kind = OA_PROGRAM_REDUCE;
        draft_.main_loop = shared_.back().loop;
      }
    }
    const int loop = shared_[number].loop;
    draft_.enter_loop(loop, source.layout.shape, reduced, position);
    shared_[number].is_open = true;
    const int operand = lower_source(source, position, true);
    shared_[number].is_open = false;
    const int result =
        draft_.add(OA_OP_REDUCE, source.value->dtype, operands(operand), loop, OA_NONE, node.code);
    return abi::has_position(node.code) ? draft_.add(OA_OP_POSITION, int64, operands(result))
                                        : result;
  }

  /// A nested loop has one axis, so a reduction over several is a reduction of reductions.
  int lower_nest(const Value& value, Position& position, int parent, const Dims& reduced) {
    const Source& source = value.node->sources[0];
    int loop = parent;
    for (const std::int64_t axis : reduced)
      loop = draft_.add_loop(loop, source.layout.shape, {axis}, position);
    int result = lower_source(source, position, true);
    for (; loop != parent; loop = draft_.loops[loop].parent) {
      result =
          draft_.add(OA_OP_REDUCE, value.dtype, operands(result), loop, OA_NONE, value.node->code);
    }
    return result;
  }

  [[nodiscard]] bool is_too_long() const {
    return draft_.steps.size() > max_steps || draft_.extents.size() > OA_MAX_AXES;
  }

  /// A kernel's inputs are all alive at once, where the eager program may have had only a few.
  [[nodiscard]] bool needs_too_much_memory() const {
    double bytes = 0;
    for (const int number : plan_.needs) bytes += static_cast<double>(trace_[number].bytes());
    return plan_.needs.size() > max_large_needs && bytes > large_needs_bytes;
  }

  /// The value with about half of the root's work behind it, or null if the root has no parts.
  [[nodiscard]] const Value* middle() const {
    const int half = trace_.entries()[request_.roots.front()].nodes / 2;
    const Trace::Entry* best = nullptr;
    const auto cost = [&](const Trace::Entry& entry) {
      return std::pair(entry.is_inflated, std::abs(entry.nodes - half));
    };
    for (const Trace::Entry& entry : trace_.entries().first(request_.roots.front())) {
      const std::optional<Node>& node = (*entry.value)->node;
      if (node && !node->sources.empty() && (best == nullptr || cost(entry) < cost(*best))) {
        best = &entry;
      }
    }
    return best != nullptr ? best->value->get() : nullptr;
  }

  [[nodiscard]] bool can_split() const { return request_.roots.size() > 1 || middle() != nullptr; }

  /// The plan for a request that is too large for one kernel.
  [[nodiscard]] Plan split() const {
    if (request_.roots.size() > 1) return {.splits = true};
    return {.needs = {middle()->traced_as}};
  }

  const Request& request_;
  const Trace& trace_;
  DeviceState& device_;
  Plan plan_;
  Draft draft_;
  std::vector<std::vector<Lowered>> lowered_;  // by number in the trace
  std::vector<SharedLoop> shared_;
};

}  // namespace

Plan lower(const Request& request) { return Lowering(request).run(); }

}  // namespace omniarray::detail
