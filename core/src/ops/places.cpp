#include "ops/places.hpp"

#include <numeric>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/complex.hpp"
#include "ops/operands.hpp"

namespace omniarray::detail {
namespace {

/// Valid indices, and the axis that they go along.
struct Term {
  Array indices;
  std::int64_t extent;
  std::int64_t stride;
};
using Terms = boost::container::small_vector<Term, 2>;

/// Adds the terms of a mask of the axes from `axis` on: just one, if those step as one.
void add_mask(Terms& terms, const Array& mask, const Layout& layout, int axis) {
  const auto strides = layout.strides.begin() + axis;
  const Layout part{mask.view().layout.shape, Dims(strides, strides + mask.ndim())};
  if (const std::optional<Layout> merged = part.reshaped({mask.size()})) {
    terms.push_back({nonzero(reshape(mask, {mask.size()}))[0], mask.size(), merged->strides[0]});
    return;
  }
  const std::vector<Array> positions = nonzero(mask);
  for (int n = 0; n < mask.ndim(); ++n) terms.push_back({positions[n], part.shape[n], strides[n]});
}

/// Adds the terms up, in the largest unit that their strides share.
Places combined(const char* operation, const Terms& terms) {
  Dims shape;
  std::int64_t unit = 0;
  for (const Term& term : terms) {
    shape = common_shape(operation, shape, term.indices.view().layout.shape);
    unit = std::gcd(unit, term.stride);
  }
  if (terms.size() == 1) {
    return {.steps = terms[0].indices, .unit = terms[0].stride, .range = {0, terms[0].extent - 1}};
  }
  Places places{.unit = std::max<std::int64_t>(unit, 1)};
  for (const Term& term : terms) {
    const std::int64_t factor = term.stride / places.unit;
    const Array steps = factor == 1 ? term.indices : term.indices * factor;
    places.steps = &term == terms.data() ? steps : places.steps + steps;
    (factor < 0 ? places.range.first : places.range.second) += factor * (term.extent - 1);
  }
  return places;
}

}  // namespace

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
  if (known > 0 && known <= extent && indices.dtype() == int64) return snapshot(indices);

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

Places places_of(const char* operation, const Array& x, int axis, std::span<const Array> picks) {
  Layout layout = x.view().layout;
  Terms terms;
  bool has_mask = false;
  for (const Array& pick : picks) {
    const bool is_mask = pick.dtype() == bool_;
    if (is_mask) {
      add_mask(terms, pick, layout, axis);
    } else {
      const std::int64_t extent = layout.shape[axis];
      terms.push_back({checked_indices(operation, x, pick, extent), extent, layout.strides[axis]});
    }
    for (int n = 0; n < (is_mask ? pick.ndim() : 1); ++n) layout.erase_axis(axis);
    has_mask = has_mask || is_mask;
  }
  Places places = combined(operation, terms);
  const int after = layout.rank() - axis;
  for (int n = 0; n < places.steps.ndim(); ++n) layout.insert_axis(axis + n, places.steps.shape(n));
  check_shape(operation, layout.shape);
  places.origin = make_view(x.view(), std::move(layout));
  places.steps = padded(places.steps, axis, after);
  places.are_distinct = has_mask && picks.size() == 1;
  return places;
}

Places places_along(const char* operation, const Array& x, const Array& indices, int axis) {
  const int along = checked_axis(operation, axis, x.ndim());
  Layout layout = x.view().layout;
  if (indices.ndim() != x.ndim()) {
    fail<ShapeError>(operation, "indices of shape {} do not have as many axes as shape {}",
                     to_string(indices.view().layout.shape), to_string(layout.shape));
  }
  const std::int64_t extent = std::exchange(layout.shape[along], 1);
  const std::int64_t stride = std::exchange(layout.strides[along], 0);
  Places places =
      combined(operation, {{checked_indices(operation, x, indices, extent), extent, stride}});
  const Dims shape = common_shape(operation, layout.shape, indices.view().layout.shape);
  check_shape(operation, shape);
  places.origin = make_view(x.view(), layout.broadcast(shape));
  return places;
}

Array gather(const Places& places) {
  const bool has_parts = is_complex(places.origin.dtype());
  const std::int64_t unit = has_parts ? 2 * places.unit : places.unit;
  Source offsets = (unit == 1 ? places.steps : places.steps * unit).view().source();
  offsets.layout = offsets.layout.broadcast(places.origin.view().layout.shape);
  const auto read = [&](const Array& reals) {
    const View& table = reals.view();
    return make_array(record(table.device, table.dtype, table.layout.shape,
                             {.kind = NodeKind::gather, .sources = {table.source(), offsets}}));
  };
  return has_parts ? on_each_part(places.origin, read) : read(places.origin);
}

Array positions_in(const Array& x) {
  const View& view = x.view();
  return make_array(record(view.device, int64, view.layout.shape, {.kind = NodeKind::index}));
}

Array snapshot(const Array& x) {
  const View& view = x.view();
  const ValuePtr& value = view.storage->value();
  if (value->sharers > 0) return x.copy();
  return Array(std::make_shared<const View>(
      View{std::make_shared<Storage>(value), view.layout, view.device, view.dtype}));
}

Array padded(const Array& x, int before, int after) {
  if (before == 0 && after == 0) return x;
  Layout layout = x.view().layout;
  for (int n = 0; n < before; ++n) layout.insert_axis(0);
  for (int n = 0; n < after; ++n) layout.insert_axis(layout.rank());
  return make_view(x.view(), std::move(layout));
}

}  // namespace omniarray::detail
