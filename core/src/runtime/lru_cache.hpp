#pragma once

#include <xxhash.h>

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

namespace omniarray::detail {

/// Shared objects by a key of bytes, of which the Capacity most recently used are kept. It has no
/// lock.
template <class T, std::size_t Capacity>
class LruCache {
 public:
  /// Null if absent.
  std::shared_ptr<T> find(std::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->second;
  }

  /// `key` must be absent.
  void insert(std::string_view key, std::shared_ptr<T> object) {
    entries_.emplace_front(key, std::move(object));
    index_.emplace(entries_.front().first, entries_.begin());
    if (entries_.size() > Capacity) {
      index_.erase(entries_.back().first);
      entries_.pop_back();
    }
  }

 private:
  struct Hash {
    std::size_t operator()(std::string_view key) const {
      return XXH3_64bits(key.data(), key.size());
    }
  };
  using Entries = std::list<std::pair<std::string, std::shared_ptr<T>>>;

  Entries entries_;
  std::unordered_map<std::string_view, typename Entries::iterator, Hash> index_;
};

}  // namespace omniarray::detail
