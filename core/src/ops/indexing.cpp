#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/complex.hpp"
#include "ops/operands.hpp"
#include "ops/scatter.hpp"

namespace omniarray {

using namespace detail;

Array take(const Array& x, const Array& indices, std::optional<int> axis) {
  if (!axis) return take(reshape(x, {x.size()}), indices, 0);
  if (indices.dtype() == bool_) fail<TypeError>(__func__, "indices must be integers, not bool");
  return gather(places_of(__func__, x, checked_axis(__func__, *axis, x.ndim()), {&indices, 1}));
}

Array take_along_axis(const Array& x, const Array& indices, int axis) {
  return gather(places_along(__func__, x, indices, axis));
}

void put_along_axis(const Array& x, const Array& indices, const Operand& values, int axis) {
  scatter(__func__, places_along(__func__, x, indices, axis), values);
}

Array scatter_add(const Array& x, const Array& indices, const Operand& values) {
  const char* operation = "scatter_add";
  DeviceState& device = common_device(operation, {x, indices, values});
  const Dims& shape = x.view().layout.shape;
  if (x.ndim() == 0 || indices.ndim() != 1) {
    fail<ShapeError>(operation,
                     "the array needs an axis, and the indices exactly one, not {} and {}",
                     to_string(shape), to_string(indices.view().layout.shape));
  }
  if (is_complex(x.dtype())) {
    const Parts own = parts_of(x);
    const Parts added = parts_of(values_for(operation, x, values, OA_MAX_RANK));
    return from_parts(
        {scatter_add(own.re, indices, added.re), scatter_add(own.im, indices, added.im)});
  }
  check_real(operation, common_type(device, {values}));
  if (x.dtype() == bool_) fail<TypeError>(operation, "it is not defined for bool");
  if (is_floating(common_type(device, {values})) && !is_floating(x.dtype())) {
    fail<TypeError>(operation, "real values cannot be added to {}; use astype", name(x.dtype()));
  }
  Dims rows_shape = shape;
  rows_shape[0] = indices.size();
  check_shape(operation, rows_shape);
  Source rows = converted(operation, device, values, x.dtype());
  check_broadcast(operation, rows.layout.shape, rows_shape);
  rows.layout = rows.layout.broadcast(rows_shape);
  const Array keys = checked_indices(operation, x, indices, shape[0]);
  if (indices.size() == 0 || x.size() == 0) return x.copy();

  const std::int64_t columns = x.size() / shape[0];
  const Array matrix = reshape(make_array(std::move(rows)), {indices.size(), columns});
  ValuePtr sums =
      record(device, x.dtype(), {shape[0], columns},
             {.kind = NodeKind::keyed, .sources = {keys.view().source(), matrix.view().source()}});
  Array added = make_array({std::move(sums), Layout::dense(shape)});
  const bool is_all_zero =
      x.view().storage->value()->index_bound == 1 && !may_fail(*x.view().storage->value());
  return is_all_zero ? added : x + added;
}

}  // namespace omniarray
