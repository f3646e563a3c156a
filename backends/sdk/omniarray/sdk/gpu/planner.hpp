// The steps of plan_launch.
#pragma once

#include <omniarray/sdk/gpu/plan.hpp>

namespace omniarray::sdk::gpu {

/// Only `Variant::aligned` and the tile of a map, which do not affect results, may depend on a
/// launch's offsets: the order of a float sum must not.
class Planner {
 public:
  Planner(const Analysis& analysis, const oa_launch& launch);
  Plan plan() &&;

 private:
  // plan.cpp
  void plan_map();
  void plan_reduce(bool lanes_fastest);
  void plan_scan(bool lanes_fastest);
  [[nodiscard]] std::int64_t workspace_bytes() const;
  [[nodiscard]] bool prefers_lanes_fastest() const;
  [[nodiscard]] bool suits_a_thread_per_row() const;
  [[nodiscard]] bool fits_narrow() const;
  [[nodiscard]] bool is_large() const;
  [[nodiscard]] bool is_positive(int scalar_value) const;
  /// Gives rows and tiles to groups of `threads`, and leaves each row in one piece.
  [[nodiscard]] Layout spread(std::int64_t rows, std::int64_t tiles, bool lanes_fastest,
                              std::int64_t threads) const;
  /// Cuts rows into shares if there are too few to fill the device.
  [[nodiscard]] Layout split(Layout layout) const;

  // plan_tiles.cpp
  [[nodiscard]] Tile map_tile() const;
  [[nodiscard]] Tile reduce_tile() const;
  [[nodiscard]] Tile scan_tile(bool lanes_fastest) const;
  [[nodiscard]] Tile line_tile(int loop, int size, bool packed) const;
  [[nodiscard]] Tile patch_tile(int axis, bool packed) const;
  [[nodiscard]] int tile_size(int loop, std::int64_t bytes_in_flight) const;
  [[nodiscard]] int size_limit(int loop) const;
  [[nodiscard]] int pack_width(int loop, int axis) const;
  [[nodiscard]] int transposed_axis() const;
  [[nodiscard]] bool skips_elements() const;
  [[nodiscard]] bool reuses_along(int loop, int axis) const;
  [[nodiscard]] bool fits(const AxisTile& tile) const;
  [[nodiscard]] bool is_aligned(const Tile& tile, bool with_offsets) const;

  // plan_keyed.cpp
  void plan_keyed();
  void plan_tables(Layout layout);
  void plan_atomics(Layout layout);
  [[nodiscard]] std::int64_t columns(const KeyedOutput& output) const;
  void share_items(Layout& layout, std::int64_t most_groups) const;
  [[nodiscard]] std::int64_t count_sums() const;
  [[nodiscard]] std::int64_t item_bytes() const;

  const Analysis& analysis_;
  const Program& program_;
  const Tuning& tuning_;
  const oa_launch& launch_;
  std::int64_t rows_;
  Plan plan_;
};

}  // namespace omniarray::sdk::gpu
