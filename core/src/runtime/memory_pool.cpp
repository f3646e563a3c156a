#include "runtime/memory_pool.hpp"

#include <fmt/core.h>

#include <bit>

#include "runtime/device_state.hpp"
#include "runtime/mutex.hpp"
#include "runtime/profiler.hpp"
#include "runtime/settings.hpp"
#include "runtime/status.hpp"

namespace omniarray::detail {
namespace {

/// However little is in use, the pool may keep this much.
constexpr std::uint64_t idle_allowance = 64 << 20;

/// Sixteen sizes to an octave: a block is at most 6% larger than was asked for.
std::uint64_t size_class(std::uint64_t bytes) {
  const std::uint64_t step = std::max<std::uint64_t>(64, std::bit_floor(bytes) / 16);
  return (bytes + step - 1) & ~(step - 1);
}

/// OMNIARRAY_POISON. It pauses while a profile is taken, which would count its uploads.
bool is_poisoning() {
  static const bool is_on = setting("POISON") == "1";
  return is_on && !profiler::active();
}

/// The bytes make a huge value of every wide type. A NaN could pass for an expected one.
void poison(DeviceState& device, oa_buffer* buffer, std::uint64_t bytes) {
  const std::vector<std::byte> piece(std::min<std::uint64_t>(bytes, 1 << 20), std::byte{0x7b});
  for (std::uint64_t done = 0; done < bytes; done += piece.size()) {
    device.upload(buffer, done, piece.data(), std::min<std::uint64_t>(bytes - done, piece.size()));
  }
}

}  // namespace

void ReturnToPool::operator()(oa_buffer* buffer) const {
  if (pool != nullptr) pool->release(buffer, bytes);
}

Buffer MemoryPool::acquire(std::uint64_t bytes) {
  if (bytes == 0) return {};
  bytes = size_class(bytes);
  std::unique_lock lock(mutex(Lock::pools));
  oa_buffer* buffer = nullptr;
  if (const auto found = idle_.find(bytes); found != idle_.end() && !found->second.empty()) {
    buffer = found->second.back().buffer;
    found->second.pop_back();
    use_.cached -= bytes;
  } else {
    // Sizes that keep changing must not pile up: the idle blocks stay within the program's own
    // peak.
    const std::uint64_t keep = peak_ + idle_allowance;
    lock.unlock();
    shrink_to(keep);
    buffer = allocate(bytes);
    lock.lock();
  }
  use_.in_use += bytes;
  peak_ = std::max(peak_, use_.in_use);
  if (profiler::active()) profiler::note_memory(static_cast<std::int64_t>(bytes));
  lock.unlock();
  Buffer block(buffer, {this, bytes});
  if (is_poisoning()) poison(device_, buffer, bytes);
  return block;
}

oa_buffer* MemoryPool::allocate(std::uint64_t bytes) {
  for (bool trimmed = false;; trimmed = true) {
    try {
      return device_.allocate(bytes);
    } catch (const MemoryError&) {
      if (trimmed) {
        throw MemoryError(fmt::format("{}: out of memory: cannot allocate {} bytes with {} in use",
                                      device_.info().id, bytes, use().in_use));
      }
    }
    trim();
    device_.synchronize();  // a driver may hold freed memory until queued work is done with it
  }
}

void MemoryPool::release(oa_buffer* buffer, std::uint64_t bytes) {
  const std::uint64_t cap = std::max(device_.info().memory_bytes / 4, idle_allowance);
  {
    const std::scoped_lock lock(mutex(Lock::pools));
    idle_[bytes].push_back({buffer, bytes, ++clock_});
    use_.in_use -= bytes;
    use_.cached += bytes;
    if (profiler::active()) profiler::note_memory(-static_cast<std::int64_t>(bytes));
    if (use_.cached <= cap) return;
  }
  shrink_to(cap);
}

void MemoryPool::shrink_to(std::uint64_t keep) {
  std::vector<Block> evicted;
  {
    const std::scoped_lock lock(mutex(Lock::pools));
    while (use_.cached > keep) {
      std::deque<Block>* oldest = nullptr;
      for (auto& [size, blocks] : idle_) {
        if (blocks.empty()) continue;
        if (oldest == nullptr || blocks.front().released_at < oldest->front().released_at) {
          oldest = &blocks;
        }
      }
      evicted.push_back(oldest->front());
      oldest->pop_front();
      use_.cached -= evicted.back().bytes;
    }
  }
  for (const Block& block : evicted) device_.deallocate(block.buffer, block.bytes);
}

void MemoryPool::trim() { shrink_to(0); }

MemoryUse MemoryPool::use() const {
  const std::scoped_lock lock(mutex(Lock::pools));
  return use_;
}

}  // namespace omniarray::detail
