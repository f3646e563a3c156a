// A binary that the driver has loaded, with its one kernel.
#pragma once

#include "driver.hpp"
#include "grid_kernel.hpp"

namespace omniarray::cuda {

class Module final : public Entry {
 public:
  Module(const Queue& queue, const Binary& binary);

  [[nodiscard]] std::uint64_t max_threads() const override { return max_threads_; }
  [[nodiscard]] std::uint64_t static_shared_bytes() const override { return static_shared_bytes_; }
  void allow_shared_bytes(std::uint64_t bytes) override;
  /// The driver bounds its own queue: this waits when that is full.
  void launch(const Launch& launch) const override;
  void finish() const override;

 private:
  const Queue& queue_;
  Owned<CUmodule> module_;
  CUfunction function_ = nullptr;
  int max_threads_ = 0;
  int static_shared_bytes_ = 0;
};

}  // namespace omniarray::cuda
