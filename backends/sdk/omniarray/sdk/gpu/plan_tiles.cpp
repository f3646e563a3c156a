// Choosing a tile: wide loads, enough of them in flight, and sharing of those that repeat.
#include <omniarray/sdk/gpu/planner.hpp>

namespace omniarray::sdk::gpu {
namespace {

constexpr int max_tile_size = 16;
// The side of a square tile, and the length of a line that has no better one.
constexpr int tile_side = 4;
constexpr int max_repeats = 8;

}  // namespace

int Planner::size_limit(int loop) const {
  return power_within(
      tuning_.max_statements / std::max<std::int64_t>(analysis_.loops[loop].statements, 1),
      max_tile_size);
}

int Planner::tile_size(int loop, std::int64_t bytes_in_flight) const {
  const LoopTraits& traits = analysis_.loops[loop];
  const std::int64_t bytes = std::max<std::int64_t>(traits.load_bytes, 1);
  std::int64_t wanted = traits.load_bytes > 0 ? bytes_in_flight / bytes : 0;
  if (!traits.has_reductions_inside) {
    wanted = std::max<std::int64_t>(wanted, tile_side);
  } else if (traits.shares_loads) {
    wanted = std::min(tuning_.register_bytes / bytes, tuning_.max_rows);
  }
  return power_within(wanted, size_limit(loop));
}

// Tiles at the end of an axis are slow, so there must be none of them or few.
bool Planner::fits(const AxisTile& tile) const {
  const std::int64_t extent = launch_.extents[tile.axis];
  return extent % tile.span() == 0 || extent >= std::int64_t{8} * tile.span();
}

// The elements in a pack of the widest type that is contiguous along `axis`; 1 if there is none.
// Beside an inner loop, a store is too rare to count.
int Planner::pack_width(int loop, int axis) const {
  const LoopTraits& traits = analysis_.loops[loop];
  int widest = 0;
  for (const int value : traits.accesses) {
    const bool counts = !traits.has_reductions_inside || program_[value].opcode == OA_OP_LOAD;
    if (counts && program_.stride(program_[value].index, axis) == 1) {
      widest = std::max(widest, analysis_.bytes(value));
    }
  }
  return widest == 0 ? 1 : power_within(tuning_.pack_bytes / widest, size_limit(loop));
}

// A tile of about `size` along the innermost axis that has room for it.
Tile Planner::line_tile(int loop, int size, bool packed) const {
  const int last = analysis_.last_axis(loop);
  const auto warp = static_cast<int>(tuning_.warp);
  if (const int width = pack_width(loop, last); packed && width > 1) {
    const AxisTile repeated{last, width, size / width, warp};
    if (repeated.repeats > 1 && fits(repeated)) return {repeated};
    if (fits({last, width})) return {{last, width}};
  }
  for (int axis = last; size > 1 && axis >= program_.loops[loop].first_axis; --axis) {
    const AxisTile repeated{axis, 1, std::min(size, max_repeats), warp};
    if (fits(repeated)) return {repeated};
    if (axis < last && fits({axis, repeated.repeats})) return {{axis, repeated.repeats}};
  }
  return {};
}

// The root axis, other than the last, along which a load that is scattered on the last is
// contiguous.
int Planner::transposed_axis() const {
  const int last = analysis_.last_axis(0);
  for (const int value : analysis_.loops[0].accesses) {
    const std::int64_t step = program_.stride(program_[value].index, last);
    for (int axis = program_.loops[0].first_axis; step != 0 && step != 1 && axis < last; ++axis) {
      if (program_.stride(program_[value].index, axis) == 1) return axis;
    }
  }
  return OA_NONE;
}

// Transposes in registers. A warp's patch is contiguous along both axes for whole sectors.
Tile Planner::patch_tile(int axis, bool packed) const {
  const int last = analysis_.last_axis(0);
  const int width = packed ? std::min(pack_width(0, last), tile_side) : 1;
  const int threads = power_within(packed ? tuning_.warp / 4 : 2, tuning_.warp);
  return {.inner = {last, width}, .outer = {axis, tile_side, 1, threads}};
}

// Whether a plain map steps over elements, as it does for a part of complex numbers. Packs would
// put each thread's access in a sector of its own.
bool Planner::skips_elements() const {
  const LoopTraits& root = analysis_.loops[0];
  return !root.has_reductions_inside && std::ranges::any_of(root.accesses, [&](int value) {
    return std::abs(program_.stride(launch_, program_[value].index, analysis_.last_axis(0))) > 1;
  });
}

Tile Planner::map_tile() const {
  const int size = tile_size(0, tuning_.map_bytes);
  if (rows_ < tuning_.saturation() * size) return {};
  const int transposed = size_limit(0) < max_tile_size ? OA_NONE : transposed_axis();
  const auto candidate = [&](bool packed) {
    if (transposed != OA_NONE && !analysis_.loops[0].has_reductions_inside) {
      const Tile patch = patch_tile(transposed, packed);
      if (fits(patch.inner) && fits(patch.outer)) return patch;
    }
    return line_tile(0, size, packed && !skips_elements());
  };
  const Tile packed = candidate(true);
  return is_aligned(packed, true) ? packed : candidate(false);
}

// Whether a load that changes along the loop's last axis stays the same along `axis`.
bool Planner::reuses_along(int loop, int axis) const {
  return std::ranges::any_of(analysis_.loops[loop].accesses, [&](int value) {
    const int access = program_[value].index;
    return program_.stride(access, axis) == 0 &&
           program_.stride(access, analysis_.last_axis(loop)) != 0;
  });
}

Tile Planner::reduce_tile() const {
  const int loop = program_.main_loop;
  const int last = analysis_.last_axis(loop);
  const int size = tile_size(loop, tuning_.reduce_bytes);
  const AxisTile outer{last - 1, power_within(tile_side, size_limit(loop))};
  if (program_.loops[loop].axis_count > 1 && reuses_along(loop, outer.axis) && fits(outer)) {
    const int repeats = power_within(size, size_limit(loop) / outer.width);
    const AxisTile inner{last, 1, repeats, static_cast<int>(tuning_.warp)};
    return {fits(inner) ? inner : AxisTile{}, outer};
  }
  Tile tile = line_tile(loop, size, true);
  if (!is_aligned(tile, false)) tile = line_tile(loop, size, false);
  // On a short axis, adjacent items are the only way to have several loads in flight.
  const AxisTile adjacent{last, std::min(size, tile_side)};
  return tile.size() == 1 && fits(adjacent) ? Tile{adjacent} : tile;
}

Tile Planner::scan_tile(bool lanes_fastest) const {
  const int loop = program_.main_loop;
  const int axis = analysis_.last_axis(loop);
  const int scan = program_.find(OA_OP_SCAN, loop).front();
  int bytes = analysis_.bytes(scan);
  // A struct is costly to pass between lanes, so each scans as long a run as its packs allow.
  if (abi::is_user_type(program_[scan].dtype)) {
    bytes = static_cast<int>(ceil_div(bytes, tile_side));
    for (const int value : analysis_.loops[loop].accesses) {
      bytes = std::max(bytes, analysis_.bytes(value));
    }
  }
  const auto run_of = [&](std::int64_t run_bytes) {
    const std::int64_t limit = std::min<std::int64_t>(size_limit(loop), launch_.extents[axis]);
    return Tile{{axis, power_within(run_bytes / bytes, limit)}};
  };
  // Without packs, the longer the runs, the less of a sector each store fills.
  const Tile full = run_of(tuning_.scan_bytes);
  return lanes_fastest && !is_aligned(full, false) ? run_of(tuning_.scan_bytes / 2) : full;
}

// Whether there are packs and all of them are aligned. One flag for all keeps the variants few.
bool Planner::is_aligned(const Tile& tile, bool with_offsets) const {
  const int tiled = tiled_loop(program_, plan_.variant.schedule);
  Runs runs;
  for (int loop = 0; loop < std::ssize(program_.loops); ++loop) {
    const LoopTraits& traits = analysis_.loops[loop];
    const bool inner = loop != 0 && loop != tiled;
    const int block = traits.unrolled || plan_.variant.blocked ? traits.block : 1;
    for (int axis = program_.loops[loop].first_axis; axis <= analysis_.last_axis(loop); ++axis) {
      runs[axis] = inner ? block : tile.along(axis).width;
    }
  }
  bool any = false;
  for (const int value : analysis_.loops[0].accesses) {
    const Pack pack = pack_of(analysis_, value, runs);
    if (pack.width == 1) continue;
    const int access = program_[value].index;
    std::int64_t steps = with_offsets ? launch_.offsets[access] : 0;
    for (int axis = 0; axis < program_.axis_count(); ++axis) {
      if (axis != pack.axis) steps |= program_.stride(launch_, access, axis);
    }
    if ((steps & (pack.width - 1)) != 0) return false;
    any = true;
  }
  return any;
}

}  // namespace omniarray::sdk::gpu
