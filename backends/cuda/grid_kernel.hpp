// A user's kernel: how its grid becomes CUDA launches. It needs no driver.
#pragma once

#include <functional>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/gpu/grid.hpp>

#include "compiler.hpp"

namespace omniarray::cuda {

/// What cuLaunchKernel takes.
struct Launch {
  sdk::gpu::Extents blocks;
  sdk::gpu::Extents threads;
  std::uint64_t shared_bytes;
  const void* const* parameters;
};

/// A kernel that the driver has loaded.
class Entry {
 public:
  virtual ~Entry() = default;
  /// In a block, as its registers allow.
  [[nodiscard]] virtual std::uint64_t max_threads() const = 0;
  [[nodiscard]] virtual std::uint64_t static_shared_bytes() const = 0;
  /// Raises the limit on a launch's dynamic shared memory, which is 48 KiB at first.
  virtual void allow_shared_bytes(std::uint64_t bytes) = 0;
  /// Any thread may call this at any time.
  virtual void launch(const Launch& launch) const = 0;
  /// Waits for the device's queue.
  virtual void finish() const = 0;
};

struct GridLimits {
  std::uint64_t units;
  std::uint64_t shared_bytes;  ///< for a block that asks for all there is
};

using Loader = std::function<std::unique_ptr<Entry>(const Build&)>;

std::unique_ptr<sdk::GridKernel> build_grid_kernel(const oa_source& source,
                                                   const GridLimits& limits, Loader load);

}  // namespace omniarray::cuda
