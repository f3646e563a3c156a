#include "fusion/plan.hpp"

#include "fusion/lowering.hpp"
#include "runtime/lifetime.hpp"
#include "runtime/lru_cache.hpp"

namespace omniarray::detail {
namespace {

/// Guarded by Lock::graph.
struct PlanCache {
  LruCache<const Plan, 1024> plans;
  std::vector<std::int64_t> key;
};

void append(std::vector<std::int64_t>& key, const Layout& layout) {
  key.push_back(layout.rank());
  key.push_back(layout.offset);
  for (int axis = 0; axis < layout.rank(); ++axis) {
    key.push_back(layout.shape[axis]);
    key.push_back(layout.strides[axis]);
  }
}

/// The key holds all that lowering looks at, so the cache cannot change what a program computes.
/// It leaves out buffers and the values of constants.
void write_key(std::vector<std::int64_t>& key, const Request& request) {
  key.clear();
  key.push_back(reinterpret_cast<std::intptr_t>(&request.trace[0].device));
  key.push_back(std::ssize(request.roots) * 2 + (request.target != nullptr ? 1 : 0));
  key.insert(key.end(), request.roots.begin(), request.roots.end());
  if (request.target != nullptr) append(key, *request.target);
  for (const Trace::Entry& entry : request.trace.entries()) {
    const Value& value = **entry.value;
    if (!value.node) {
      key.push_back(-1 - static_cast<std::int64_t>(value.dtype));
      key.push_back(value.size);
      continue;
    }
    const Node& node = *value.node;
    std::int64_t header = node.axes;
    header = header << 13 | node.code;
    header = header << 4 | static_cast<int>(node.kind);
    header = header << 4 | static_cast<int>(value.dtype);
    header = header << 6 | rank_of(value.shape);
    header = header << 2 | static_cast<int>(node.sources.size());
    header = header << 1 | (value.may_fail ? 1 : 0);
    key.push_back(header);
    key.push_back(value.generation * 2 + (entry.has_reduction && entry.other_owners > 0 ? 1 : 0));
    key.insert(key.end(), value.shape.begin(), value.shape.end());
    for (const Source& source : node.sources) {
      key.push_back(source.value->traced_as);
      append(key, source.layout);
    }
  }
}

Plan plan_routine(const Node& node) {
  Plan plan;
  for (const Source& source : node.sources) {
    if (source.value->node) plan.needs.push_back(source.value->traced_as);
    plan.bindings.push_back({Binding::Role::input, source.value->traced_as});
  }
  plan.bindings.push_back({Binding::Role::output, 0});
  plan.is_routine = plan.needs.empty();
  return plan;
}

}  // namespace

std::shared_ptr<const Plan> plan_for(const Request& request) {
  const Node& first = *request.trace[request.roots.front()].node;
  if (first.routine) return std::make_shared<const Plan>(plan_routine(first));
  auto& cache = immortal<PlanCache>();
  write_key(cache.key, request);
  const std::string_view key(reinterpret_cast<const char*>(cache.key.data()),
                             std::span(cache.key).size_bytes());
  std::shared_ptr<const Plan> plan = cache.plans.find(key);
  if (!plan) {
    plan = std::make_shared<const Plan>(lower(request));
    cache.plans.insert(key, plan);
  }
  return plan;
}

}  // namespace omniarray::detail
