// Device memory that is kept for reuse.
#pragma once

#include <omniarray/plugin.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <omniarray/device.hpp>
#include <vector>

namespace omniarray::detail {

class MemoryPool;

struct ReturnToPool {
  void operator()(oa_buffer* buffer) const;
  MemoryPool* pool;  ///< null for memory that belongs to someone else
  std::uint64_t bytes;
};

/// Owns a block. The device's queue is in order, so it may be dropped once its last use is queued.
using Buffer = std::unique_ptr<oa_buffer, ReturnToPool>;

class MemoryPool {
 public:
  explicit MemoryPool(DeviceState& device) : device_(device) {}

  /// A block with undefined contents; null for 0 bytes. Throws MemoryError.
  Buffer acquire(std::uint64_t bytes);
  void trim();
  [[nodiscard]] MemoryUse use() const;

 private:
  friend ReturnToPool;
  struct Block {
    oa_buffer* buffer;
    std::uint64_t bytes;
    std::uint64_t released_at;
  };

  void release(oa_buffer* buffer, std::uint64_t bytes);
  oa_buffer* allocate(std::uint64_t bytes);
  /// Frees the blocks that have been idle longest, until no more than `keep` bytes are cached.
  void shrink_to(std::uint64_t keep);

  DeviceState& device_;
  // Guarded by Lock::pools.
  std::map<std::uint64_t, std::deque<Block>> idle_;  // by size, oldest first
  MemoryUse use_;
  std::uint64_t peak_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace omniarray::detail
