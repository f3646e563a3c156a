#pragma once

#include "runtime/lru_cache.hpp"
#include "runtime/mutex.hpp"

namespace omniarray::detail {

/// Things that are slow to make, for any thread. None waits for another: threads that race each
/// make one, and the first is kept.
template <class T, std::size_t Capacity = 32>
class Memo {
 public:
  /// `make` gives a shared_ptr, and may throw.
  template <class Make>
  std::shared_ptr<T> get(std::string_view key, const Make& make) {
    std::unique_lock lock(mutex(Lock::kernels));
    if (std::shared_ptr<T> known = cache_.find(key)) return known;
    lock.unlock();
    std::shared_ptr<T> fresh = make();
    lock.lock();
    if (std::shared_ptr<T> known = cache_.find(key)) return known;
    cache_.insert(key, fresh);
    return fresh;
  }

 private:
  LruCache<T, Capacity> cache_;
};

}  // namespace omniarray::detail
