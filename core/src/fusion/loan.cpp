#include "fusion/loan.hpp"

#include <utility>

#include "fusion/evaluate.hpp"
#include "fusion/sharing.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

/// Whether the one holder of a value may write to it. If so, it is made ready for that.
bool claim(const ValuePtr& value) {
  const std::scoped_lock lock(mutex(Lock::graph));
  if (value->node || value->may_fail || value->lender || value.use_count() != 1) return false;
  value->index_bound = 0;
  return true;
}

ValuePtr allocate_like(const Value& value) {
  return allocate(value.device, value.dtype, value.shape);
}

}  // namespace

Loan::Loan(std::shared_ptr<Storage> storage, Use use, bool is_deferred) : use_(use) {
  if (use != Use::read && !is_deferred) {
    storage_ = std::move(storage);
    return;
  }
  value_ = storage->value();
  if (use != Use::read) promise(*storage);
  // Another storage may share the value, and must not write to it in place meanwhile.
  const std::scoped_lock lock(mutex(Lock::graph));
  reading_ = value_.get();
  ++reading_->launches_reading;
}

void Loan::promise(Storage& storage) {
  promise_ = record(value_->device, value_->dtype, value_->shape, {.kind = NodeKind::promise});
  promise_->filled_by = fork_generation();
  storage.rebind(promise_);
}

Loan::~Loan() {
  if (promise_) fail(nullptr);
  stop_reading();
}

void Loan::stop_reading() {
  if (reading_ == nullptr) return;
  const std::scoped_lock lock(mutex(Lock::graph));
  --std::exchange(reading_, nullptr)->launches_reading;
}

oa_buffer* Loan::open() {
  if (use_ == Use::read) {
    evaluate_for_reading(value_);
  } else if (promise_) {
    ValuePtr own = take_contents();
    stop_reading();
    value_ = std::move(own);
  } else if (use_ == Use::update || storage_->is_shared()) {
    evaluate_for_reading(storage_->value());
    storage_->make_private();
    value_ = storage_->value();
  } else {
    value_ = claim(storage_->value()) ? storage_->value() : allocate_like(*storage_->value());
  }
  return value_->buffer.get();
}

ValuePtr Loan::take_contents() {
  if (use_ == Use::update) evaluate_for_reading(value_);
  if (claim(value_)) return value_;
  if (use_ == Use::overwrite) return allocate_like(*value_);
  ValuePtr copy = record_copy(whole(value_), value_->dtype);
  evaluate({&copy, 1});
  return copy;
}

void Loan::close() {
  finish_shared_use(*value_);
  if (storage_) storage_->rebind(value_);
  if (!promise_) return;
  const ValuePtr promise = std::move(promise_);
  const std::scoped_lock lock(mutex(Lock::graph));
  promise->buffer = std::move(value_->buffer);
  promise->node.reset();
  promise->filled_by = 0;
  condition(Lock::graph).notify_all();
}

void Loan::fail(const std::exception_ptr& error) {
  if (!promise_) return;
  const ValuePtr promise = std::move(promise_);
  const std::scoped_lock lock(mutex(Lock::graph));
  promise->failure = error;
  promise->filled_by = 0;
  condition(Lock::graph).notify_all();
}

}  // namespace omniarray::detail
