#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <new>
#include <omniarray/sdk/host/grid/stacks.hpp>

namespace omniarray::sdk::host {
namespace {

/// For printf, a signal handler, or a function that the user kept from being inlined.
constexpr std::size_t spare_bytes = 192 << 10;
/// Frames up to this size share pooled stacks. Larger ones would pin too much memory there.
constexpr std::size_t pooled_frame_bytes = 64 << 10;
/// Each top lies this much further into its page than the last, so that the frames of a group
/// spread over all the sets of the cache. It is an odd number of lines.
constexpr std::size_t stagger = 5 * std::size_t{64};
/// A guard page costs two of a process's 65,530 mappings. Frames are measured, so stacks beyond
/// this many can do without.
constexpr std::size_t max_guards = 12288;

std::atomic<std::size_t> guards_in_use = 0;

/// By processor, so that stacks are likely to be in its cache. It has no lock and no destructor,
/// and so works after a fork and during exit.
std::array<std::atomic<Stacks*>, 256> pool;

std::size_t own_slot() { return static_cast<unsigned>(sched_getcpu()) % pool.size(); }

}  // namespace

Stacks::Stacks(std::size_t count, std::size_t bytes) : bytes_(bytes), tops_(count) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  // A guard and a page to stagger in. An odd number of pages spreads over the sets of the TLB.
  const std::size_t stride = (((bytes + page - 1) / page + 2) | 1U) * page;
  mapped_bytes_ = count * stride;
  void* mapping = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = static_cast<char*>(mapping);
  madvise(mapping_, mapped_bytes_, MADV_NOHUGEPAGE);

  guards_ = count;
  if (guards_in_use.fetch_add(count) + count > max_guards) {
    guards_in_use -= count - 1;
    guards_ = 1;
  }
  for (std::size_t n = 0; n < count; ++n) {
    if (n < guards_) mprotect(mapping_ + n * stride, page, PROT_NONE);
    tops_[n] = mapping_ + (n + 1) * stride - n * stagger % page;
  }
}

Stacks::~Stacks() {
  munmap(mapping_, mapped_bytes_);
  guards_in_use -= guards_;
}

void ReturnToPool::operator()(Stacks* stacks) const {
  if (stacks->bytes() == pooled_frame_bytes + spare_bytes) {
    stacks = pool[own_slot()].exchange(stacks);
    // More threads than processors: what was there moves to the far end.
    if (stacks != nullptr) stacks = pool[pool.size() - 1 - own_slot()].exchange(stacks);
  }
  delete stacks;
}

std::unique_ptr<Stacks, ReturnToPool> borrow_stacks(std::size_t count, std::size_t frame_bytes) {
  const std::size_t bytes = std::max(frame_bytes, pooled_frame_bytes) + spare_bytes;
  std::unique_ptr<Stacks> stacks;
  if (frame_bytes <= pooled_frame_bytes) {
    stacks.reset(pool[own_slot()].exchange(nullptr));
    if (!stacks) stacks.reset(pool[pool.size() - 1 - own_slot()].exchange(nullptr));
  }
  if (!stacks || stacks->count() < count) stacks = std::make_unique<Stacks>(count, bytes);
  return {stacks.release(), {}};
}

}  // namespace omniarray::sdk::host
