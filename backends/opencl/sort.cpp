#include "sort.hpp"

#include <omniarray/abi/sort_keys.hpp>

namespace omniarray::opencl {
namespace {

/// A buffer at a host address, after all the work in the queue. On a CPU nothing is copied.
auto mapped(const Queue& queue, oa_buffer* buffer, cl_map_flags access, std::uint64_t bytes) {
  auto* const memory = reinterpret_cast<cl_mem>(buffer);
  cl_int status = CL_SUCCESS;
  void* address = clEnqueueMapBuffer(queue.get(), memory, CL_TRUE, access, 0, bytes, 0, nullptr,
                                     nullptr, &status);
  check(status, "map a buffer");
  const auto unmap = [commands = queue.get(), memory](oa_buffer* own) {
    clEnqueueUnmapMemObject(commands, memory, own, 0, nullptr, nullptr);
  };
  return std::unique_ptr<oa_buffer, decltype(unmap)>(static_cast<oa_buffer*>(address), unmap);
}

}  // namespace

void Sorter::sort(const oa_sort_job& job) {
  if (has_groups_) return kernels_.sort(job);
  const std::scoped_lock lock(mapping_);
  const auto source = mapped(queue_, job.source, CL_MAP_READ, abi::source_bytes(job));
  const auto target =
      mapped(queue_, job.target, CL_MAP_WRITE_INVALIDATE_REGION, abi::target_bytes(job));
  oa_sort_job on_host = job;
  on_host.source = source.get();
  on_host.target = target.get();
  host_.sort(on_host);
}

}  // namespace omniarray::opencl
