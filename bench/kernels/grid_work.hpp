// The grid kernels that are timed, with their inputs.
#pragma once

#include <string_view>

#include "contest.hpp"

namespace bench {

/// One launch, whose inputs are on the default device.
struct GridWork {
  oa::Grid grid;  ///< with the group size that a GPU programmer would give
  oa::Arguments arguments;
  oa::Array result;  ///< the oracle holds for one launch, if this starts as zeros
  Oracle oracle;
};

struct GridRow {
  std::string kernel;
  std::string_view source;
  bool needs_groups;
  std::int64_t cpu_size;
  std::int64_t gpu_size;
  GridWork (*prepare)(std::int64_t size);
};

/// For every source.
inline constexpr const char* grid_options = "-D TILE=16 -D T=float";

std::vector<GridRow> grid_rows();

}  // namespace bench
