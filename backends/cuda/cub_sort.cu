// One long row on CUB's radix sort. Each type that CUB sorts adds seconds to the build, so all but
// the plain cases are first turned into unsigned keys of 32 or 64 bits.
#include <cub/device/device_radix_sort.cuh>
#include <omniarray/abi/sort_keys.hpp>
#include <type_traits>

#include "cub_sort.hpp"

namespace omniarray::cuda {
namespace {

using Index = std::uint32_t;

constexpr Index block_size = 256;
constexpr Index thread_share = 4;
constexpr std::size_t alignment = 256;

struct Call {
  const oa_sort_job& job;
  char* scratch;
  std::size_t& bytes;
  cudaStream_t stream;
};

template <class Body>
__global__ void for_each_element(Index count, Body body) {
#pragma unroll
  for (Index n = 0; n < thread_share; ++n) {
    const Index i = (blockIdx.x * thread_share + n) * block_size + threadIdx.x;
    if (i < count) body(i);
  }
}

template <class Body>
cudaError_t launch(const Call& call, const Body& body) {
  const auto count = static_cast<Index>(call.job.length);
  const Index blocks = (count - 1) / (block_size * thread_share) + 1;
  for_each_element<<<blocks, block_size, 0, call.stream>>>(count, body);
  return cudaPeekAtLastError();
}

template <class Integer>
cudaError_t sort_integers(const Call& call) {
  return cub::DeviceRadixSort::SortKeys(
      call.scratch, call.bytes, reinterpret_cast<const Integer*>(call.job.source),
      reinterpret_cast<Integer*>(call.job.target), static_cast<Index>(call.job.length), 0,
      8 * sizeof(Integer), call.stream);
}

template <class Keys>
cudaError_t sort_by_keys(const Call& call, const Keys& keys) {
  using Bits = typename Keys::Bits;
  using Key = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;
  const auto count = static_cast<Index>(call.job.length);
  const bool wants_positions = abi::wants_positions(call.job);
  // A zero or a NaN gets its bits back from where it was.
  const bool has_places = wants_positions || Keys::is_real;

  std::size_t used = 0;
  const auto take = [&](std::size_t bytes) {
    void* part = call.scratch != nullptr ? call.scratch + used : nullptr;
    used += (bytes + alignment - 1) / alignment * alignment;
    return part;
  };
  cub::DoubleBuffer<Key> key_buffers;
  cub::DoubleBuffer<Index> place_buffers;
  for (const int side : {0, 1}) {
    key_buffers.d_buffers[side] = static_cast<Key*>(take(count * sizeof(Key)));
    if (has_places)
      place_buffers.d_buffers[side] = static_cast<Index*>(take(count * sizeof(Index)));
  }
  std::size_t own_bytes = call.bytes - used;
  const auto sort = [&, own = take(0)] {
    return has_places ? cub::DeviceRadixSort::SortPairs(own, own_bytes, key_buffers, place_buffers,
                                                        count, 0, 8 * sizeof(Bits), call.stream)
                      : cub::DeviceRadixSort::SortKeys(own, own_bytes, key_buffers, count, 0,
                                                       8 * sizeof(Bits), call.stream);
  };
  if (call.scratch == nullptr) {
    const cudaError_t status = sort();
    call.bytes = used + own_bytes;
    return status;
  }

  const auto* source = reinterpret_cast<const Bits*>(call.job.source);
  Key* row_keys = key_buffers.Current();
  Index* places = place_buffers.Current();
  cudaError_t status = launch(call, [=] __device__(Index i) {
    row_keys[i] = keys.key(source[i]);
    if (has_places) places[i] = i;
  });
  if (status == cudaSuccess) status = sort();
  if (status != cudaSuccess) return status;

  row_keys = key_buffers.Current();
  places = place_buffers.Current();
  auto* positions = reinterpret_cast<std::int64_t*>(call.job.target);
  auto* sorted = reinterpret_cast<Bits*>(call.job.target);
  return launch(call, [=] __device__(Index i) {
    if (wants_positions) {
      positions[i] = places[i];
    } else {
      const Bits bits = keys.element(row_keys[i]);
      sorted[i] = Keys::has_twins(bits) ? source[places[i]] : bits;
    }
  });
}

cudaError_t sort(const Call& call) {
  if (call.job.flags == 0) {
    if (call.job.dtype == OA_INT32) return sort_integers<std::int32_t>(call);
    if (call.job.dtype == OA_INT64) return sort_integers<std::int64_t>(call);
    if (call.job.dtype == OA_UINT32) return sort_integers<std::uint32_t>(call);
    if (call.job.dtype == OA_UINT64) return sort_integers<std::uint64_t>(call);
  }
  return abi::with_sort_keys(call.job, [&](auto keys) { return sort_by_keys(call, keys); });
}

}  // namespace
}  // namespace omniarray::cuda

const char* oa_cub_sort(const oa_sort_job& job, void* scratch, std::size_t& bytes,
                        CUstream stream) {
  const cudaError_t status =
      omniarray::cuda::sort({job, static_cast<char*>(scratch), bytes, stream});
  if (status == cudaSuccess) return nullptr;
  cudaGetLastError();  // or the next call would find it
  return cudaGetErrorString(status);
}
