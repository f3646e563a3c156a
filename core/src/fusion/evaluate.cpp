#include "fusion/evaluate.hpp"

#include <algorithm>
#include <omniarray/errors.hpp>

#include "fusion/launch.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

constexpr std::size_t max_outputs = 8;
/// How many of the following values are considered for a kernel, so that a long list costs linear
/// time.
constexpr std::size_t max_candidates = 32;

std::span<const ValuePtr> window(std::span<const ValuePtr> values, std::size_t first) {
  return values.subspan(first, std::min(values.size() - first, max_candidates));
}

bool is_kind(const Value& value, NodeKind kind) { return value.node && value.node->kind == kind; }

/// Whether `other` may be a further output of the kernel for `first`. The outputs of one kernel
/// share its errors, so neither may have a check that the other lacks.
bool can_share_kernel(const Value& first, const Value& other) {
  if (!other.node || &other.device != &first.device) return false;
  if (is_kind(first, NodeKind::keyed) && is_kind(other, NodeKind::keyed)) {
    const auto& ours = first.node->sources;
    const auto& theirs = other.node->sources;
    return ours[0] == theirs[0] && first.shape[0] == other.shape[0] && !ours[1].value->may_fail &&
           !theirs[1].value->may_fail;
  }
  const auto is_plain = [](const Value& value) {
    return !value.may_fail && !is_kind(value, NodeKind::scan) && !is_kind(value, NodeKind::keyed) &&
           !is_kind(value, NodeKind::routine);
  };
  return is_plain(first) && is_plain(other) && first.shape == other.shape;
}

/// One call's work. It holds Lock::graph except while it waits or launches.
class Evaluation {
 public:
  explicit Evaluation(std::span<const ValuePtr> goals) : goals_(goals) {
    if (const auto hook = evaluation_hook.load()) hook();
    lock_.lock();
  }

  void fill(std::span<const ValuePtr> values) {
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (values.data() == goals_.data()) current_goal_ = n;
      while (values[n]->node) advance(group(values[n], window(values, n + 1)), nullptr);
    }
  }

  /// Takes one step towards computing `roots`. Returns true if that step computed them.
  bool advance(const Values& roots, const Source* target) {
    Trace trace;
    boost::container::small_vector<int, max_outputs> numbers;
    for (const ValuePtr& root : roots) numbers.push_back(trace.add(root));
    std::sort(numbers.begin(), numbers.end());
    if (wait_for_other_threads(trace, lock_)) return false;

    const Request request{
        trace, {numbers.data(), numbers.size()}, target != nullptr ? &target->layout : nullptr};
    const std::shared_ptr<const Plan> plan = plan_for(request);
    if (plan->kernel || plan->is_routine) {
      launch(request, *plan, target != nullptr ? target->value : nullptr, lock_);
      return true;
    }
    if (plan->splits) {
      for (const ValuePtr& root : roots) {
        while (root->node) advance({root}, nullptr);
      }
      return true;
    }
    Values needs;
    for (const int number : plan->needs) needs.push_back(*trace.entries()[number].value);
    fill({needs.data(), needs.size()});
    return false;
  }

 private:
  /// `first`, and the candidates that can share its kernel.
  Values group(const ValuePtr& first, std::span<const ValuePtr> candidates) {
    Values roots{first};
    const auto consider = [&](const ValuePtr& other) {
      if (roots.size() < max_outputs && can_share_kernel(*first, *other) &&
          std::ranges::count(roots, other) == 0) {
        roots.push_back(other);
      }
    };
    if (!is_kind(*first, NodeKind::keyed)) {
      std::ranges::for_each(candidates, consider);
      return roots;
    }
    // Finding the keys may be most of the work, so every sum that will need them comes along.
    Trace all;
    for (const ValuePtr& goal : window(goals_, current_goal_)) all.add(goal);
    for (const Trace::Entry& entry : all.entries()) {
      // One that waits for another keyed sum could be waiting for this very kernel.
      const Value& other = **entry.value;
      if (is_kind(other, NodeKind::keyed) && !all.of(*other.node->sources[1].value).has_keyed_sum)
        consider(*entry.value);
    }
    return roots;
  }

  std::span<const ValuePtr> goals_;
  std::size_t current_goal_ = 0;
  std::unique_lock<std::mutex> lock_{mutex(Lock::graph), std::defer_lock};
};

}  // namespace

std::atomic<void (*)()> evaluation_hook = nullptr;

void evaluate(std::span<const ValuePtr> values) { Evaluation(values).fill(values); }

void evaluate_into(const ValuePtr& value, const Source& target) {
  Evaluation evaluation({&value, 1});
  while (!evaluation.advance({value}, &target)) {
  }
}

void evaluate_for_reading(const ValuePtr& value) {
  evaluate({&value, 1});
  Faults faults;
  {
    const std::scoped_lock lock(mutex(Lock::graph));
    if (!value->may_fail) return;
    faults = value->faults;
  }
  settle(faults);
  if (!faults.empty()) throw IndexError(faults.front()->message());
  const std::scoped_lock lock(mutex(Lock::graph));
  value->faults.clear();
  value->may_fail = false;
}

}  // namespace omniarray::detail
