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
    Owned<CUevent> landed;  ///< follows its last copy on the side stream
    std::size_t landing;    ///< the offset of its room in the detour
  };
  /// An upload's target may be in use by the kernels queued so far, but this room is not. So the
  /// bytes cross the bus on a side stream while those run, and the queue only copies them on.
  /// Like the queue, it lasts as long as the process.
  struct Detour {
    CUstream stream = nullptr;
    CUdeviceptr room = 0;
  };
  struct GiveBack {
    void operator()(Chunk* chunk) const;
    Staging* staging;
  };
  using Loan = std::unique_ptr<Chunk, GiveBack>;
  using Step = std::function<void(Chunk& chunk, std::size_t offset, std::size_t bytes)>;

  /// A chunk that no copy is using. It waits for one once there are `max_chunks`.
  Loan borrow(std::size_t max_chunks);
  /// False if the queue is idle, or the device has no room for the detour.
  bool takes_detour(std::size_t bytes);
  void for_each_chunk(std::size_t bytes, std::size_t max_chunks, const Step& step);

  const Queue& queue_;
  Detour detour_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::deque<Chunk> chunks_;
  std::deque<Chunk*> idle_;  ///< the longest idle first
};

}  // namespace omniarray::cuda
