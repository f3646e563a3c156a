// Copies whose elements are moved round or repeated.
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/reductions.hpp>

#include "ops/extremes.hpp"
#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

namespace {

/// From this many elements on, a CPU copies two runs faster than it gathers them, even fused.
constexpr std::int64_t many_elements = 65536;
/// That needs rows at least this long.
constexpr std::int64_t long_row = 512;

std::int64_t repeated_extent(std::string_view operation, std::int64_t extent, std::int64_t count) {
  if (count < 0) fail<ValueError>(operation, "the count {} is negative", count);
  std::int64_t total = 0;
  if (__builtin_mul_overflow(extent, count, &total)) {
    fail<ShapeError>(operation, "{} times {} elements are too many", count, extent);
  }
  return total;
}

/// A copy of `x` as `spread` shows it, with extra axes that stand still, merged into `shape`.
Array merged(std::string_view operation, const Array& x, Layout spread, const Dims& shape) {
  check_shape(operation, shape);
  for (int axis = spread.rank() - 1; axis >= 0; --axis) {
    if (spread.shape[axis] == 1) spread.erase_axis(axis);
  }
  check_shape(operation, spread.shape);
  return make_view(make_view(x.view(), std::move(spread)).copy().view(), Layout::dense(shape));
}

}  // namespace

Array roll(const Array& x, std::int64_t shift, std::optional<int> axis) {
  if (!axis) return reshape(roll(reshape(x, {x.size()}), shift, 0), x.shape());
  const int along = checked_axis(__func__, *axis, x.ndim());
  const std::int64_t extent = x.shape(along);
  if (extent == 0 || shift % extent == 0) return x.copy();
  const std::int64_t moved = (shift % extent + extent) % extent;
  if (x.view().device.is_host() && along == x.ndim() - 1 && extent >= long_row &&
      x.size() >= many_elements) {
    return concat({x[{ellipsis, slice(-moved, none)}], x[{ellipsis, slice(0, -moved)}]}, along);
  }
  const Array from = arange(extent, int64, x.device()) - moved;
  return take(x, known_indices(where(from < 0, from + extent, from), extent), along);
}

Array roll(const Array& x, const std::vector<std::int64_t>& shifts, const std::vector<int>& axes) {
  if (shifts.size() != 1 && shifts.size() != axes.size()) {
    fail<ValueError>(__func__, "{} shifts were given for {} axes", shifts.size(), axes.size());
  }
  Array result = x.copy();
  for (std::size_t n = 0; n < axes.size(); ++n) {
    result = roll(result, shifts[n % shifts.size()], axes[n]);
  }
  return result;
}

Array repeat(const Array& x, std::int64_t count, std::optional<int> axis) {
  if (!axis) return repeat(reshape(x, {x.size()}), count, 0);
  const int along = checked_axis(__func__, *axis, x.ndim());
  Layout spread = x.view().layout;
  Dims shape = spread.shape;
  shape[along] = repeated_extent(__func__, shape[along], count);
  spread.insert_axis(along + 1, count);
  return merged(__func__, x, std::move(spread), shape);
}

Array repeat(const Array& x, const Array& counts, std::optional<int> axis) {
  if (!axis) return repeat(reshape(x, {x.size()}), counts, 0);
  common_device(__func__, {x, counts});
  const int along = checked_axis(__func__, *axis, x.ndim());
  if (is_inexact(counts.dtype())) {
    fail<TypeError>(__func__, "counts must be integers, not {}", name(counts.dtype()));
  }
  const std::int64_t extent = x.shape(along);
  check_broadcast(__func__, counts.view().layout.shape, {extent});
  if (counts.size() == 1) return repeat(x, counts.item<std::int64_t>(), axis);
  if (extent == 0) return x.copy();

  const Array wide = astype(counts, int64);
  const auto [least, most] = extremes<std::int64_t>(wide);
  // No sum of the counts can overflow after this.
  repeated_extent(__func__, extent, least < 0 ? least : most);
  const Array ends = cumulative_sum(wide);
  const auto total = ends[-1].item<std::int64_t>();
  Dims shape = x.view().layout.shape;
  shape[along] = total;
  check_shape(__func__, shape);
  // A place in the result belongs to the entry after all those that have ended by then.
  const Array endings =
      scatter_add(zeros({total + 1}, int64, x.device()), known_indices(ends, total + 1), 1);
  return take(x, known_indices(cumulative_sum(endings[slice(0, total)]), extent), along);
}

Array tile(const Array& x, const Shape& counts) {
  Layout spread = x.view().layout;
  while (spread.rank() < std::ssize(counts)) spread.insert_axis(0);
  Dims shape = spread.shape;
  int axis = rank_of(shape);
  for (auto count = counts.rbegin(); count != counts.rend(); ++count) {
    --axis;
    shape[axis] = repeated_extent(__func__, shape[axis], *count);
    spread.insert_axis(axis, *count);
  }
  return merged(__func__, x, std::move(spread), shape);
}

}  // namespace omniarray
