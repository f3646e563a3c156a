#include <algorithm>
#include <cmath>
#include <omniarray/sdk/host/tiling.hpp>

namespace omniarray::sdk::host {
namespace {

/// The work of a task: some tens of microseconds, so that less than this stays on the calling
/// thread.
constexpr double task_work = 1 << 17;
/// With fewer blocks than this in the root, the main loop is cut too. That costs a scan a second
/// pass.
constexpr double enough_blocks = 64;
constexpr double enough_scan_blocks = 8;
/// These bound the memory and the time that merging takes.
constexpr double max_chunks = 2048;
constexpr double max_saved_totals = 1 << 20;
constexpr double min_chunk_blocks = 64;
constexpr double max_keyed_tiles = 256;
constexpr double min_items_per_bin = 16;

}  // namespace

Tiling::Tiling(const Schedule& schedule, const oa_launch& launch)
    : schedule_(schedule), launch_(launch) {
  const Program& program = schedule.program;
  for (int loop = 0; loop < std::ssize(program.loops); ++loop) {
    work_ += iterations(program, launch, loop) * schedule.loops[loop].size;
  }
  const auto outputs = static_cast<double>(program.trips(launch, 0));
  const double width = schedule.lanes.width;
  if (program.main_loop != OA_NONE) {
    const bool has_root_lanes = schedule.lanes.loop == 0;
    const auto trips = static_cast<double>(program.trips(launch, program.main_loop));
    const double enough = program.kind == OA_PROGRAM_SCAN ? enough_scan_blocks : enough_blocks;
    const bool is_cut = outputs < enough * (has_root_lanes ? width : 1);
    const double wanted = std::min({work_ / task_work, max_chunks, max_saved_totals / outputs});
    const double least = min_chunk_blocks * (has_root_lanes ? 1 : width);
    chunks_ =
        cut(program.main_loop, is_cut && wanted >= 2 ? std::max(trips / wanted, least) : INFINITY);
  }
  double volume = outputs * static_cast<double>(chunks_) * task_work / work_;
  if (program.kind == OA_PROGRAM_KEYED) {
    volume = std::max(
        {volume, outputs / max_keyed_tiles, min_items_per_bin * static_cast<double>(launch.bins)});
  }
  // A chunk is small enough to stay in the cache while the few outputs each pass over it.
  tiles_ = cut(0, static_cast<double>(chunks_) >= enough_blocks ? INFINITY : volume);
}

std::int64_t Tiling::cut(int loop, double volume) {
  const Lanes& lanes = schedule_.lanes;
  std::int64_t boxes = 1;
  const auto cut_axis = [&](int axis, double wanted) {
    const std::int64_t extent = launch_.extents[axis];
    const std::int64_t unit = axis == lanes.axis ? lanes.width : 1;
    steps_[axis] = extent;
    if (wanted < static_cast<double>(extent)) {
      const auto length = std::max<std::int64_t>(static_cast<std::int64_t>(wanted), 1);
      steps_[axis] = std::min((length + unit - 1) / unit * unit, extent);
      boxes *= (extent - 1) / steps_[axis] + 1;
    }
    volume /= static_cast<double>(steps_[axis]);
  };
  if (loop == 0 && lanes.row_axis != OA_NONE) cut_axis(lanes.row_axis, max_rows);
  const oa_loop& axes = schedule_.program.loops[loop];
  for (int axis = axes.first_axis + axes.axis_count - 1; axis >= axes.first_axis; --axis) {
    if (axis != lanes.row_axis) cut_axis(axis, volume);
  }
  return boxes;
}

void Tiling::place(int loop, std::int64_t number, PerAxis& begin, PerAxis& end) const {
  const oa_loop& axes = schedule_.program.loops[loop];
  for (int axis = axes.first_axis + axes.axis_count - 1; axis >= axes.first_axis; --axis) {
    if (steps_[axis] == end[axis]) continue;
    const std::int64_t count = (end[axis] - 1) / steps_[axis] + 1;
    begin[axis] = number % count * steps_[axis];
    end[axis] = std::min(begin[axis] + steps_[axis], end[axis]);
    number /= count;
  }
}

bool Tiling::is_small() const { return work_ < 2 * task_work; }

void Tiling::box(std::int64_t tile, std::int64_t chunk, PerAxis& begin, PerAxis& end) const {
  const Program& program = schedule_.program;
  std::fill_n(begin.begin(), program.axis_count(), 0);
  std::copy_n(launch_.extents, program.axis_count(), end.begin());
  place(0, tile, begin, end);
  if (program.main_loop != OA_NONE) place(program.main_loop, chunk, begin, end);
}

}  // namespace omniarray::sdk::host
