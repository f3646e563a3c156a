#include <omniarray/manipulation.hpp>

#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

Array detail::joined(std::string_view operation, const std::vector<Array>& arrays, int axis) {
  if (arrays.empty()) fail<ValueError>(operation, "there must be at least one array");
  const View& first = arrays.front().view();
  axis = checked_axis(operation, axis, first.layout.rank());
  Dims shape = first.layout.shape;
  shape[axis] = 0;
  DType dtype = first.dtype;
  for (const Array& array : arrays) {
    const View& view = array.view();
    check_same_device(operation, first.device, view.device);
    Dims others = view.layout.shape;
    if (others.size() == shape.size()) others[axis] = shape[axis];
    if (others != shape) {
      fail<ShapeError>(operation, "shapes {} and {} differ outside axis {}",
                       to_string(first.layout.shape), to_string(view.layout.shape), axis);
    }
    shape[axis] += view.layout.shape[axis];
    check_shape(operation, shape);
    dtype = result_type(dtype, view.dtype);
  }
  if (part_type(dtype) == float64) {
    const DType widest = Device(first.device).default_real();
    dtype = is_complex(dtype) ? complex_type(widest) : widest;
  }
  check_type(operation, first.device, dtype);

  Array result = allocate_array(first.device, dtype, shape);
  Layout part = result.view().layout;
  for (const Array& array : arrays) {
    part.shape[axis] = array.shape(axis);
    make_view(result.view(), part).assign(array);
    part.offset += part.shape[axis] * part.strides[axis];
  }
  return result;
}

namespace {

/// The axes in the order given, each in [0, rank).
std::vector<int> listed(std::string_view operation, const Axes& axes, int rank) {
  checked_axes(operation, axes, rank);
  std::vector<int> list(axes.list ? axes.list->size() : rank);
  for (int n = 0; n < std::ssize(list); ++n) {
    list[n] = axes.list ? checked_axis(operation, (*axes.list)[n], rank) : n;
  }
  return list;
}

}  // namespace

Array Array::T() const { return make_view(view(), view().layout.reversed_axes()); }

Array reshape(const Array& x, const Shape& shape) {
  const View& view = x.view();
  const Dims asked(shape.begin(), shape.end());
  Dims dims = asked;
  const auto unknown = std::ranges::find(dims, -1);
  if (unknown != dims.end()) *unknown = 1;
  const bool is_valid = std::ranges::all_of(dims, [](std::int64_t extent) { return extent >= 0; });
  if (is_valid) check_shape(__func__, dims);
  const std::int64_t known = is_valid ? product(dims) : -1;
  if (unknown != dims.end() ? known <= 0 || x.size() % known != 0 : known != x.size()) {
    fail<ShapeError>(__func__, "shape {} cannot become {}", to_string(view.layout.shape),
                     to_string(asked));
  }
  if (unknown != dims.end()) *unknown = x.size() / known;
  if (std::optional<Layout> layout = view.layout.reshaped(dims))
    return make_view(view, std::move(*layout));
  return make_view(x.copy().view(), Layout::dense(dims));
}

Array permute_dims(const Array& x, const std::vector<int>& axes) {
  const Layout& old = x.view().layout;
  checked_axes(__func__, axes, old.rank());
  if (std::ssize(axes) != old.rank()) {
    fail<AxisError>(__func__, "{} axes were given for an array with {}", axes.size(), old.rank());
  }
  Layout layout = old;
  for (int axis = 0; axis < old.rank(); ++axis) {
    const int from = checked_axis(__func__, axes[axis], old.rank());
    layout.shape[axis] = old.shape[from];
    layout.strides[axis] = old.strides[from];
  }
  return make_view(x.view(), std::move(layout));
}

Array moveaxis(const Array& x, const Axes& source, const Axes& destination) {
  const std::vector<int> from = listed(__func__, source, x.ndim());
  const std::vector<int> to = listed(__func__, destination, x.ndim());
  if (from.size() != to.size()) {
    fail<AxisError>(__func__, "{} axes cannot move to {} places", from.size(), to.size());
  }
  std::vector<int> order(x.ndim(), -1);
  for (std::size_t n = 0; n < from.size(); ++n) order[to[n]] = from[n];
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (std::ranges::count(from, axis) == 0) *std::ranges::find(order, -1) = axis;
  }
  return permute_dims(x, order);
}

Array matrix_transpose(const Array& x) {
  check_matrices(__func__, x.view().layout.shape);
  Layout layout = x.view().layout;
  std::iter_swap(layout.shape.end() - 1, layout.shape.end() - 2);
  std::iter_swap(layout.strides.end() - 1, layout.strides.end() - 2);
  return make_view(x.view(), std::move(layout));
}

Array expand_dims(const Array& x, int axis) {
  Layout layout = x.view().layout;
  layout.insert_axis(checked_axis(__func__, axis, layout.rank() + 1));
  check_shape(__func__, layout.shape);
  return make_view(x.view(), std::move(layout));
}

Array squeeze(const Array& x, const Axes& axes) {
  Layout layout = x.view().layout;
  const std::uint32_t chosen = checked_axes(__func__, axes, layout.rank());
  for (int axis = layout.rank() - 1; axis >= 0; --axis) {
    if ((chosen >> axis & 1U) == 0) continue;
    if (layout.shape[axis] == 1) {
      layout.erase_axis(axis);
    } else if (axes.list) {
      fail<ShapeError>(__func__, "axis {} has extent {}, not 1", axis, layout.shape[axis]);
    }
  }
  return make_view(x.view(), std::move(layout));
}

Array flip(const Array& x, const Axes& axes) {
  const std::uint32_t chosen = checked_axes(__func__, axes, x.ndim());
  std::vector<Index> indices;
  indices.reserve(x.ndim());
  for (int axis = 0; axis < x.ndim(); ++axis) {
    indices.emplace_back(Slice{.step = (chosen >> axis & 1U) != 0 ? -1 : 1});
  }
  return x.at(indices);
}

Array broadcast_to(const Array& x, const Shape& shape) {
  const Dims dims = checked_dims(__func__, shape);
  check_broadcast(__func__, x.view().layout.shape, dims);
  return make_view(x.view(), x.view().layout.broadcast(dims), true);
}

Shape broadcast_shapes(const std::vector<Shape>& shapes) {
  Dims all;
  for (const Shape& shape : shapes)
    all = common_shape(__func__, all, checked_dims(__func__, shape));
  check_shape(__func__, all);
  return {all.begin(), all.end()};
}

std::vector<Array> broadcast_arrays(const std::vector<Array>& arrays) {
  Dims all;
  for (const Array& array : arrays) all = common_shape(__func__, all, array.view().layout.shape);
  check_shape(__func__, all);
  std::vector<Array> views;
  views.reserve(arrays.size());
  for (const Array& array : arrays) views.push_back(broadcast_to(array, {all.begin(), all.end()}));
  return views;
}

Array concat(const std::vector<Array>& arrays, int axis) { return joined(__func__, arrays, axis); }

Array stack(const std::vector<Array>& arrays, int axis) {
  std::vector<Array> slabs;
  for (const Array& array : arrays) {
    const Dims& expected = arrays.front().view().layout.shape;
    if (array.view().layout.shape != expected) {
      fail<ShapeError>(__func__, "shapes {} and {} differ", to_string(expected),
                       to_string(array.view().layout.shape));
    }
    slabs.push_back(expand_dims(array, checked_axis(__func__, axis, array.ndim() + 1)));
  }
  return joined(__func__, slabs, axis);
}

std::vector<Array> unstack(const Array& x, int axis) {
  const View& view = x.view();
  axis = checked_axis(__func__, axis, x.ndim());
  Layout slab = view.layout;
  slab.erase_axis(axis);
  std::vector<Array> views;
  views.reserve(view.layout.shape[axis]);
  for (std::int64_t n = 0; n < view.layout.shape[axis]; ++n) {
    views.push_back(make_view(view, slab));
    slab.offset += view.layout.strides[axis];
  }
  return views;
}

}  // namespace omniarray
