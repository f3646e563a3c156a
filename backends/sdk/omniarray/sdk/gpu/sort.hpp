// The sort extension on the shared kernels: a merge sort, for rows of any length.
#pragma once

#include <map>
#include <mutex>
#include <omniarray/sdk/gpu/device.hpp>
#include <omniarray/sdk/sort.hpp>

namespace omniarray::sdk::gpu {

class MergeSorter : public Sorter {
 public:
  explicit MergeSorter(Device& device) : device_(device) {}

  void sort(const oa_sort_job& job) override;

 private:
  class Passes;

  /// Builds the kernel for a step of jobs like this one, unless it is known.
  Function& function_for(const oa_sort_job& job, int step, int group_size);

  Device& device_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Function>> functions_;  ///< by name
};

}  // namespace omniarray::sdk::gpu
