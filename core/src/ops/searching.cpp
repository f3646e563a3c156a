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
  if (sorted.size() == 0) return zeros(wanted.shape(), int64, Device(device));
  const DType dtype = common_type(device, {sorted, wanted});
  if (is_integer(sorted.dtype()) && is_integer(wanted.dtype()) && !is_integer(dtype)) {
    // No type holds both uint64 and a signed one, so values beyond the table's go to its ends.
    const bool is_signed = wanted.dtype() != uint64;
    const Array inside = searchsorted(sorted, astype(wanted, is_signed ? uint64 : int64), side);
    return is_signed ? where(wanted < 0, 0, inside)
                     : where(wanted > INT64_MAX, sorted.size(), inside);
  }
  const Source compared = converted(__func__, device, wanted, dtype);
  return make_array(record(device, int64, compared.layout.shape,
                           {.kind = NodeKind::search,
                            .code = side == Side::right,
                            .sources = {sorted.view().source(), compared}}));
}

}  // namespace omniarray
