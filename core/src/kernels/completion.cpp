#include "kernels/completion.hpp"

#include "runtime/mutex.hpp"

namespace omniarray {
namespace detail {

Completion::Completion(const WorkQueue& queue) : queue_(&queue), generation_(fork_generation()) {}

void Completion::finish(Ending ending) {
  // Under one lock, so that whoever sees the ending finds its callbacks queued, and in order.
  const std::scoped_lock lock(mutex(Lock::events));
  ending_ = std::move(ending);
  for (std::function<void()>& callback : callbacks_) callback_queue().push(std::move(callback));
  callbacks_.clear();
  condition(Lock::events).notify_all();
}

const Ending& Completion::ending() {
  std::unique_lock lock(mutex(Lock::events));
  if (!ending_ && generation_ != fork_generation()) {
    throw DeviceError("this launch had not finished when the process forked");
  }
  if (!ending_ && queue_ == WorkQueue::current()) {
    throw ValueError("this event cannot finish while its own thread waits for it; use then()");
  }
  condition(Lock::events).wait(lock, [this] { return ending_.has_value(); });
  return *ending_;
}

bool Completion::is_done() {
  std::unique_lock lock(mutex(Lock::events));
  if (!ending_) return generation_ != fork_generation();
  std::shared_ptr<DeviceState::Event> mark = late_mark_;
  lock.unlock();
  try {
    if (ending_->stopwatch) return ending_->stopwatch->is_done();
    DeviceState* device = ending_->device;
    if (device == nullptr) return true;
    if (!mark) {
      mark = std::make_shared<DeviceState::Event>(device->record_event());
      const std::scoped_lock again(mutex(Lock::events));
      if (!late_mark_) late_mark_ = mark;
    }
    if (*mark) return device->is_done(*mark);
    device->synchronize();
  } catch (const Error&) {
    return true;  // and waiting gives the error
  }
  return true;
}

void Completion::wait() {
  const Ending& end = ending();
  if (end.outcome.error) std::rethrow_exception(end.outcome.error);
  if (end.stopwatch) {
    static_cast<void>(end.stopwatch->seconds());
  } else if (end.device != nullptr) {
    end.device->synchronize();
  }
}

Outcome Completion::outcome() {
  try {
    wait();
    return ending_->read_value ? Outcome{.value = ending_->read_value()} : ending_->outcome;
  } catch (...) {
    return {.error = std::current_exception()};
  }
}

double Completion::seconds() {
  wait();
  if (ending_->stopwatch) return ending_->stopwatch->seconds();
  if (ending_->device == nullptr) return 0;
  throw ValueError("seconds: this launch was made with `timed` off");
}

std::shared_ptr<Completion> Completion::then(std::function<void(const Outcome&)> callback) {
  auto next = std::make_shared<Completion>(callback_queue());
  auto job = [self = shared_from_this(), next, call = std::move(callback)] {
    Ending end;
    try {
      call(self->outcome());
    } catch (...) {
      end.outcome.error = std::current_exception();
    }
    next->finish(std::move(end));
  };
  const std::scoped_lock lock(mutex(Lock::events));
  if (ending_ || generation_ != fork_generation()) {
    callback_queue().push(std::move(job));
  } else {
    callbacks_.emplace_back(std::move(job));
  }
  return next;
}

}  // namespace detail

bool Event::is_done() const { return !completion_ || completion_->is_done(); }

void Event::wait() const {
  if (completion_) completion_->wait();
}

Outcome Event::outcome() const { return completion_ ? completion_->outcome() : Outcome(); }

double Event::seconds() const { return completion_ ? completion_->seconds() : 0; }

Event Event::then(std::function<void(const Outcome&)> callback) const {
  if (!callback) throw ValueError("then: the callback is empty");
  const auto source =
      completion_ ? completion_ : std::make_shared<detail::Completion>(detail::Ending());
  return Event(source->then(std::move(callback)));
}

}  // namespace omniarray
