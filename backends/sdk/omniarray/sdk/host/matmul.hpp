// Matrix products on the host: the backend's threads each give OpenBLAS a tile of the result.
#pragma once

#include <omniarray/sdk/host/workers.hpp>
#include <omniarray/sdk/multiplier.hpp>

namespace omniarray::sdk::host {

class HostMultiplier final : public Multiplier {
 public:
  explicit HostMultiplier(const Workers& workers)
      : Multiplier("matmul (OpenBLAS)"), workers_(workers) {}

  [[nodiscard]] bool is_worthwhile(const oa_product& product) const noexcept override;
  void prepare(const oa_product& product) override;
  void multiply(const oa_product& product) override;

 private:
  const Workers& workers_;
};

}  // namespace omniarray::sdk::host
