#include "ops/scatter.hpp"

#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/sorting.hpp>

#include "fusion/evaluate.hpp"
#include "ops/complex.hpp"
#include "ops/operands.hpp"

namespace omniarray::detail {
namespace {

/// A table for finding the last of equal indices may be this large, or have this many entries for
/// each index. Beyond both, the indices are ranked first.
constexpr std::int64_t max_sparse_entries = 1 << 24;
constexpr std::int64_t max_entries_per_index = 64;

/// One indexed store of real values, where `condition` holds if there is one.
void store(const Places& places, const Array& values, oa_store_rule rule,
           const Array* condition = nullptr) {
  const View& target = places.origin.view();
  Node node{.kind = NodeKind::scatter, .code = static_cast<std::uint16_t>(rule)};
  const auto add = [&](const Array& operand) {
    const View& view = operand.view();
    node.sources.push_back({view.storage->value(), view.layout.broadcast(target.layout.shape)});
  };
  add(values);
  add(places.unit == 1 ? places.steps : places.steps * places.unit);
  if (condition != nullptr) add(*condition);
  target.storage->scatter(target.layout, std::move(node));
}

/// The axes along which two places may be the same element.
std::vector<int> repeating_axes(const Layout& origin) {
  std::vector<int> axes;
  for (int axis = 0; axis < origin.rank(); ++axis) {
    if (origin.strides[axis] == 0 && origin.shape[axis] > 1) axes.push_back(axis);
  }
  return axes;
}

/// Makes the listed axes, which ascend, into one that takes the place of the first.
Array with_axes_merged(const Array& x, const std::vector<int>& axes) {
  std::vector<int> order;
  Shape shape;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (axis == axes.front()) {
      order.insert(order.end(), axes.begin(), axes.end());
      shape.push_back(-1);
    } else if (!std::ranges::binary_search(axes, axis)) {
      order.push_back(axis);
      shape.push_back(x.shape(axis));
    }
  }
  return reshape(permute_dims(x, order), shape);
}

/// For each step, whether no later one along `axis` equals it. Each leaves its number in a table,
/// of which only the entries that the steps name are ever touched.
Array find_last(const char* operation, const Places& places, int axis) {
  const Device device = places.origin.device();
  const Shape shape = places.steps.shape();
  const std::int64_t count = places.steps.size();
  if (count > INT32_MAX) {
    fail<ShapeError>(operation, "{} indices are more than the {} that one write takes on {}", count,
                     INT32_MAX, device.state().info().id);
  }
  Array keys = places.range.first == 0 ? places.steps : places.steps - places.range.first;
  std::int64_t entries = places.range.second - places.range.first + 1;
  if (const std::int64_t lines = count / shape[axis]; lines > 1) {
    Shape across = shape;
    across[axis] = 1;
    keys = keys + reshape(arange(lines, int64, device), across) * entries;
    entries *= lines;
  }
  if (entries > std::max(max_sparse_entries, max_entries_per_index * count)) {
    keys = searchsorted(sort(reshape(keys, {count})), keys);
    entries = count;
  }
  eval(keys);

  const Layout still = Layout().broadcast(keys.view().layout.shape);
  const Places table{make_array({allocate(device.state(), int32, {entries}), still}), keys};
  // Each kernel counts for itself, so that the numbers are never stored.
  const auto numbers = [&] { return astype(positions_in(keys), int32); };
  store(table, numbers(), OA_STORE_ANY);
  store(table, numbers(), OA_STORE_GREATEST);
  return gather(table) == numbers();
}

}  // namespace

Array values_for(const char* operation, const Array& target, const Operand& values, int rank) {
  DeviceState& device = common_device(operation, {target, values});
  const DType dtype = target.dtype();
  const Array* given = values.array();
  check_cast(operation, given != nullptr ? given->dtype() : widest_type(values.scalar()), dtype);
  Array result;
  if (given != nullptr) {
    result = given->dtype() == dtype ? *given : astype(*given, dtype);
  } else {
    result = is_complex(dtype) ? full({}, values.scalar(), dtype, target.device())
                               : make_array(converted(operation, device, values, dtype));
  }
  while (result.ndim() > rank && result.shape(0) == 1) result = result[0];
  return result;
}

void confirm(const Array& x) {
  const ValuePtr& value = x.view().storage->value();
  if (may_fail(*value)) evaluate_for_reading(value);
}

void scatter(const char* operation, Places places, const Operand& values) {
  check_writable(operation, places.origin.view());
  const Shape shape = places.origin.shape();
  Array given = values_for(operation, places.origin, values, places.origin.ndim());
  check_broadcast(operation, given.view().layout.shape, places.origin.view().layout.shape);
  given = broadcast_to(given, shape);
  confirm(places.steps);
  confirm(given);
  if (given.size() == 0) return;

  const std::vector<int> axes = repeating_axes(places.origin.view().layout);
  if (is_complex(given.dtype())) {
    given = as_pairs(given);
    places.origin = as_pairs(places.origin);
    places.steps = padded(places.steps, 0, 1);
    places.unit *= 2;
  }
  const auto varies = [&](int axis) { return given.view().layout.strides[axis] != 0; };
  if (places.are_distinct || std::ranges::none_of(axes, varies)) {
    return store(places, given, OA_STORE_ANY);
  }
  if (axes.size() > 1) {
    for (Array* each : {&given, &places.origin, &places.steps})
      *each = with_axes_merged(*each, axes);
  }
  if (places.origin.view().device.is_host()) return store(places, given, OA_STORE_LAST);
  const Array is_last = find_last(operation, places, axes.front());
  store(places, given, OA_STORE_ANY, &is_last);
}

void put_distinct(const Array& x, const Array& indices, const Operand& values) {
  Places places = places_of("assign", x, 0, {&indices, 1});
  places.are_distinct = true;
  scatter("assign", std::move(places), values);
}

}  // namespace omniarray::detail
