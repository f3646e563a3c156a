#pragma once

#include <unistd.h>

#include <atomic>
#include <memory>
#include <new>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/sdk/host/threads.hpp>

namespace omniarray::sdk::host {

/// A backend's threads, with what every use of them needs.
class Workers {
 public:
  /// Without threads, all work is the caller's.
  explicit Workers(std::unique_ptr<Threads> threads) : threads_(std::move(threads)) {}

  [[nodiscard]] int count() const { return threads_ ? threads_->count() : 1; }

  /// Calls `body(begin, end)` on pieces of [0, items) in the default floating-point mode. It may
  /// throw only std::bad_alloc.
  template <class Body>
  void run(std::int64_t items, const Body& body) const {
    // Thread pools do not survive a fork.
    if (items == 1 || !threads_ || getpid() != owner_) {
      const abi::DefaultFloatMode mode;
      return body(0, items);
    }
    std::atomic<bool> is_out_of_memory = false;
    threads_->run(items, [&](std::int64_t begin, std::int64_t end) {
      const abi::DefaultFloatMode mode;
      try {
        body(begin, end);
      } catch (const std::bad_alloc&) {
        is_out_of_memory = true;
      }
    });
    if (is_out_of_memory) throw std::bad_alloc();
  }

 private:
  std::unique_ptr<Threads> threads_;
  pid_t owner_ = getpid();
};

}  // namespace omniarray::sdk::host
