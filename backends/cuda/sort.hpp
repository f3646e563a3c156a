// The sort extension: CUB for long rows, and the shared kernels for the rest.
#pragma once

#include <omniarray/sdk/gpu/sort.hpp>

#include "driver.hpp"

namespace omniarray::cuda {

class Sorter final : public sdk::Sorter {
 public:
  Sorter(sdk::gpu::Device& device, const Queue& queue)
      : pool_(device.pool()), queue_(queue), kernels_(device) {}

  void sort(const oa_sort_job& job) override;

 private:
  /// False, with nothing done, if the companion is missing or has no code for this GPU or driver.
  bool sort_with_cub(const oa_sort_job& job);

  oa_pool* pool_;
  const Queue& queue_;
  sdk::gpu::MergeSorter kernels_;
};

}  // namespace omniarray::cuda
