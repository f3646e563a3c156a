#include "handles.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace omniarray::cuda {
namespace {

/// Kernels load packs from a buffer as if it were one of ours. An allocation starts on a coarser
/// boundary, so rounding down stays inside it.
constexpr CUdeviceptr alignment = 64;

/// All zero for an address that CUDA does not know.
struct Allocation {
  explicit Allocation(CUdeviceptr address) {
    std::array names{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                     CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                     CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    std::array<void*, names.size()> values{&type, &is_managed, &ordinal, &start, &bytes};
    check(driver().pointer_attributes(names.size(), names.data(), values.data(), address),
          "describe a pointer");
  }

  unsigned type = 0;
  unsigned is_managed = 0;
  int ordinal = 0;
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
};

}  // namespace

Handles::Handles(int ordinal, const Queue& queue)
    : NativeHandles(OA_NATIVE_CUDA, reinterpret_cast<void*>(std::intptr_t{ordinal}), queue.context,
                    queue.stream),
      ordinal_(ordinal),
      queue_(queue) {}

Handles::Adopted Handles::adopt(void* handle, std::int64_t first, std::int64_t end) {
  const Current current(queue_);
  const CUdeviceptr low = reinterpret_cast<CUdeviceptr>(handle) + first;
  const Allocation found(low);
  const auto refuse = [&](const std::string& why) {
    throw sdk::Failure(OA_OVER_LIMIT, fmt::format("address {:#x} {}", low, why));
  };
  if (found.type != CU_MEMORYTYPE_DEVICE && found.is_managed == 0) refuse("is not device memory");
  if (found.ordinal != ordinal_ && found.is_managed == 0)
    refuse(fmt::format("belongs to cuda:{}", found.ordinal));
  const std::uint64_t left = found.start + found.bytes - low;
  if (std::cmp_greater(end - first, left))
    refuse(fmt::format("has {} bytes left in its allocation, not {}", left, end - first));
  return {reinterpret_cast<oa_buffer*>(low - low % alignment), low % alignment};
}

void Handles::disown(oa_buffer* /*buffer*/) {
  const Current current(queue_);
  check(driver().wait_for_stream(queue_.stream), "finish its work");
}

void Handles::settle() {
  const Current current(queue_);
  check(driver().wait_for_context(), "finish its work");
}

void Handles::order(void* first, void* then) {
  const Current current(queue_);
  const Owned<CUevent> mark = create_event(queue_, CU_EVENT_DISABLE_TIMING);
  check(driver().record_event(mark.get(), static_cast<CUstream>(first)), "record an event");
  check(driver().stream_wait(static_cast<CUstream>(then), mark.get(), 0), "order two streams");
}

}  // namespace omniarray::cuda
