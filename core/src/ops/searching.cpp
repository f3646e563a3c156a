// Binary searches, made of gathers.
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>

#include "ops/operands.hpp"
#include "ops/places.hpp"

namespace omniarray {

using namespace detail;

Array searchsorted(const Array& sorted, const Operand& values, Side side,
                   const std::optional<Array>& sorter) {
  DeviceState& device = common_device(__func__, {sorted, values});
  if (sorted.ndim() != 1) {
    fail<ShapeError>(__func__, "the sorted array must have one axis, not shape {}",
                     to_string(sorted.view().layout.shape));
  }
  if (sorter) {
    if (sorter->shape() != sorted.shape()) {
      fail<ShapeError>(__func__, "a sorter of shape {} does not match shape {}",
                       to_string(sorter->view().layout.shape),
                       to_string(sorted.view().layout.shape));
    }
    return searchsorted(gather(places_along(__func__, sorted, *sorter, 0)), values, side);
  }
  check_real(__func__, common_type(device, {sorted, values}));
  const Array wanted =
      values.array() != nullptr ? *values.array() : full({}, values.scalar(), {}, Device(device));
  const bool has_reals = is_floating(sorted.dtype()) || is_floating(wanted.dtype());
  const Array is_last = has_reals && side == Side::right ? isnan(wanted) : Array();
  const auto comes_before = [&](const Array& entry) {
    if (!has_reals) return side == Side::left ? entry < wanted : entry <= wanted;
    return side == Side::left ? !((entry >= wanted) | isnan(entry)) : (entry <= wanted) | is_last;
  };

  // Every search takes the same steps, so all of them make one kernel without branches.
  Array first = zeros(wanted.shape(), int64, Device(device));
  if (sorted.size() == 0) return first;
  for (std::int64_t length = sorted.size(); length > 1; length -= length / 2) {
    const Array middle = known_indices(first + length / 2, sorted.size());
    first =
        known_indices(where(comes_before(take(sorted, middle, 0)), middle, first), sorted.size());
  }
  return first + comes_before(take(sorted, first, 0));
}

}  // namespace omniarray
