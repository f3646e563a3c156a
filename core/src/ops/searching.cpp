// Finding positions, with scans, gathers and keyed sums.
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/reductions.hpp>

#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

Array searchsorted(const Array& sorted, const Operand& values, Side side,
                   const std::optional<Array>& sorter) {
  if (sorter) return searchsorted(take(sorted, *sorter), values, side);
  DeviceState& device = common_device(__func__, {sorted, values});
  if (sorted.ndim() != 1) {
    fail<ShapeError>(__func__, "the sorted array must have one axis, not shape {}",
                     to_string(sorted.view().layout.shape));
  }
  const Array wanted =
      values.array() != nullptr ? *values.array() : full({}, values.scalar(), {}, Device(device));
  const bool has_reals = is_floating(sorted.dtype()) || is_floating(wanted.dtype());
  const auto comes_before = [&](const Array& entry) {
    if (!has_reals) return side == Side::left ? entry < wanted : entry <= wanted;
    return side == Side::left ? !((entry >= wanted) | isnan(entry))
                              : (entry <= wanted) | isnan(wanted);
  };

  // Every search takes the same steps, so all of them make one kernel without branches.
  Array first = zeros(wanted.shape(), int64, Device(device));
  if (sorted.size() == 0) return first;
  for (std::int64_t length = sorted.size(); length > 1; length -= length / 2) {
    const Array middle = known_indices(first + length / 2, sorted.size());
    first = known_indices(where(comes_before(take(sorted, middle)), middle, first), sorted.size());
  }
  return first + comes_before(take(sorted, first));
}

std::vector<Array> nonzero(const Array& x) {
  if (x.ndim() == 0) fail<ShapeError>(__func__, "the array needs an axis; use reshape");
  const Array mask = reshape(astype(x, bool_), {x.size()});
  const Array found = cumulative_sum(mask);
  const auto count = x.size() == 0 ? 0 : found[-1].item<std::int64_t>();
  // Element k of the result is the only position that bin k + 1 receives.
  Array flat = scatter_add(zeros({count + 1}, int64, x.device()), known_indices(found, count + 1),
                           where(mask, arange(x.size(), int64, x.device()), 0));
  flat = known_indices(flat, x.size())[slice(1, none)];

  std::vector<Array> positions(x.ndim());
  for (int axis = x.ndim() - 1; axis > 0; --axis) {
    positions[axis] = flat % x.shape(axis);
    flat = floor_divide(flat, x.shape(axis));
  }
  positions[0] = flat;
  return positions;
}

}  // namespace omniarray
