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

void Storage::rebind(ValuePtr fresh) {
  if (fresh->sharers > 0 && fresh != value()) fresh = snapshot(fresh);
  ++fresh->storages;
  if (value()) --value()->storages;
  cells_[current_] = std::move(fresh);
  cells_[1 - current_].reset();
}

bool Storage::settle_readers(const Value* update) {
  evaluate({&value(), 1});
  std::vector<ValuePtr> readers;
  std::unique_lock lock(mutex(Lock::graph));
  double cost = 0;
  for (const std::weak_ptr<Value>& entry : value()->readers) {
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
  if (value()->storages != 1 || value()->lender ||
      cost >= launch_bytes + static_cast<double>(value()->bytes())) {
    lock.unlock();  // before the readers are dropped
    return false;
  }
  lock.unlock();
  evaluate(readers);
  readers.clear();
  lock.lock();
  if (value()->launches_reading != 0) return false;
  value()->readers.clear();
  value()->index_bound = 0;
  return true;
}

ValuePtr Storage::filled_copy() const {
  ValuePtr copy = record_copy(whole(value()), value()->dtype);
  evaluate({&copy, 1});
  return copy;
}

void Storage::make_private(const Value* update) {
  cells_[1 - current_].reset();
  if (!is_shared() && !settle_readers(update)) rebind(filled_copy());
}

ValuePtr Storage::share() {
  const std::scoped_lock lock(sharing_);
  // Counting first makes whatever other threads record from now on run at once.
  if (value()->sharers++ > 0) return value();
  ValuePtr copy;
  try {
    if (settle_readers(nullptr)) return value();
    copy = filled_copy();
  } catch (...) {
    --value()->sharers;
    throw;
  }
  --value()->sharers;
  --value()->storages;
  copy->sharers = copy->storages = 1;
  cells_[1 - current_] = std::move(copy);
  current_ = 1 - current_;
  return value();
}

void Storage::write(const Layout& layout, ValuePtr update) {
  if (!is_shared() && is_covered_by(layout)) return rebind(std::move(update));
  // The outside would never hear of a bad index.
  if (is_shared() && may_fail(*update)) evaluate_for_reading(update);
  if (layout.size() == 0) return;
  make_private(update.get());
  const Source target{value(), layout};
  if (!can_write_directly(*update, target)) {
    evaluate({&update, 1});
    update = record_copy(whole(update), update->dtype);
  }
  evaluate_into(update, target);
}

void Storage::scatter(const Layout& layout, Node store) {
  for (Source& source : store.sources) {
    // Shared memory may be the target's under another name.
    if (source.value == value() || source.value->sharers > 0)
      source = whole(record_copy(source, source.value->dtype));
  }
  make_private();
  // Not recorded, since that may evaluate a value, and this one means nothing without its target.
  const auto update = std::make_shared<Value>(value()->device, value()->dtype, layout.shape);
  update->node = std::move(store);
  evaluate_into(update, {value(), layout});
}

}  // namespace omniarray::detail
