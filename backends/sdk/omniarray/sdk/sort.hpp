// The sort extension as a C++ class.
#pragma once

#include <omniarray/abi/sort.h>

#include <omniarray/sdk/backend.hpp>

namespace omniarray::sdk {

/// Give `table()` from Device::extension, for the name OA_SORT_EXTENSION.
class Sorter {
 public:
  Sorter() = default;
  Sorter(const Sorter&) = delete;
  Sorter& operator=(const Sorter&) = delete;
  virtual ~Sorter() = default;

  /// Any thread may call this at any time. Report failure by throwing.
  virtual void sort(const oa_sort_job& job) = 0;

  [[nodiscard]] const oa_sort_extension* table() const { return &table_; }

 private:
  oa_sort_extension table_{
      sizeof(oa_sort_extension), this, [](void* context, const oa_sort_job* job, oa_error* error) {
        return guarded(error, [&] { static_cast<Sorter*>(context)->sort(*job); });
      }};
};

}  // namespace omniarray::sdk
