// Stacks for work-items.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace omniarray::sdk::host {

/// Equal stacks in one mapping. Only the pages that are touched take memory.
class Stacks {
 public:
  /// Throws std::bad_alloc.
  Stacks(std::size_t count, std::size_t bytes);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  [[nodiscard]] char* const* tops() const { return tops_.data(); }
  [[nodiscard]] std::size_t count() const { return tops_.size(); }
  /// What each has at least.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::size_t bytes_;
  std::vector<char*> tops_;
  char* mapping_ = nullptr;
  std::size_t mapped_bytes_ = 0;
  std::size_t guards_ = 0;
};

struct ReturnToPool {
  void operator()(Stacks* stacks) const;
};

/// At least `count` stacks with room for a frame of `frame_bytes`, and for the library functions
/// that it calls.
std::unique_ptr<Stacks, ReturnToPool> borrow_stacks(std::size_t count, std::size_t frame_bytes);

}  // namespace omniarray::sdk::host
