// A grid kernel's machine code.
#pragma once

#include <omniarray/abi/source.h>
#include <omniarray/sdk/host/grid/grid_task.h>

#include <cstddef>
#include <string>
#include <vector>

namespace omniarray::sdk::host {

/// A copy of an oa_source.
struct GridSource {
  explicit GridSource(const oa_source& source);

  [[nodiscard]] bool uses_barriers() const { return (flags & OA_SOURCE_USES_BARRIERS) != 0; }
  /// Whether the kernel can tell how the grid is cut.
  [[nodiscard]] bool sees_groups() const {
    return (flags & (OA_SOURCE_USES_BARRIERS | OA_SOURCE_USES_GROUPS)) != 0;
  }

  std::string name;
  std::string text;
  unsigned flags;
  std::vector<oa_parameter> parameters;
};

class GridCode {
 public:
  /// Compiles it, or takes it from the cache. Only wide code can run a wide launch.
  GridCode(const GridSource& source, bool is_wide);

  /// Fills in the functions of `task`, and runs it.
  void run(oa_grid_task& task) const;

  /// The stack that a work-item needs.
  [[nodiscard]] std::size_t frame_bytes() const { return frame_bytes_; }
  /// The size of the kernel's own __local variables.
  [[nodiscard]] std::size_t local_bytes() const { return local_bytes_; }

 private:
  [[nodiscard]] std::size_t measure_frame() const;

  void (*entry_)(const oa_grid_task*);
  std::size_t frame_bytes_;
  std::size_t local_bytes_;
};

}  // namespace omniarray::sdk::host
