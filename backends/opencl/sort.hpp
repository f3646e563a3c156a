// The sort extension: the shared kernels on a GPU, and the host's sort on a CPU.
#pragma once

#include <mutex>
#include <omniarray/sdk/gpu/sort.hpp>
#include <omniarray/sdk/host/sort.hpp>

#include "queue.hpp"

namespace omniarray::opencl {

class Sorter final : public sdk::Sorter {
 public:
  Sorter(sdk::gpu::Device& device, const Queue& queue)
      : has_groups_(device.tuning().group_size > 1), queue_(queue), kernels_(device) {}

  [[nodiscard]] bool is_available() const {
    return has_groups_ || sdk::host::Sorter::is_available();
  }

  void sort(const oa_sort_job& job) override;

 private:
  /// Without groups of several threads, the kernels would merge runs of a few elements.
  bool has_groups_;
  const Queue& queue_;
  sdk::gpu::MergeSorter kernels_;
  sdk::host::Workers caller_{nullptr};
  sdk::host::Sorter host_{caller_};
  /// PoCL finds a mapping by its address, so one thread's unmap could free another's.
  std::mutex mapping_;
};

}  // namespace omniarray::opencl
