// Chooses which axis of a launch is spread over vector lanes.
#pragma once

#include <compare>
#include <omniarray/sdk/program.hpp>

namespace omniarray::sdk::host {

/// What a launch decides about its kernel. It follows from extents and strides alone.
struct Lanes {
  /// Whether a loop is too long for float32 totals and for panels.
  [[nodiscard]] bool is_long(int number) const { return (long_loops >> number & 1U) != 0; }

  auto operator<=>(const Lanes&) const = default;

  int loop = 0;  ///< the root or the main loop
  int axis = 0;
  int width = 0;  ///< lanes in a block: a power of two
  /// In a map: a root axis that runs inside each block, because some input is contiguous along it
  /// and not along the lanes. A task has at most `max_rows` of it.
  int row_axis = OA_NONE;
  /// In a map that only moves short rows to or from indexed places: their axis, which gets no loop.
  int copied_axis = OA_NONE;
  std::uint64_t long_loops = 0;
  bool has_wide_positions = false;  ///< whether some loop has 2^31 iterations or more
};

constexpr std::int64_t max_rows = 32;

Lanes choose_lanes(const Program& program, const oa_launch& launch);

/// If a LOAD is strided across lanes and a block reads a short row for each, the axis of that row.
/// The rows are then transposed once per block, into a panel. Otherwise OA_NONE.
int panel_axis(const Program& program, const Lanes& lanes, int value);

/// Whether `loop` is `ancestor` or lies inside it.
bool is_within(const Program& program, int loop, int ancestor);

/// How often a loop's body runs in the whole launch.
double iterations(const Program& program, const oa_launch& launch, int loop);

}  // namespace omniarray::sdk::host
