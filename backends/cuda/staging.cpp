#include "staging.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <vector>

namespace omniarray::cuda {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{2} << 20;
constexpr std::size_t max_direct_chunks = 16;
// So much can arrive while one kernel runs.
constexpr std::size_t max_detour_chunks = 64;
// One core cannot copy host memory as fast as the bus takes it.
constexpr std::size_t max_threads = 8;
constexpr std::size_t chunks_per_thread = 4;

}  // namespace

void Staging::GiveBack::operator()(Chunk* chunk) const {
  const std::lock_guard lock(staging->mutex_);
  staging->idle_.push_back(chunk);
  staging->returned_.notify_one();
}

Staging::Loan Staging::borrow(std::size_t max_chunks) {
  std::unique_lock lock(mutex_);
  const bool one_is_ready =
      !idle_.empty() && driver().query_event(idle_.front()->copied.get()) == CUDA_SUCCESS;
  if (!one_is_ready && chunks_.size() < max_chunks) {
    void* memory = nullptr;
    check(driver().allocate_pinned(&memory, chunk_bytes, 0), "allocate pinned memory");
    Owned<std::byte*> pinned(static_cast<std::byte*>(memory), Release{&queue_});
    chunks_.push_back({std::move(pinned), create_event(queue_, CU_EVENT_DISABLE_TIMING),
                       create_event(queue_, CU_EVENT_DISABLE_TIMING),
                       chunks_.size() * chunk_bytes});
    return {&chunks_.back(), GiveBack{this}};
  }
  returned_.wait(lock, [&] { return !idle_.empty(); });
  Loan loan(idle_.front(), GiveBack{this});
  idle_.pop_front();
  lock.unlock();
  if (!one_is_ready) check(driver().wait_for_event(loan->copied.get()), "finish its work");
  return loan;
}

void Staging::for_each_chunk(std::size_t bytes, std::size_t max_chunks, const Step& step) {
  const Current caller(queue_);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    const Current current(queue_);
    for (std::size_t offset = 0; (offset = next.fetch_add(chunk_bytes)) < bytes;) {
      step(*borrow(max_chunks), offset, std::min(chunk_bytes, bytes - offset));
    }
  };
  static const std::size_t cores = std::thread::hardware_concurrency();
  const std::size_t threads =
      std::min({bytes / (chunk_bytes * chunks_per_thread), max_threads, cores});
  std::vector<std::future<void>> helpers;
  for (std::size_t n = 1; n < threads; ++n) helpers.push_back(std::async(work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

bool Staging::takes_detour(std::size_t bytes) {
  if (bytes < chunk_bytes) return false;
  const Current current(queue_);
  if (driver().query_stream(queue_.stream) != CUDA_ERROR_NOT_READY) return false;
  const std::lock_guard lock(mutex_);
  if (detour_.stream == nullptr) {
    check(driver().create_stream(&detour_.stream, CU_STREAM_NON_BLOCKING), "create a stream");
  }
  return detour_.room != 0 ||
         driver().allocate(&detour_.room, max_detour_chunks * chunk_bytes) == CUDA_SUCCESS;
}

void Staging::upload(CUdeviceptr target, const std::byte* source, std::size_t bytes) {
  const bool is_indirect = takes_detour(bytes);
  const std::size_t max_chunks = is_indirect ? max_detour_chunks : max_direct_chunks;
  for_each_chunk(bytes, max_chunks, [&](Chunk& chunk, std::size_t offset, std::size_t size) {
    std::memcpy(chunk.memory.get(), source + offset, size);
    if (is_indirect) {
      const CUdeviceptr landing = detour_.room + chunk.landing;
      check(driver().copy_to_device(landing, chunk.memory.get(), size, detour_.stream),
            "copy to the device");
      check(driver().record_event(chunk.landed.get(), detour_.stream), "record an event");
      check(driver().stream_wait(queue_.stream, chunk.landed.get(), 0), "wait for a copy");
      check(driver().copy_on_device(target + offset, landing, size, queue_.stream),
            "copy on the device");
    } else {
      check(driver().copy_to_device(target + offset, chunk.memory.get(), size, queue_.stream),
            "copy to the device");
    }
    check(driver().record_event(chunk.copied.get(), queue_.stream), "record an event");
  });
}

void Staging::download(std::byte* target, CUdeviceptr source, std::size_t bytes) {
  for_each_chunk(bytes, max_direct_chunks, [&](Chunk& chunk, std::size_t offset, std::size_t size) {
    check(driver().copy_to_host(chunk.memory.get(), source + offset, size, queue_.stream),
          "copy from the device");
    check(driver().record_event(chunk.copied.get(), queue_.stream), "record an event");
    check(driver().wait_for_event(chunk.copied.get()), "finish its work");
    std::memcpy(target + offset, chunk.memory.get(), size);
  });
}

}  // namespace omniarray::cuda
