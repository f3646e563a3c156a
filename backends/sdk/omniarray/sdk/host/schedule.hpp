// How each instruction runs for a choice of lanes. The interpreter and the generator both follow
// it.
#pragma once

#include <array>
#include <omniarray/sdk/host/isa.hpp>
#include <omniarray/sdk/host/lanes.hpp>
#include <vector>

namespace omniarray::sdk::host {

struct Step {
  /// The operands; for a sum of products by FMA, the two factors.
  std::array<int, 3> inputs{};
  /// In which a REDUCE, a SCAN or a KEYED accumulates; otherwise the result's.
  int total_dtype = 0;
  /// Whether the result differs from lane to lane.
  bool is_vector = false;
  /// Whether it works on a block of lanes. A REDUCE along the lanes does, and gives one value.
  bool is_blockwise = false;
  /// Whether a result that is not a vector is the input of a blockwise step.
  bool is_spread = false;
  /// Whether a LOAD has another offset in each lane.
  bool is_take = false;
  /// Whether a STORE goes lane by lane: it has a condition, or no one place for the block.
  bool is_put = false;
  /// Whether it is a SCAN that counts a condition, or the STORE that packs the values for which
  /// that holds. The scan then gives only the place of a block's first, in lane 0.
  bool is_compaction = false;
  int panel_axis = OA_NONE;
  /// Whether another step does its work.
  bool is_skipped = false;
  /// For a LOOP that only adds a contiguous row to a bin: its KEYED, which then takes whole rows.
  int row_sum = OA_NONE;
  /// For a STORE that takes whole rows from a LOAD: that. Its inputs are then the offsets of the
  /// two.
  int copied_load = OA_NONE;
};

struct LoopSchedule {
  std::vector<int> axes;    ///< outermost first; the lane axis, then the row axis, are last
  std::vector<int> totals;  ///< its REDUCE and SCAN instructions
  int size = 0;             ///< the instructions that stand in it
};

struct Schedule {
  Schedule(const Program& source, const Lanes& choice, const Isa& isa);

  const Program& program;
  Lanes lanes;
  std::vector<Step> steps;
  std::vector<oa_primitives> primitives;
  std::vector<LoopSchedule> loops;
  std::vector<int> panels;  ///< the loads that use one
  bool has_indexed_stores = false;
  /// Whether a store's rule needs the tasks to run one after another.
  bool is_sequential = false;
};

/// The most columns that the panel of a LOAD has in any task.
std::int64_t panel_columns(const Schedule& schedule, const std::int64_t* extents, int value);

/// The scratch memory for the panels, in blocks of `width` lanes. Each element has room for any
/// type.
std::size_t panel_bytes(const Schedule& schedule, const std::int64_t* extents, int width);

}  // namespace omniarray::sdk::host
