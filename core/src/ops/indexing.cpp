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

/// How many elements past the start of `axis` each index lies.
Source checked_offsets(const char* operation, const Array& x, const Array& indices, int axis) {
  const Array checked = checked_indices(operation, x, indices, x.shape(axis));
  const std::int64_t stride = x.view().layout.strides[axis];
  return (stride == 1 ? checked : checked * stride).view().source();
}

/// `table` has the shape of the result, and stands still along the axes of the indices.
Array gather(const char* operation, Source table, Source offsets) {
  const Dims shape = table.layout.shape;
  check_shape(operation, shape);
  offsets.layout = offsets.layout.broadcast(shape);
  const Value& value = *table.value;
  return make_array(
      record(value.device, value.dtype, shape,
             {.kind = NodeKind::gather, .sources = {std::move(table), std::move(offsets)}}));
}

Array take_entries(const char* operation, const Array& x, const Array& indices, int axis) {
  const int along = checked_axis(operation, axis, x.ndim());
  Source table = x.view().source();
  Source offsets = checked_offsets(operation, x, indices, along);
  table.layout.erase_axis(along);
  for (int n = 0; n < indices.ndim(); ++n) table.layout.insert_axis(along + n, indices.shape(n));
  for (int n = along + 1; n < x.ndim(); ++n) offsets.layout.insert_axis(offsets.layout.rank());
  return gather(operation, std::move(table), std::move(offsets));
}

}  // namespace

Array take(const Array& x, const Array& indices, std::optional<int> axis) {
  return take_entries("take", axis ? x : reshape(x, {x.size()}), indices, axis.value_or(0));
}

Array select(const Array& x, const Array& selection) {
  const Dims& own = x.view().layout.shape;
  const Dims& chosen = selection.view().layout.shape;
  common_device("index", {x, selection});
  Array result;
  if (selection.dtype() != bool_) {
    if (own.empty()) fail<IndexError>("index", "an array with no axes has no entries");
    result = take_entries("index", x, selection, 0);
  } else if (std::ranges::mismatch(chosen, own).in1 == chosen.end()) {
    Shape rows(own.begin() + selection.ndim(), own.end());
    rows.insert(rows.begin(), selection.size());
    result = take(reshape(x, rows), nonzero(reshape(selection, {selection.size()}))[0], 0);
  } else {
    fail<IndexError>("index", "a mask of shape {} does not match the first axes of shape {}",
                     to_string(chosen), to_string(own));
  }
  // Or `x[mask] = 0` would write to a temporary, and seem to work.
  return make_view(result.view(), result.view().layout, true);
}

Array take_along_axis(const Array& x, const Array& indices, int axis) {
  const char* operation = "take_along_axis";
  const int along = checked_axis(operation, axis, x.ndim());
  Source table = x.view().source();
  if (indices.ndim() != x.ndim()) {
    fail<ShapeError>(operation, "indices of shape {} do not have as many axes as shape {}",
                     to_string(indices.view().layout.shape), to_string(table.layout.shape));
  }
  Source offsets = checked_offsets(operation, x, indices, along);
  table.layout.shape[along] = 1;
  const Dims shape = common_shape(operation, table.layout.shape, offsets.layout.shape);
  table.layout.strides[along] = 0;
  table.layout = table.layout.broadcast(shape);
  return gather(operation, std::move(table), std::move(offsets));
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
