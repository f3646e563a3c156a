#pragma once

#include <atomic>

namespace omniarray::sdk::host {

/// What `slot` owns, from `make` if it is still null. No lock is held, so racing threads may each
/// make one; all get the same.
template <class T, class Make>
const T& made_once(std::atomic<const T*>& slot, const Make& make) {
  const T* present = slot;
  if (present != nullptr) return *present;
  const T* fresh = new T(make());
  if (slot.compare_exchange_strong(present, fresh)) return *fresh;
  delete fresh;
  return *present;
}

}  // namespace omniarray::sdk::host
