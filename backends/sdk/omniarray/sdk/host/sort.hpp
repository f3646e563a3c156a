// Sorting in host memory. The work is in the companion sort_highway, which is built from sorting/.
#pragma once

#include <omniarray/sdk/companion.hpp>
#include <omniarray/sdk/host/workers.hpp>
#include <omniarray/sdk/sort.hpp>

/// What the companion exports. The job's buffers are host addresses.
extern "C" [[gnu::visibility("default")]] void oa_highway_sort(
    const oa_sort_job& job, const omniarray::sdk::host::Workers& workers);

namespace omniarray::sdk::host {

class Sorter final : public sdk::Sorter {
 public:
  explicit Sorter(const Workers& workers) : workers_(workers) {}

  /// Loads the companion, if it is there. Without it, do not call `sort`.
  static bool is_available() { return entry() != nullptr; }

  void sort(const oa_sort_job& job) override { entry()(job, workers_); }

 private:
  using Entry = decltype(&oa_highway_sort);

  static Entry entry() {
    static const auto found =
        reinterpret_cast<Entry>(find_in_companion("sort_highway", "oa_highway_sort"));
    return found;
  }

  const Workers& workers_;
};

}  // namespace omniarray::sdk::host
