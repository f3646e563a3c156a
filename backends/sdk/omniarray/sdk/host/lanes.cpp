#include <algorithm>
#include <cmath>
#include <omniarray/sdk/host/lanes.hpp>

namespace omniarray::sdk::host {
namespace {

/// How many float32 values one lane may add in float32. A nested loop gets more, since it is where
/// the arithmetic is.
constexpr std::int64_t max_main_chain = 128;
constexpr std::int64_t max_nested_chain = 1024;

/// A longer row is worth the instructions that find its place, run for it alone.
constexpr std::int64_t max_copied_row_bytes = 1024;

// Rough costs in cycles.
constexpr double lane_cost = 0.1;
constexpr double packing_cost = 0.3;
constexpr double near_stride_cost = 1;
constexpr double far_stride_cost = 3;
constexpr double scalar_cost = 1;
constexpr double tail_cost = 20;
constexpr double fold_cost = 60;

bool has_nested_loops(const Program& program) {
  return program.loops.size() > (program.main_loop == OA_NONE ? 1U : 2U);
}

/// Whether the program is a scan that ends with an indexed store.
bool compacts(const Program& program) {
  return program.kind == OA_PROGRAM_SCAN &&
         program.offset_of(program.loop_end[program.main_loop] - 1) != OA_NONE;
}

bool is_strided_load(const Program& program, int value, int axis) {
  const oa_instruction& load = program[value];
  if (load.opcode != OA_OP_LOAD || load.operands[0] != OA_NONE) return false;
  return program.stride(load.index, axis) != 0 && program.stride(load.index, axis) != 1;
}

int row_axis(const Program& program, int lane_axis) {
  if (program.loops.size() > 1 || program.axis_count() == 1) return OA_NONE;
  for (int value = 0; value < program.size(); ++value) {
    for (int axis = 0; is_strided_load(program, value, lane_axis) && axis < program.axis_count();
         ++axis) {
      if (program.stride(program[value].index, axis) == 1) return axis;
    }
  }
  return OA_NONE;
}

/// Whether a map ends by storing a LOAD, both contiguous along the last axis, where nothing else
/// varies, and either has an offset that varies along the axis before.
bool copies_rows(const Program& program) {
  const int last = program.axis_count() - 1;
  const int store = program.size() - 1;
  if (program.loops.size() > 1 || last == 0 || program[store].opcode != OA_OP_STORE) return false;
  const int load = program[store].operands[0];
  if (program[load].opcode != OA_OP_LOAD || program[store].operands[2] != OA_NONE ||
      program[store].combiner == OA_STORE_GREATEST) {
    return false;
  }
  for (int value = 0; value < store; ++value) {
    if (value != load && (program.varies[value] & axis_bit(last)) != 0) return false;
  }
  bool is_indexed = false;
  for (const int value : {load, store}) {
    const int offset = program.offset_of(value);
    if (program.stride(program[value].index, last) != 1) return false;
    if (offset != OA_NONE && (program.varies[offset] & axis_bit(last - 1)) == 0) return false;
    is_indexed = is_indexed || offset != OA_NONE;
  }
  return is_indexed;
}

Lanes along(const Program& program, const oa_launch& launch, int loop, int axis) {
  const std::int64_t extent = launch.extents[axis];
  // Four vectors of totals stay in registers. Without any, longer blocks read memory better.
  const bool is_plain = (loop == 0 || compacts(program)) && !has_nested_loops(program);
  Lanes lanes{.loop = loop,
              .axis = axis,
              .width = extent <= 48                 ? 16
                       : extent >= 2048 && is_plain ? 256
                                                    : 64};
  lanes.row_axis = row_axis(program, axis);
  for (int inner = 1; inner < std::ssize(program.loops); ++inner) {
    const std::int64_t trips = program.trips(launch, inner);
    const std::int64_t chain =
        inner == loop ? trips / extent * ((extent - 1) / lanes.width + 1) : trips;
    if (chain > (inner == program.main_loop ? max_main_chain : max_nested_chain)) {
      lanes.long_loops |= std::uint64_t{1} << inner;
    }
    lanes.has_wide_positions = lanes.has_wide_positions || trips > INT32_MAX - lanes.width;
  }
  return lanes;
}

double cost_of(const Program& program, const oa_launch& launch, const Lanes& lanes) {
  const auto extent = static_cast<double>(launch.extents[lanes.axis]);
  const double blocks = std::ceil(extent / lanes.width);
  const double tails = launch.extents[lanes.axis] % lanes.width != 0 ? 1 : 0;
  const double block_rows = iterations(program, launch, lanes.loop) / extent;
  double cost = lanes.loop == 0 ? 0 : fold_cost * iterations(program, launch, 0);
  for (int value = 0; value < program.size(); ++value) {
    const int loop = program.loop_of[value];
    const double runs = iterations(program, launch, loop);
    if (!is_within(program, loop, lanes.loop)) {
      cost += runs * scalar_cost;
      continue;
    }
    cost += runs / extent * blocks * lanes.width * lane_cost;
    const oa_instruction& instruction = program[value];
    if (instruction.opcode != OA_OP_LOAD && instruction.opcode != OA_OP_STORE) continue;
    const std::int64_t stride = std::abs(program.stride(launch, instruction.index, lanes.axis));
    const int offset = program.offset_of(value);
    if (offset != OA_NONE && (program.varies[offset] & axis_bit(lanes.axis)) != 0) {
      cost += runs * far_stride_cost;
    } else if (panel_axis(program, lanes, value) != OA_NONE) {
      cost += block_rows * extent *
              (loop == 0 ? 1 : static_cast<double>(program.trips(launch, loop))) * packing_cost;
    } else if (stride > 1) {
      cost += runs * (stride < 16 ? near_stride_cost : far_stride_cost);
    } else if (stride == 1) {
      cost += runs / extent * tails * tail_cost;
    }
  }
  return cost;
}

bool keeps_positions(const Program& program, int loop) {
  for (int value = program.loop_begin[loop] + 1; value < program.loop_end[loop]; ++value) {
    if (program.loop_of[value] == loop && abi::has_position(program[value].combiner)) return true;
  }
  return false;
}

}  // namespace

bool is_within(const Program& program, int loop, int ancestor) {
  while (loop > ancestor) loop = program.loops[loop].parent;
  return loop == ancestor;
}

double iterations(const Program& program, const oa_launch& launch, int loop) {
  double count = 1;
  for (; loop != OA_NONE; loop = program.loops[loop].parent) {
    count *= static_cast<double>(program.trips(launch, loop));
  }
  return count;
}

int panel_axis(const Program& program, const Lanes& lanes, int value) {
  if (!is_strided_load(program, value, lanes.axis)) return OA_NONE;
  const int loop = program.loop_of[value];
  if (loop == 0) {
    const bool has_rows =
        lanes.row_axis != OA_NONE && program.stride(program[value].index, lanes.row_axis) == 1;
    return has_rows ? lanes.row_axis : OA_NONE;
  }
  if (loop == program.main_loop || lanes.is_long(loop)) return OA_NONE;
  const AxisSet known = program.axes_of(0) | program.axes_of(lanes.loop) | program.axes_of(loop);
  return (program.varies[value] & ~known) == 0 ? program.loops[loop].first_axis : OA_NONE;
}

Lanes choose_lanes(const Program& program, const oa_launch& launch) {
  if (program.main_loop == OA_NONE && program.loops[0].axis_count == 1) {
    return along(program, launch, 0, 0);
  }
  if (const int last = program.axis_count() - 1;
      copies_rows(program) &&
      launch.extents[last] * program.bytes_of(program.instructions.back().dtype) <=
          max_copied_row_bytes) {
    Lanes lanes = along(program, launch, 0, last - 1);
    lanes.row_axis = OA_NONE;
    lanes.copied_axis = last;
    return lanes;
  }
  Lanes best;
  double least = INFINITY;
  for (const int loop : {program.main_loop, 0}) {
    if (loop == OA_NONE) continue;
    const int last = program.loops[loop].first_axis + program.loops[loop].axis_count - 1;
    // Each lane must meet its positions in rising order, for the first of equals to win.
    const int first = keeps_positions(program, loop) ? last : program.loops[loop].first_axis;
    for (int axis = last; axis >= first; --axis) {
      const Lanes lanes = along(program, launch, loop, axis);
      const double cost = cost_of(program, launch, lanes);
      if (cost < least) {
        least = cost;
        best = lanes;
      }
    }
  }
  return best;
}

}  // namespace omniarray::sdk::host
