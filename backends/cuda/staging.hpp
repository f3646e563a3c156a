// Transfers through pinned chunks, which the GPU copies several times as fast as pageable memory.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "driver.hpp"

namespace omniarray::cuda {

/// Any thread may call it at any time.
class Staging {
 public:
  explicit Staging(const Queue& queue) : queue_(queue) {}

  /// Returns once `source` has been read.
  void upload(CUdeviceptr target, const std::byte* source, std::size_t bytes);
  void download(std::byte* target, CUdeviceptr source, std::size_t bytes);

 private:
  struct Chunk {
    Owned<std::byte*> memory;
    Owned<CUevent> copied;  ///< follows the last copy that uses the memory
  };
  struct GiveBack {
    void operator()(Chunk* chunk) const;
    Staging* staging;
  };
  using Loan = std::unique_ptr<Chunk, GiveBack>;
  using Step = std::function<void(Chunk& chunk, std::size_t offset, std::size_t bytes)>;

  /// A chunk that no copy is using.
  Loan borrow();
  void for_each_chunk(std::size_t bytes, const Step& step);

  const Queue& queue_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::deque<Chunk> chunks_;
  std::deque<Chunk*> idle_;  ///< the longest idle first
};

}  // namespace omniarray::cuda
