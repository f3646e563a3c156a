#include <numeric>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/linear_algebra.hpp>
#include <omniarray/manipulation.hpp>
#include <omniarray/reductions.hpp>

#include "ops/library_product.hpp"
#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

namespace {

const Dims& dims_of(const Array& x) { return x.view().layout.shape; }

Dims batch_of(const Array& matrices) {
  return {dims_of(matrices).begin(), dims_of(matrices).end() - 2};
}

/// The terms are never stored: the sum takes them in. Its shape holds the result's elements.
Array portable_product(const Array& a, const Array& b, const Dims& batch, DType dtype) {
  // The terms have one axis more than the result, so batch axes of extent 1 make room for it.
  const auto spread = [&](const Array& x, int new_axis) {
    Layout layout = x.view().layout;
    for (int axis = layout.rank() - 3, shared = rank_of(batch) - 1; axis >= 0; --axis, --shared) {
      if (batch[shared] == 1) layout.erase_axis(axis);
    }
    layout.insert_axis(layout.rank() + 1 + new_axis);
    return make_view(x.view(), std::move(layout));
  };
  return sum(spread(a, -1) * spread(b, -3), -2, {.dtype = dtype});
}

/// The product of operands with two axes or more, whose shapes match, seen in `shape`.
Array multiply_matrices(std::string_view operation, const Array& a, const Array& b,
                        const Dims& batch, const Dims& shape, ProductMethod method) {
  DeviceState& device = common_device(operation, {a, b});
  const DType dtype = common_type(device, {a, b});
  check_shape(operation, shape);
  const Shape result_shape(shape.begin(), shape.end());
  if (a.size() == 0 || b.size() == 0) return zeros(result_shape, dtype, Device(device));

  check_shape(operation, {product(shape), a.shape(-1)});
  std::optional<Array> result;
  if (method != ProductMethod::portable) {
    result = library_product(operation, a, b, batch, dtype, method == ProductMethod::library);
  }
  return reshape(result ? *result : portable_product(a, b, batch, dtype), result_shape);
}

/// The axes from `first` up to `end`.
std::vector<int> axis_range(int first, int end) {
  std::vector<int> axes(end - first);
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

/// An operand of `tensordot`, with its axes sorted into those that are summed and those that stay.
struct Tensor {
  Tensor(const Array& x, const Axes& axes)
      : array(x), summed(axes.list.value_or(axis_range(0, x.ndim()))) {
    const std::uint32_t mask = checked_axes("tensordot", axes, x.ndim());
    for (int axis = 0; axis < x.ndim(); ++axis) {
      if ((mask >> axis & 1U) == 0) kept.push_back(axis);
    }
  }

  [[nodiscard]] Dims extents(const std::vector<int>& axes) const {
    Dims result;
    for (const int axis : axes) result.push_back(array.shape(axis));
    return result;
  }

  [[nodiscard]] Array as_matrix(const std::vector<int>& rows,
                                const std::vector<int>& columns) const {
    std::vector<int> order = rows;
    order.insert(order.end(), columns.begin(), columns.end());
    return reshape(permute_dims(array, order), {product(extents(rows)), product(extents(columns))});
  }

  const Array& array;
  std::vector<int> summed;
  std::vector<int> kept;
};

}  // namespace

Array matmul(const Array& a, const Array& b, ProductOptions options) {
  const auto refuse = [&](const std::string& reason) {
    fail<ShapeError>("matmul", "shapes {} and {} do not match: {}", to_string(dims_of(a)),
                     to_string(dims_of(b)), reason);
  };
  if (a.ndim() == 0 || b.ndim() == 0) refuse("each needs an axis; scale with multiply");
  const Array left = a.ndim() == 1 ? expand_dims(a, 0) : a;
  const Array right = b.ndim() == 1 ? expand_dims(b, 1) : b;
  if (left.shape(-1) != right.shape(-2)) {
    refuse(fmt::format("{} != {}", left.shape(-1), right.shape(-2)));
  }
  const std::optional<Dims> batch = detail::broadcast_shapes(batch_of(left), batch_of(right));
  if (!batch) refuse("the axes before the last two do not broadcast together");

  Dims shape = batch.value();
  if (a.ndim() > 1) shape.push_back(a.shape(-2));
  if (b.ndim() > 1) shape.push_back(b.shape(-1));
  return multiply_matrices(__func__, left, right, batch.value(), shape, options.method);
}

Array tensordot(const Array& a, const Array& b, int axes, ProductOptions options) {
  if (axes < 0 || axes > std::min(a.ndim(), b.ndim())) {
    fail<AxisError>(__func__, "cannot sum over {} axes of shapes {} and {}", axes,
                    to_string(dims_of(a)), to_string(dims_of(b)));
  }
  return tensordot(a, b, axis_range(a.ndim() - axes, a.ndim()), axis_range(0, axes), options);
}

Array tensordot(const Array& a, const Array& b, const Axes& a_axes, const Axes& b_axes,
                ProductOptions options) {
  const Tensor left(a, a_axes);
  const Tensor right(b, b_axes);
  if (left.extents(left.summed) != right.extents(right.summed)) {
    fail<ShapeError>(__func__, "shapes {} and {} do not match: the summed extents are {} and {}",
                     to_string(dims_of(a)), to_string(dims_of(b)),
                     to_string(left.extents(left.summed)), to_string(right.extents(right.summed)));
  }
  Dims shape = left.extents(left.kept);
  for (const int axis : right.kept) shape.push_back(b.shape(axis));
  return multiply_matrices(__func__, left.as_matrix(left.kept, left.summed),
                           right.as_matrix(right.summed, right.kept), {}, shape, options.method);
}

}  // namespace omniarray
