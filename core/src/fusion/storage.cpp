#include "fusion/storage.hpp"

#include <algorithm>
#include <cmath>

#include "array/overlap.hpp"
#include "fusion/evaluate.hpp"
#include "fusion/sharing.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {
namespace {

/// A launch costs about as much as copying this many bytes.
constexpr double launch_bytes = 64 << 10;

/// Whether `update` can be computed straight into `target`.
bool can_write_directly(const Value& update, const Source& target) {
  const std::scoped_lock lock(mutex(Lock::graph));
  return update.node && std::ranges::none_of(update.node->sources, [&](const Source& source) {
           return source.value == target.value && conflicts(source.layout, target.layout);
         });
}

}  // namespace

void Storage::rebind(ValuePtr value) {
  if (value->sharers > 0 && value != value_) value = snapshot(value);
  ++value->storages;
  if (value_) --value_->storages;
  value_ = std::move(value);
}

void Storage::make_private(const Value* update) {
  if (is_shared()) return;
  evaluate({&value_, 1});
  std::vector<ValuePtr> readers;
  std::unique_lock lock(mutex(Lock::graph));
  double cost = 0;
  for (const std::weak_ptr<Value>& entry : value_->readers) {
    ValuePtr reader = entry.lock();
    if (!reader || !reader->node || reader.get() == update) continue;
    if (!readers.empty() && readers.back() == reader) continue;
    cost += launch_bytes + static_cast<double>(reader->bytes());
    // A write must neither wait for another array's kernel, nor fail with it.
    if (reader->awaits_promise) cost = INFINITY;
    readers.push_back(std::move(reader));
  }
  // The cheaper of two ways: run the readers now, or leave them the old contents and write to a
  // copy.
  if (value_->storages == 1 && !value_->lender &&
      cost < launch_bytes + static_cast<double>(value_->bytes())) {
    lock.unlock();
    evaluate(readers);
    lock.lock();
    if (value_->launches_reading == 0) {
      value_->readers.clear();
      value_->index_bound = 0;
      return;
    }
  }
  lock.unlock();
  const ValuePtr copy = record_copy(whole(value_), value_->dtype);
  evaluate({&copy, 1});
  rebind(copy);
}

void Storage::write(const Layout& layout, ValuePtr update) {
  if (is_covered_by(layout)) {
    if (!is_shared()) return rebind(std::move(update));
    const std::scoped_lock lock(mutex(Lock::graph));
    value_->faults.clear();
  }
  if (layout.size() == 0) return;
  make_private(update.get());
  const Source target{value_, layout};
  if (!can_write_directly(*update, target)) {
    evaluate({&update, 1});
    update = record_copy(whole(update), update->dtype);
  }
  evaluate_into(update, target);
}

void Storage::scatter(const Layout& layout, Node store) {
  for (Source& source : store.sources) {
    // Shared memory may be the target's under another name.
    if (source.value == value_ || source.value->sharers > 0)
      source = whole(record_copy(source, source.value->dtype));
  }
  make_private();
  // Not recorded, since that may evaluate a value, and this one means nothing without its target.
  const auto update = std::make_shared<Value>(value_->device, value_->dtype, layout.shape);
  update->node = std::move(store);
  evaluate_into(update, {value_, layout});
}

}  // namespace omniarray::detail
