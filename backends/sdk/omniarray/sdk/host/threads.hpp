// The one thing in which host backends differ.
#pragma once

#include <cstdint>
#include <functional>

namespace omniarray::sdk::host {

/// Does the items from `begin` up to `end`. It does not throw.
using Range = std::function<void(std::int64_t begin, std::int64_t end)>;

class Threads {
 public:
  virtual ~Threads() = default;
  /// How many threads `run` can use.
  [[nodiscard]] virtual int count() const = 0;
  /// Calls `range` on pieces that cover [0, items), in any order and on any threads, and waits for
  /// them. Several threads may call this at once. It is never called in a child of fork().
  virtual void run(std::int64_t items, const Range& range) = 0;
};

}  // namespace omniarray::sdk::host
