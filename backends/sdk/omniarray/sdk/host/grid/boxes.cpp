#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/host/grid/boxes.hpp>

namespace omniarray::sdk::host {
namespace {

constexpr double max_group_items = 4096;
/// This keeps all arithmetic on ids and on boxes within 64 bits.
constexpr double max_items = 0x1p48;
constexpr std::uint64_t max_id = std::uint64_t{1} << 62;

/// Of a group whose size is left to us. The fibers of a larger one outgrow the first-level cache.
constexpr long chosen_group_items = 64;
/// These two are what OA_CL_LANE promises.
constexpr long max_tile_items = 16384;
constexpr std::uint64_t max_narrow_bytes = (1U << 31) - (1U << 21);
/// Work-items may differ in cost.
constexpr long tiles_per_thread = 16;

double product(const std::uint64_t (&sizes)[3]) {
  return static_cast<double>(sizes[0]) * static_cast<double>(sizes[1]) *
         static_cast<double>(sizes[2]);
}

void check_limits(const oa_grid& grid) {
  if (product(grid.group) > max_group_items) {
    throw Failure(OA_OVER_LIMIT,
                  fmt::format("a work-group of {:.0f} work-items is over this device's limit of {}",
                              product(grid.group), max_group_items),
                  "use smaller work-groups");
  }
  if (product(grid.size) > max_items) {
    throw Failure(OA_OVER_LIMIT,
                  fmt::format("a grid of {:.0f} work-items is over this device's limit of {:.0f}",
                              product(grid.size), max_items),
                  "give each work-item more to do");
  }
  if (const std::uint64_t offset = std::ranges::max(grid.offset); offset > max_id) {
    throw Failure(OA_OVER_LIMIT,
                  fmt::format("an offset of {} is over this device's limit of {}", offset, max_id),
                  "pass the offset as an argument");
  }
}

void choose_group(oa_grid_task& task) {
  long room = chosen_group_items;
  for (int d = 0; d < 3; ++d) {
    task.box[d] = room;
    while (task.size[d] % task.box[d] != 0) --task.box[d];
    room /= task.box[d];
  }
}

void choose_tile(oa_grid_task& task, int threads) {
  const long items = task.size[0] * task.size[1] * task.size[2];
  long room = std::clamp(items / (threads * tiles_per_thread), 1L, max_tile_items);
  // Whole vectors, where that leaves enough tiles.
  if (room > 64) room -= room % 64;
  for (int d = 0; d < 3; ++d) {
    task.box[d] = std::min(room, task.size[d]);
    room /= task.box[d];
  }
}

}  // namespace

oa_grid_task cut_grid(const GridSource& source, const oa_grid& grid, int threads) {
  check_limits(grid);
  oa_grid_task task{.count = 1, .dimensions = grid.dimensions};
  std::ranges::copy(grid.size, task.size);
  std::ranges::copy(grid.offset, task.offset);
  std::ranges::copy(grid.group, task.box);
  if (!source.sees_groups()) {
    choose_tile(task, threads);
  } else if (grid.group[0] == 0) {
    choose_group(task);
  }
  for (int d = 0; d < 3; ++d) {
    task.boxes[d] = (task.size[d] - 1) / task.box[d] + 1;
    task.count *= task.boxes[d];
  }
  return task;
}

bool is_wide(const GridSource& source, const oa_grid& grid) {
  for (int d = 0; d < 3; ++d) {
    if (grid.offset[d] + grid.size[d] > INT_MAX) return true;
  }
  for (std::size_t n = 0; !source.uses_barriers() && n < source.parameters.size(); ++n) {
    const bool is_buffer = source.parameters[n].kind == OA_PARAMETER_BUFFER;
    if (is_buffer && grid.arguments[n].bytes > max_narrow_bytes) return true;
  }
  return false;
}

}  // namespace omniarray::sdk::host
