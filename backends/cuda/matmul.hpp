// Matrix products on cuBLAS.
#pragma once

#include <mutex>
#include <omniarray/sdk/multiplier.hpp>

#include "driver.hpp"

namespace omniarray::cuda {

class Cublas final : public sdk::Multiplier {
 public:
  explicit Cublas(const Queue& queue) : Multiplier("matmul (cuBLAS)"), queue_(queue) {}

  [[nodiscard]] bool is_worthwhile(const oa_product& product) const noexcept override;
  void prepare(const oa_product& product) override;
  void multiply(const oa_product& product) override;

 private:
  const Queue& queue_;
  /// A product may be several kernels that share the handle's workspace, so they must not mingle.
  std::mutex mutex_;
  void* handle_ = nullptr;  ///< made by the first product, and as lasting as the queue
};

}  // namespace omniarray::cuda
