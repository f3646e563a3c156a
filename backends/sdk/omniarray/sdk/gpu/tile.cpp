#include <omniarray/sdk/gpu/tile.hpp>

namespace omniarray::sdk::gpu {

std::int64_t tile_count(const Program& program, const oa_launch& launch, int loop,
                        const Tile& tile) {
  std::int64_t count = tile.outer.spacing;
  for (int n = 0; n < program.loops[loop].axis_count; ++n) {
    const int axis = program.loops[loop].first_axis + n;
    count *= tile.radix(axis, launch.extents[axis]);
  }
  return count;
}

Pack pack_of(const Analysis& analysis, int value, const Runs& runs) {
  constexpr int widest_vector = 16;  // OpenCL C has none with more elements
  const Program& program = analysis.program;
  const int limit = power_within(analysis.tuning.pack_bytes / analysis.bytes(value), widest_vector);
  Pack best;
  for (int axis = 0; axis < program.axis_count(); ++axis) {
    if (program.stride(program[value].index, axis) != 1) continue;
    const int width = std::min(limit, runs[axis] & -runs[axis]);
    if (width > best.width) best = {axis, width};
  }
  return best;
}

}  // namespace omniarray::sdk::gpu
