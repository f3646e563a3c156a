#include "sort.hpp"

#include <omniarray/abi/sort_keys.hpp>
#include <omniarray/sdk/companion.hpp>

#include "cub_sort.hpp"

namespace omniarray::cuda {
namespace {

/// The shortest rows for CUB. It takes them one at a time, so each of several must fill the GPU.
constexpr std::int64_t min_length_alone = 1 << 16;
constexpr std::int64_t min_length_of_several = 1 << 22;

oa_buffer* advanced(oa_buffer* buffer, std::uint64_t bytes) {
  return reinterpret_cast<oa_buffer*>(reinterpret_cast<CUdeviceptr>(buffer) + bytes);
}

}  // namespace

void Sorter::sort(const oa_sort_job& job) {
  const bool is_long = job.length >= (job.rows == 1 ? min_length_alone : min_length_of_several);
  if (!is_long || job.length > INT32_MAX || !sort_with_cub(job)) kernels_.sort(job);
}

bool Sorter::sort_with_cub(const oa_sort_job& job) {
  const Current current(queue_);
  static const auto cub_sort =
      reinterpret_cast<decltype(&oa_cub_sort)>(sdk::find_in_companion("sort_cub", "oa_cub_sort"));
  oa_sort_job row = job;
  row.rows = 1;
  std::size_t bytes = 0;
  if (cub_sort == nullptr || cub_sort(row, nullptr, bytes, queue_.stream) != nullptr) return false;
  const sdk::Scratch scratch(pool_, bytes);
  for (std::int64_t n = 0; n < job.rows; ++n) {
    if (const char* cause = cub_sort(row, scratch.buffer(), bytes, queue_.stream)) {
      throw sdk::Failure(OA_FAILED, std::string("CUB cannot sort: ") + cause);
    }
    row.source = advanced(row.source, abi::source_bytes(row));
    row.target = advanced(row.target, abi::target_bytes(row));
  }
  return true;
}

}  // namespace omniarray::cuda
