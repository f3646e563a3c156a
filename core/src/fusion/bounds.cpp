#include "fusion/bounds.hpp"

#include <algorithm>
#include <omniarray/errors.hpp>

#include "fusion/evaluate.hpp"
#include "fusion/trace.hpp"

namespace omniarray::detail {
namespace {

/// This also bounds the depth of every recursion over the graph, destructors included.
constexpr int max_pending_nodes = 256;
/// Pending work may keep this many bytes alive that the program can no longer name.
constexpr double max_pinned_bytes = 128 << 20;
/// An input smaller than this weighs little more than the node that holds it.
constexpr std::uint64_t min_watched_bytes = 16 << 10;

// All that has been recorded. Guarded by Lock::graph.
std::uint64_t all_nodes = 0;
double all_bytes = 0;

/// The sums over sources count a node once for each path to it, so they double at every step of a
/// graph that reuses its results. What has been recorded since its oldest node is a second bound.
void weigh(Value& value) {
  value.nodes_before = all_nodes++;
  value.bytes_before = all_bytes;
  all_bytes += static_cast<double>(value.bytes());
  for (const Source& source : value.node->sources) {
    const Value& input = *source.value;
    const bool is_leaf = !input.node || input.node->sources.empty();
    value.weight += input.node ? input.weight : 0;
    value.span += input.node ? input.span : static_cast<double>(input.bytes());
    if (is_leaf) {
      all_nodes += input.node ? 1 : 0;
      all_bytes += static_cast<double>(input.bytes());
    } else {
      value.nodes_before = std::min(value.nodes_before, input.nodes_before);
      value.bytes_before = std::min(value.bytes_before, input.bytes_before);
    }
  }
  value.weight = std::min<std::uint64_t>(value.weight, all_nodes - value.nodes_before);
  value.span = std::min(value.span, all_bytes - value.bytes_before);
}

double pinned_bytes(const Trace& trace) {
  double bytes = 0;
  for (const Trace::Entry& entry : trace.entries()) {
    const Value& value = **entry.value;
    if (!value.node && value.storages == 0) bytes += static_cast<double>(value.bytes());
  }
  return bytes;
}

bool is_worth_evaluating(const Value& value, double pinned) {
  return pinned > 2 * static_cast<double>(value.bytes());
}

/// Replaces the value's bounds by exact figures. Returns what to evaluate to cut its graph, or
/// null.
ValuePtr find_cut(const ValuePtr& value) {
  Trace trace;
  trace.add(value);
  value->weight = trace.of(*value).nodes;
  // Pending values hold no memory, so the next look can wait until as much again is recorded.
  double filled = 0;
  for (const Trace::Entry& entry : trace.entries())
    filled += (*entry.value)->node ? 0 : static_cast<double>((*entry.value)->bytes());
  for (const Trace::Entry& entry : trace.entries()) {
    Value& part = **entry.value;
    part.span = std::min(part.span, filled);
    part.bytes_before = std::max(part.bytes_before, all_bytes - filled);
  }
  const double pinned = pinned_bytes(trace);
  if (pinned > max_pinned_bytes && is_worth_evaluating(*value, pinned)) return value;
  if (value->weight <= max_pending_nodes) return nullptr;

  // Both halves of a pair will be needed, so a cut through one of them would repeat the work.
  const Trace::Entry* last_pair = nullptr;
  for (const Trace::Entry& entry : trace.entries()) {
    const std::optional<Node>& node = (*entry.value)->node;
    if (node && node->kind == NodeKind::pair && !entry.is_inflated &&
        entry.nodes >= max_pending_nodes / 4) {
      last_pair = &entry;
    }
  }
  if (last_pair != nullptr) return *last_pair->value;

  // A broadcast result is too large to store: cut below it, if most of the graph lies there.
  const auto nodes_behind = [&](const Source& source) { return trace.of(*source.value).nodes; };
  const ValuePtr* cut = &value;
  while (trace.of(**cut).is_inflated && !(*cut)->node->sources.empty()) {
    cut = &std::ranges::max_element((*cut)->node->sources, {}, nodes_behind)->value;
  }
  return trace.of(**cut).nodes >= max_pending_nodes / 4 ? *cut : value;
}

thread_local bool is_thread_ending = false;

/// Small results of large inputs, such as one sum for each step of a loop. Each is a harmless
/// graph, but together they would keep every step's array alive. A thread watches its own, so that
/// what is evaluated when does not depend on the others.
class Summaries {
 public:
  ~Summaries() { is_thread_ending = true; }

  static bool is_one(const Value& value) {
    return std::ranges::any_of(value.node->sources, [&](const Source& source) {
      return source.value->bytes() >= std::max(min_watched_bytes, 4 * value.bytes());
    });
  }

  /// Adds one. Returns the earlier ones that should be evaluated now.
  std::vector<ValuePtr> add(const ValuePtr& value) {
    std::vector<ValuePtr> hoarders;
    span_since_look_ += value->span;
    if (span_since_look_ > max_pinned_bytes && 4 * watched_.size() >= 5 * kept_at_look_)
      hoarders = look();
    watched_.emplace_back(value);
    return hoarders;
  }

 private:
  std::vector<ValuePtr> look() {
    std::vector<ValuePtr> hoarders;
    double total = 0;
    std::erase_if(watched_, [&](const std::weak_ptr<Value>& entry) {
      ValuePtr value = entry.lock();
      if (!value || !value->node) return true;
      Trace trace;
      trace.add(value);
      const double pinned = pinned_bytes(trace);
      if (is_worth_evaluating(*value, pinned)) {
        total += pinned;
        hoarders.push_back(std::move(value));
      }
      return false;
    });
    // One alone is no more than the program asked for: it may be about to fuse into something
    // larger.
    if (total <= max_pinned_bytes / 2 || hoarders.size() < 2) hoarders.clear();
    span_since_look_ = 0;
    kept_at_look_ = watched_.size() - hoarders.size();
    return hoarders;
  }

  std::vector<std::weak_ptr<Value>> watched_;
  double span_since_look_ = 0;
  std::size_t kept_at_look_ = 0;  // the list must grow by a quarter between looks
};

}  // namespace

void bound_graph(const ValuePtr& value, std::unique_lock<std::mutex>& lock) {
  weigh(*value);
  const bool may_be_large = value->weight > max_pending_nodes || value->span > max_pinned_bytes;
  const ValuePtr cut = may_be_large ? find_cut(value) : nullptr;
  std::vector<ValuePtr> hoarders;
  if (Summaries::is_one(*value) && !is_thread_ending) {
    thread_local Summaries summaries;
    hoarders = summaries.add(value);
  }
  lock.unlock();
  for (const ValuePtr& hoarder : hoarders) {
    try {
      evaluate({&hoarder, 1});
    } catch (const Error&) {
      continue;  // it stays pending, and whoever reads it gets the error
    }
  }
  if (cut) evaluate({&cut, 1});
}

}  // namespace omniarray::detail
