// Matrix products on CLBlast.
#pragma once

#include <array>
#include <atomic>
#include <omniarray/sdk/multiplier.hpp>

#include "properties.hpp"
#include "queue.hpp"

namespace omniarray::opencl {

class Clblast final : public sdk::Multiplier {
 public:
  Clblast(const Properties& device, Queue& queue, oa_pool* pool)
      : Multiplier("matmul (CLBlast)"), device_(device), queue_(queue), pool_(pool) {}

  [[nodiscard]] bool is_worthwhile(const oa_product& product) const noexcept override;
  void prepare(const oa_product& product) override;
  void multiply(const oa_product& product) override;

 private:
  const Properties& device_;
  Queue& queue_;
  oa_pool* pool_;
  /// For each type, whether CLBlast has built its program for one matrix, and that for a batch.
  std::array<std::array<std::atomic<bool>, 2>, 4> is_built_{};
};

}  // namespace omniarray::opencl
