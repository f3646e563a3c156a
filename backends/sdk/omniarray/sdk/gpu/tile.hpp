// Tiles: the iterations of a loop that one thread runs side by side.
#pragma once

#include <array>
#include <omniarray/sdk/gpu/analysis.hpp>
#include <omniarray/sdk/gpu/integers.hpp>

namespace omniarray::sdk::gpu {

/// A tile along one axis: `repeats` runs of `width` adjacent positions. The runs of `spacing`
/// threads alternate, so that each access of theirs is contiguous.
struct AxisTile {
  int axis = OA_NONE;
  int width = 1;
  int repeats = 1;
  int spacing = 1;

  [[nodiscard]] int size() const { return width * repeats; }
  /// How far the tile's nth position lies from its first.
  [[nodiscard]] int offset(int n) const { return n / width * width * spacing + n % width; }
  /// The positions that `spacing` tiles cover together.
  [[nodiscard]] int span() const { return size() * spacing; }
  bool operator==(const AxisTile&) const = default;
};

/// Tiles are numbered in row-major order. But where there is an outer axis, `outer.spacing`
/// consecutive tiles lie along that one, which gives a warp a patch and not a line.
struct Tile {
  AxisTile inner;
  AxisTile outer;

  [[nodiscard]] int size() const { return inner.size() * outer.size(); }
  [[nodiscard]] AxisTile along(int axis) const {
    return axis == inner.axis ? inner : axis == outer.axis ? outer : AxisTile{axis};
  }
  /// The tiles that each span of an axis adds to that axis's digit of a tile's number.
  [[nodiscard]] int tiles_per_span(int axis) const {
    return axis == inner.axis ? inner.spacing : 1;
  }
  /// The range of an axis's digit.
  [[nodiscard]] std::int64_t radix(int axis, std::int64_t extent) const {
    return ceil_div(extent, along(axis).span()) * tiles_per_span(axis);
  }
  bool operator==(const Tile&) const = default;
};

/// How many tiles cover a loop.
std::int64_t tile_count(const Program& program, const oa_launch& launch, int loop,
                        const Tile& tile);

/// Per axis: how many adjacent positions are written out together, starting at a multiple of that.
using Runs = std::array<int, OA_MAX_AXES>;

/// Adjacent elements that one instruction moves, if they are aligned.
struct Pack {
  int axis = OA_NONE;
  int width = 1;
};

/// The widest pack that `runs` allow a strided LOAD or STORE.
Pack pack_of(const Analysis& analysis, int value, const Runs& runs);

}  // namespace omniarray::sdk::gpu
