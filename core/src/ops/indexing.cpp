#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

namespace {

/// The indices as int64 in [0, extent), checked on the device unless they are known to be in range.
Array checked_indices(const char* operation, const Array& x, const Array& indices,
                      std::int64_t extent) {
  DeviceState& device = common_device(operation, {x, indices});
  if (!is_integer(indices.dtype())) {
    fail<TypeError>(operation, "indices must be integers, not {}", name(indices.dtype()));
  }
  if (extent == 0 && indices.size() != 0) {
    fail<IndexError>(operation, "every index is out of range for an axis of extent 0");
  }
  const std::int64_t known = indices.view().storage->value()->index_bound;
  if (known > 0 && known <= extent && indices.dtype() == int64) return indices;

  // A huge uint64 must not wrap to a valid negative index.
  const Array wide = indices.dtype() == uint64 ? minimum(indices, INT64_MAX) : indices;
  const Dims& shape = indices.view().layout.shape;
  const Source bound{constant(operation, device, extent, int64), Layout().broadcast(shape)};
  return make_array(record(device, int64, shape,
                           {.kind = NodeKind::check_index,
                            .scalar = static_cast<oa_scalar>(extent),
                            .operation = operation,
                            .sources = {converted(operation, device, wide, int64), bound}}));
}

}  // namespace

Array take(const Array& x, const Array& indices, std::optional<int> axis) {
  if (!axis) return take(reshape(x, {x.size()}), indices, 0);
  const int along = checked_axis("take", *axis, x.ndim());
  Source table = x.view().source();
  Array steps = checked_indices("take", x, indices, x.shape(along));
  if (table.layout.strides[along] != 1) steps = steps * table.layout.strides[along];

  // Both are spread over the result: the table stands still along the axes of the indices.
  Source offsets = steps.view().source();
  table.layout.erase_axis(along);
  for (int n = 0; n < indices.ndim(); ++n) table.layout.insert_axis(along + n, indices.shape(n));
  for (int n = along + 1; n < x.ndim(); ++n) offsets.layout.insert_axis(offsets.layout.rank());
  const Dims shape = table.layout.shape;
  check_shape("take", shape);
  offsets.layout = offsets.layout.broadcast(shape);
  return make_array(record(x.view().device, x.dtype(), shape,
                           {.kind = NodeKind::gather, .sources = {table, offsets}}));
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
