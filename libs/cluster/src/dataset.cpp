#include "dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "checks.hpp"
#include "ranks.hpp"

namespace omniarray::cluster {
namespace {

using std::int64_t;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// What a pass may store beside the points: this much, or an eighth of their size if that is more.
constexpr int64_t least_scratch_on_cpu = 8 << 20;
constexpr int64_t least_scratch_on_gpu = 1 << 30;
/// No more than a backend stages ahead of its running kernel, so that the two overlap.
constexpr int64_t most_streamed_at_once = 120 << 20;

}  // namespace

Array reals_on(Device device, const std::vector<double>& values, DType dtype) {
  const Shape shape{std::ssize(values)};
  if (dtype == float64) return asarray(values, shape, device);
  return asarray(std::vector<float>(values.begin(), values.end()), shape, device);
}

Dataset::Dataset(const Source& source, DType real_type)
    : caller(source.caller),
      ranks(source.placement.ranks != nullptr ? *source.placement.ranks : single_rank()),
      device(source.device()),
      real(real_type),
      wide(device.default_real()),
      rows(source.points.shape(0)),
      columns(source.points.shape(1)),
      kept_{.points = source.points, .weights = source.weights} {
  agree_on_shape();
  eval(kept_.points);
  if (kept_.weights) kept_.weights = kept_.weights->to(kept_.points.device());
  check_weights();
  place(source.placement.memory_limit);
  survey();
}

void Dataset::agree_on_shape() {
  const auto shapes = ranks.allgather<int64_t>({rows, columns});
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (shapes[2 * rank + 1] != shapes[1]) {
      throw ShapeError(fmt::format("{}: the points have {} columns on rank 0, but {} on rank {}",
                                   caller, shapes[1], shapes[2 * rank + 1], rank));
    }
    if (rank == ranks.rank()) first_row = total_rows;
    total_rows += shapes[2 * rank];
  }
}

void Dataset::check_weights() {
  std::vector<double> weight{static_cast<double>(rows)};
  if (kept_.weights && rows > 0) {
    const Array& weights = *kept_.weights;
    const auto row = argmin(isfinite(weights) & (weights >= 0)).item<int64_t>();
    if (const auto value = weights[row].item<double>(); !std::isfinite(value) || value < 0) {
      throw ValueError(
          fmt::format("{}: weight {} is {}: every weight must be finite and at least 0", caller,
                      first_row + row, value));
    }
    weight[0] = sum(weights, 0, {.dtype = weights.device().default_real()}).item<double>();
  }
  ranks.allreduce(weight);
  total_weight = weight[0];
}

void Dataset::place(std::uint64_t memory_limit) {
  const DType stored = kept_.points.dtype();
  const int64_t row_bytes = columns * item_size(stored) + (kept_.weights ? item_size(wide) : 0);
  // Labels and running sums; each candidate's distance; the row, converted.
  const int64_t scratch_per_row =
      48 + 2 * std::min(columns, short_row) + (stored == real ? 0 : columns * item_size(real));
  int64_t scratch =
      std::max(rows * row_bytes / 8,
               device.info().kind == DeviceKind::cpu ? least_scratch_on_cpu : least_scratch_on_gpu);
  if (kept_.points.device() != device) {
    const std::uint64_t memory = device.info().memory_bytes;
    const std::uint64_t unused = memory - std::min(memory, device.memory().in_use);
    const auto room = static_cast<int64_t>(std::min(memory_limit != 0 ? memory_limit : UINT64_MAX,
                                                    memory != 0 ? unused : std::uint64_t{1} << 62));
    scratch = std::min(scratch, room / 8);
    // Seeding and bounds keep a few numbers for each point, and up to a quarter of its size.
    is_streamed = rows * (row_bytes + row_bytes / 4 + 20) + 2 * scratch > room;
    if (!is_streamed) {
      try {
        kept_ = on_device(kept_);
      } catch (const MemoryError&) {
        is_streamed = true;  // other processes hold some of the device's memory
      }
    }
    if (is_streamed) {
      if (row_bytes + scratch_per_row > room / 3) {
        throw MemoryError(
            fmt::format("{}: {} bytes of device memory are too few: allow at least {}", caller,
                        room, 3 * (row_bytes + scratch_per_row)));
      }
      block_rows = std::clamp<int64_t>(most_streamed_at_once / row_bytes, 1,
                                       room / 3 / (row_bytes + scratch_per_row));
      return;
    }
  }
  // Of one size, so that each reuses the pool's memory from the last.
  const int64_t blocks = rows / std::max<int64_t>(scratch / scratch_per_row, 1) + 1;
  block_rows = rows / blocks + 1;
}

void Dataset::survey() {
  lowest.assign(columns, infinity);
  highest.assign(columns, -infinity);
  if (rows > 0) {
    Array low, high;
    // Where they are kept, since narrowing for the device could hide or make an infinity.
    for (std::size_t index = 0; index < block_count(); ++index) {
      const Array points = kept_block(index).points;
      low = index == 0 ? min(points, 0) : minimum(low, min(points, 0));
      high = index == 0 ? max(points, 0) : maximum(high, max(points, 0));
      eval(low, high);
    }
    lowest = low.to_vector<double>();
    highest = high.to_vector<double>();
    const auto is_finite = [](double value) { return std::isfinite(value); };
    if (!std::ranges::all_of(lowest, is_finite) || !std::ranges::all_of(highest, is_finite)) {
      check_finite(caller, "point", kept_.points, first_row);
    }
  }
  ranks.allreduce(lowest, Combine::min);
  ranks.allreduce(highest, Combine::max);

  origin.assign(columns, 0);
  for (int64_t j = 0; j < columns && total_rows > 0; ++j) {
    // Two numbers within a factor of two differ exactly.
    if (lowest[j] > 0 && highest[j] <= 2 * lowest[j]) origin[j] = rounded(lowest[j]);
    if (highest[j] < 0 && lowest[j] >= 2 * highest[j]) origin[j] = rounded(highest[j]);
  }
  if (std::ranges::count(origin, 0) != columns) origin_ = upload(origin);
}

Block Dataset::on_device(const Block& block) const {
  Block sent = block;
  if (!device.supports(sent.points.dtype())) sent.points = reals(sent.points);
  sent.points = sent.points.to(device);
  if (sent.weights) sent.weights = cast(*sent.weights, wide).to(device);
  return sent;
}

Block Dataset::kept_block(std::size_t index) const {
  const int64_t first = static_cast<int64_t>(index) * block_rows;
  Block block{.index = index, .rows = slice(first, std::min(first + block_rows, rows))};
  block.points = kept_.points[block.rows];
  if (kept_.weights) {
    block.weights = cast((*kept_.weights)[block.rows], block.points.device().default_real());
  }
  return block;
}

void Dataset::make_contiguous() {
  if (is_streamed || (kept_.points.descriptor().contiguity & OA_C_CONTIGUOUS) != 0) return;
  const Array dense = empty(kept_.points.shape(), kept_.points.dtype(), device);
  dense.assign(kept_.points);
  eval(dense);
  kept_.points = dense;
}

void Dataset::drop_scratch() const {
  const Device home = kept_.points.device();
  if (home.info().kind == DeviceKind::cpu && home.memory().cached > least_scratch_on_cpu) {
    home.trim_memory();
  }
}

void Dataset::for_each_block(const std::function<void(const Block&)>& visit) const {
  for (std::size_t index = 0; index < block_count(); ++index) {
    visit(is_streamed ? on_device(kept_block(index)) : kept_block(index));
  }
}

std::vector<double> Dataset::total(int64_t count,
                                   const std::function<Array(const Block&)>& term) const {
  std::optional<Array> running;
  for_each_block([&](const Block& block) {
    const Array part = term(block);
    eval(part);
    running = running ? *running + part : part;
    eval(*running);
  });
  std::vector<double> sums = running ? running->to_vector<double>() : std::vector<double>(count);
  ranks.allreduce(sums);
  return sums;
}

Array Dataset::offsets(const Array& points) const {
  return cast(origin_ ? reals(points) - *origin_ : reals(points), wide);
}

Array Dataset::upload(const Rows& values, std::optional<Device> place) const {
  return reshape(reals_on(place.value_or(device), values, real), {-1, columns});
}

}  // namespace omniarray::cluster
