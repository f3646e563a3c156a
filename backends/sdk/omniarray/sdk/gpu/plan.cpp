#include <cstdlib>
#include <omniarray/sdk/gpu/planner.hpp>

namespace omniarray::sdk::gpu {
namespace {

constexpr std::int64_t cache_line_bytes = 128;
// A lane should have this many tiles, or combining the lanes costs more than their work.
constexpr std::int64_t tiles_per_lane = 4;
constexpr std::int64_t builtin_total_bytes = 16;
constexpr int max_scan_batch = 16;

}  // namespace

int tiled_loop(const Program& program, Schedule schedule) {
  return schedule == Schedule::reduce || schedule == Schedule::scan ? program.main_loop : 0;
}

int group_size(const Tuning& tuning, Schedule schedule) {
  const bool keyed = schedule == Schedule::keyed_tables || schedule == Schedule::keyed_atomic;
  return static_cast<int>(keyed ? tuning.keyed_group_size : tuning.group_size);
}

std::int64_t total_bytes(const Analysis& analysis) {
  if (analysis.user_total == OA_NONE) return builtin_total_bytes;
  return std::max(builtin_total_bytes, power_covering(analysis.bytes(analysis.user_total)));
}

// An odd number keeps the lanes in different banks of local memory.
int scan_batch(const Analysis& analysis) {
  const Tuning& tuning = analysis.tuning;
  const std::int64_t room = std::min(tuning.batch_bytes, tuning.table_bytes / tuning.group_size);
  return std::max(power_within(room / analysis.bytes(analysis.user_total), max_scan_batch) - 1, 2);
}

Plan plan_launch(const Analysis& analysis, const oa_launch& launch) {
  return Planner(analysis, launch).plan();
}

Planner::Planner(const Analysis& analysis, const oa_launch& launch)
    : analysis_(analysis),
      program_(analysis.program),
      tuning_(analysis.tuning),
      launch_(launch),
      rows_(program_.trips(launch, 0)) {}

Plan Planner::plan() && {
  Variant& variant = plan_.variant;
  variant.narrow = fits_narrow();
  variant.blocked = program_.loops.size() > 1 && is_large();
  variant.reciprocals =
      std::ranges::all_of(analysis_.divisors, [&](int value) { return is_positive(value); });
  if (program_.kind == OA_PROGRAM_KEYED) {
    plan_keyed();
  } else if (program_.kind == OA_PROGRAM_SCAN) {
    plan_scan(prefers_lanes_fastest());
  } else if (program_.kind == OA_PROGRAM_REDUCE && !suits_a_thread_per_row()) {
    plan_reduce(prefers_lanes_fastest());
  } else {
    plan_map();
  }
  variant.aligned = is_aligned(variant.tile, true);
  return plan_;
}

void Planner::plan_map() {
  plan_.variant.tile = map_tile();
  Layout layout{.tiles = tile_count(program_, launch_, 0, plan_.variant.tile)};
  const std::int64_t threads = tuning_.group_size;
  // A tile with inner loops may be any amount of work, so it is never held back.
  const std::int64_t least = program_.loops.size() > 1 ? 1 : tuning_.min_share;
  layout.share = threads * std::max(least, ceil_div(layout.tiles, threads * tuning_.max_groups));
  layout.groups = ceil_div(layout.tiles, layout.share);
  plan_.add(phase_only, layout);
}

void Planner::plan_reduce(bool lanes_fastest) {
  Variant& variant = plan_.variant;
  variant.schedule = Schedule::reduce;
  if (variant.blocked) variant.tile = reduce_tile();
  const std::int64_t tiles = tile_count(program_, launch_, program_.main_loop, variant.tile);
  const Layout layout = split(spread(rows_, tiles, lanes_fastest, tuning_.group_size));
  plan_.local_bytes = workspace_bytes();
  if (layout.splits == 1) return plan_.add(phase_only, layout);

  const auto reductions = std::ssize(program_.find(OA_OP_REDUCE, program_.main_loop));
  plan_.scratch_bytes = reductions * rows_ * layout.splits * total_bytes(analysis_);
  plan_.add(phase_partial, layout);
  Layout finish = spread(rows_, layout.splits, true, tuning_.group_size);
  finish.splits = layout.splits;
  plan_.add(phase_finish, finish);
}

void Planner::plan_scan(bool lanes_fastest) {
  Variant& variant = plan_.variant;
  variant.schedule = Schedule::scan;
  const int loop = program_.main_loop;
  if (variant.blocked) variant.tile = scan_tile(lanes_fastest);
  const std::int64_t tiles = tile_count(program_, launch_, loop, variant.tile);
  const Layout layout = split(spread(rows_, tiles, lanes_fastest, tuning_.group_size));
  plan_.local_bytes = workspace_bytes();
  if (layout.splits == 1) return plan_.add(phase_only, layout);

  plan_.scratch_bytes = rows_ * layout.splits * total_bytes(analysis_);
  plan_.add(phase_partial, layout);
  plan_.add(phase_finish, layout);
}

std::int64_t Planner::workspace_bytes() const {
  const std::int64_t builtin = tuning_.group_size * builtin_total_bytes;
  if (analysis_.user_total == OA_NONE) return builtin;
  const std::int64_t each = program_.kind == OA_PROGRAM_SCAN ? scan_batch(analysis_) : 1;
  // The last term is room to align them.
  return std::max(builtin, tuning_.group_size * each * analysis_.bytes(analysis_.user_total)) +
         total_bytes(analysis_);
}

// Adjacent threads should step along the axis on which they touch the fewest cache lines.
bool Planner::prefers_lanes_fastest() const {
  const int loop = program_.main_loop;
  const auto cost_along = [&](int axis) {
    std::int64_t cost = 0;
    for (const int value : analysis_.loops[loop].accesses) {
      const bool moves = (program_.varies[value] & program_.axes_of(loop)) != 0;
      const std::int64_t stride = std::abs(program_.stride(launch_, program_[value].index, axis));
      if (moves) cost += std::min(stride * analysis_.bytes(value), cache_line_bytes);
    }
    return cost;
  };
  return rows_ == 1 || cost_along(analysis_.last_axis(loop)) < cost_along(analysis_.last_axis(0));
}

bool Planner::suits_a_thread_per_row() const {
  return rows_ >= tuning_.saturation() && program_.loops[program_.main_loop].axis_count == 1 &&
         !prefers_lanes_fastest();
}

bool Planner::fits_narrow() const {
  // Doubles cannot overflow, and are exact near the limit.
  const auto fits = [&](double count) { return count < static_cast<double>(tuning_.narrow_limit); };
  for (int loop = 0; loop < std::ssize(program_.loops); ++loop) {
    if (!fits(static_cast<double>(program_.trips(launch_, loop)))) return false;
  }
  for (int access = 0; access < program_.access_count(); ++access) {
    double reach = 0;
    for (int axis = 0; axis < program_.axis_count(); ++axis) {
      reach += std::abs(static_cast<double>(program_.stride(launch_, access, axis))) *
               static_cast<double>(launch_.extents[axis] - 1);
    }
    if (!fits(reach)) return false;
  }
  return std::ranges::all_of(analysis_.outputs, [&](const KeyedOutput& output) {
    return fits(static_cast<double>(std::max(rows_, launch_.bins)) *
                static_cast<double>(columns(output)));
  });
}

bool Planner::is_positive(int scalar_value) const {
  const oa_scalar bits = launch_.scalars[program_[scalar_value].index];
  const abi::TypeRow& type = abi::types[program_[scalar_value].dtype];
  return bits != 0 && (type.kind != OA_KIND_SIGNED || bits >> (8 * type.bytes - 1) == 0);
}

// Whether the busiest loop has enough iterations in all to repay a larger kernel.
bool Planner::is_large() const {
  for (int loop = 0; loop < std::ssize(program_.loops); ++loop) {
    double iterations = 1;
    for (int outer = loop; outer != OA_NONE; outer = program_.loops[outer].parent) {
      iterations *= static_cast<double>(program_.trips(launch_, outer));
    }
    if (iterations >= static_cast<double>(tuning_.saturation() * tiles_per_lane)) return true;
  }
  return false;
}

Layout Planner::spread(std::int64_t rows, std::int64_t tiles, bool lanes_fastest,
                       std::int64_t threads) const {
  Layout layout{.tiles = tiles, .share = tiles, .splits = 1, .rows = rows};
  layout.lanes_fastest = lanes_fastest ? 1 : 0;
  const std::int64_t wanted =
      std::max(tiles / tiles_per_lane, std::min(tiles, ceil_div(tuning_.saturation(), rows)));
  if (lanes_fastest) {
    layout.lanes =
        std::min(power_covering(std::max(wanted, std::min(tiles, tuning_.min_lanes))), threads);
    layout.members = threads / layout.lanes;
  } else {
    const std::int64_t contiguous = std::min(threads, 2 * tuning_.warp);
    const std::int64_t most = std::max(contiguous, threads / power_covering(wanted));
    layout.members = std::min(rows, most);
    layout.lanes = std::min(threads / layout.members, wanted);
  }
  const std::int64_t most_groups = std::min(tuning_.units * tuning_.row_groups, tuning_.max_groups);
  layout.turns = ceil_div(rows, layout.members * most_groups);
  layout.row_groups = ceil_div(rows, layout.members * layout.turns);
  layout.groups = layout.row_groups;
  return layout;
}

Layout Planner::split(Layout layout) const {
  const std::int64_t steps = ceil_div(layout.tiles, layout.lanes);
  const std::int64_t splits = std::min(tuning_.target_groups() / layout.row_groups,
                                       steps / std::max(tiles_per_lane, tuning_.min_share));
  // A second pass must buy more than a little balance.
  if (splits < 4) return layout;
  layout.share = ceil_div(steps, splits) * layout.lanes;
  layout.splits = ceil_div(layout.tiles, layout.share);
  layout.groups = layout.row_groups * layout.splits;
  return layout;
}

}  // namespace omniarray::sdk::gpu
