#include "fusion/launch.hpp"

#include <algorithm>
#include <utility>

#include "fusion/routine.hpp"
#include "fusion/sharing.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

/// With more unread error words than this behind a value, its launch waits and reads them.
constexpr std::size_t max_unread_faults = 32;

void note_inlined(const Trace& trace) {
  int highest = 0;
  for (const Trace::Entry& entry : trace.entries()) {
    if ((*entry.value)->node) highest = std::max(highest, (*entry.value)->generation);
  }
  for (const Trace::Entry& entry : trace.entries()) {
    Value& value = **entry.value;
    if (value.node && value.generation == 0 && entry.other_owners > 0) {
      value.generation = std::min(highest + 1, last_generation);
    }
  }
}

/// All that a launch takes from the graph, so that it can run without the lock.
class Launch {
 public:
  Launch(const Request& request, const Plan& plan, const ValuePtr& target)
      : plan_(plan), target_(target.get()) {
    const Trace& trace = request.trace;
    for (const int number : request.roots) roots_.push_back(*trace.entries()[number].value);
    for (const Binding& binding : plan.bindings) {
      const bool is_input = binding.role == Binding::Role::input;
      buffers_.push_back(is_input ? trace[binding.number].buffer.get() : nullptr);
      if (!is_input) continue;
      inputs_.push_back(*trace.entries()[binding.number].value);
      merge(faults_, inputs_.back()->faults);
    }
    if (target) merge(faults_, target->faults);
    for (const int number : plan.scalars) scalars_.push_back(trace[number].node->scalar);
    for (const int number : plan.checks) {
      const Node& check = *trace[number].node;
      checks_.push_back({check.operation, static_cast<std::int64_t>(check.scalar)});
    }
    note_inlined(trace);
  }

  void mark(bool is_running) {
    for (const ValuePtr& root : roots_) root->filled_by = is_running ? fork_generation() : 0;
    for (const ValuePtr& input : inputs_) input->launches_reading += is_running ? 1 : -1;
    if (!is_running) condition(Lock::graph).notify_all();
  }

  void run() {
    DeviceState& device = roots_.front()->device;
    std::uint64_t output_bytes = 0;
    for (const ValuePtr& root : roots_) {
      if (target_ == nullptr) outputs_.push_back(device.pool().acquire(root->bytes()));
      output_bytes += root->bytes();
    }
    if (!checks_.empty()) faults_.push_back(std::make_shared<Fault>(device, std::move(checks_)));
    for (std::size_t slot = 0; slot < buffers_.size(); ++slot) {
      const auto [role, number] = plan_.bindings[slot];
      if (role == Binding::Role::error_words) buffers_[slot] = faults_.back()->words();
      if (role == Binding::Role::output) {
        buffers_[slot] = (target_ != nullptr ? target_->buffer : outputs_[number]).get();
      }
    }
    if (plan_.is_routine) {
      run_routine(*roots_.front(), {buffers_.data(), buffers_.size()});
    } else {
      plan_.kernel->launch({.struct_size = sizeof(oa_launch),
                            .buffers = buffers_.data(),
                            .extents = plan_.extents.data(),
                            .offsets = plan_.offsets.data(),
                            .strides = plan_.strides.data(),
                            .scalars = scalars_.data(),
                            .bins = plan_.bins},
                           output_bytes);
    }
    for (const ValuePtr& input : inputs_) finish_shared_use(*input);
    if (target_ != nullptr) finish_shared_use(*target_);
    if (faults_.size() > (device.is_host() ? 0 : max_unread_faults)) settle(faults_);
  }

  void publish() {
    for (std::size_t n = 0; n < roots_.size(); ++n) {
      Value& filled = target_ != nullptr ? *target_ : *roots_[n];
      filled.faults = faults_;
      filled.may_fail = !faults_.empty();
      if (target_ != nullptr) continue;
      filled.buffer = std::move(outputs_[n]);
      for (Source& source : filled.node->sources) inputs_.push_back(std::move(source.value));
      filled.node.reset();
    }
  }

  /// Drops the graph behind the roots, which may hand memory back to the driver.
  void release() { inputs_.clear(); }

 private:
  template <class T>
  using List = boost::container::small_vector<T, 8>;

  const Plan& plan_;
  Value* target_;
  Values roots_;
  Values inputs_;  ///< once published, also all that the roots' nodes held
  List<oa_buffer*> buffers_;
  List<oa_scalar> scalars_;
  List<Buffer> outputs_;
  std::vector<Fault::Check> checks_;
  Faults faults_;
};

}  // namespace

bool wait_for_other_threads(const Trace& trace, std::unique_lock<std::mutex>& lock) {
  const int generation = fork_generation();
  const bool is_busy = std::ranges::any_of(trace.entries(), [&](const Trace::Entry& entry) {
    return (*entry.value)->filled_by == generation;
  });
  if (is_busy) condition(Lock::graph).wait(lock);
  return is_busy;
}

void launch(const Request& request, const Plan& plan, const ValuePtr& target,
            std::unique_lock<std::mutex>& lock) {
  Launch work(request, plan, target);
  work.mark(true);
  lock.unlock();
  try {
    work.run();
  } catch (...) {
    lock.lock();
    work.mark(false);
    throw;
  }
  lock.lock();
  work.mark(false);
  work.publish();
  lock.unlock();
  work.release();
  lock.lock();
}

}  // namespace omniarray::detail
