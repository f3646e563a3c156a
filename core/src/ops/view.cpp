#include "ops/view.hpp"

#include "ops/complex.hpp"

namespace omniarray::detail {

Source View::source() const {
  if (is_complex(dtype)) {
    throw TypeError(fmt::format("this operation is not defined for {}", name(dtype)));
  }
  return {storage->value(), layout};
}

namespace {

Array hold(ValuePtr value, Layout&& layout) {
  Value& held = *value;
  return Array(std::make_shared<const View>(View{std::make_shared<Storage>(std::move(value)),
                                                 std::move(layout), held.device, held.dtype}));
}

}  // namespace

Array make_array(Source source) { return hold(std::move(source.value), std::move(source.layout)); }

Array make_array(ValuePtr value) {
  Layout layout = Layout::dense(value->shape);
  return hold(std::move(value), std::move(layout));
}

Array allocate_array(DeviceState& device, DType dtype, const Dims& shape) {
  if (!is_complex(dtype)) return make_array(allocate(device, dtype, shape));
  return from_pairs(make_array(allocate(device, part_type(dtype), shape_of_pairs(shape))));
}

Array make_view(const View& base, Layout layout, bool is_read_only) {
  return Array(std::make_shared<const View>(View{base.storage, std::move(layout), base.device,
                                                 base.dtype, base.is_read_only || is_read_only}));
}

oa_array_descriptor describe(const Layout& layout, DType dtype, oa_buffer* buffer, bool is_host) {
  const int item = item_size(dtype);
  oa_array_descriptor result{
      .size = layout.size(),
      .dtype = static_cast<std::uint32_t>(dtype),
      .item_size = static_cast<std::uint32_t>(item),
      .rank = static_cast<std::uint32_t>(layout.rank()),
      .contiguity = (layout.is_contiguous() ? unsigned{OA_C_CONTIGUOUS} : 0) |
                    (layout.reversed_axes().is_contiguous() ? unsigned{OA_FORTRAN_CONTIGUOUS} : 0)};
  if (result.size != 0) {
    result.buffer = buffer;
    result.byte_offset = layout.offset * item;
    if (is_host) result.address = reinterpret_cast<std::byte*>(buffer) + result.byte_offset;
  }
  for (int axis = 0; axis < layout.rank(); ++axis) {
    result.shape[axis] = layout.shape[axis];
    result.byte_strides[axis] = layout.strides[axis] * item;
  }
  return result;
}

void check_shape(std::string_view operation, const Dims& shape) {
  if (rank_of(shape) > OA_MAX_RANK) {
    fail<ShapeError>(operation, "{} axes are more than the limit of {}", shape.size(), OA_MAX_RANK);
  }
  // Any view may later be cast to the widest type and stored. Zeros do not excuse the other
  // extents.
  std::int64_t bytes = 8;
  for (const std::int64_t extent : shape) {
    if (extent < 0) fail<ShapeError>(operation, "shape {} has a negative extent", to_string(shape));
    if (__builtin_mul_overflow(bytes, std::max<std::int64_t>(extent, 1), &bytes)) {
      fail<ShapeError>(operation, "shape {} has too many elements", to_string(shape));
    }
  }
}

Dims checked_dims(std::string_view operation, const Shape& shape) {
  Dims dims(shape.begin(), shape.end());
  check_shape(operation, dims);
  return dims;
}

void check_type(std::string_view operation, DeviceState& device, DType dtype) {
  if (static_cast<int>(dtype) >= OA_DTYPE_COUNT && !is_complex(dtype)) {
    fail<TypeError>(operation, "{} is not an element type", static_cast<int>(dtype));
  }
  if (!Device(device).supports(dtype)) {
    fail<TypeError>(operation, "{} does not have {}", device.info().id, name(dtype));
  }
}

void check_real(std::string_view operation, DType dtype) {
  if (is_complex(dtype)) fail<TypeError>(operation, "it is not defined for {}", name(dtype));
}

void check_cast(std::string_view operation, DType from, DType to) {
  if (!is_complex(from) || is_complex(to) || to == bool_) return;
  fail<TypeError>(operation, "{} cannot become {}; use real(), imag() or abs()", name(from),
                  name(to));
}

void check_same_device(std::string_view operation, const DeviceState& a, const DeviceState& b) {
  if (&a == &b) return;
  fail<DeviceError>(operation, "the arrays are on different devices, {} and {}; move one with to()",
                    a.info().id, b.info().id);
}

void check_writable(std::string_view operation, const View& view) {
  if (view.is_read_only)
    fail<ValueError>(
        operation,
        "the array is read-only, being a broadcast view or constant memory; write to a copy()");
}

void check_broadcast(std::string_view operation, const Dims& from, const Dims& to) {
  if (broadcast_shapes(from, to) == to) return;
  fail<ShapeError>(operation, "shape {} does not broadcast to {}", to_string(from), to_string(to));
}

void check_matrices(std::string_view operation, const Dims& shape) {
  if (shape.size() >= 2) return;
  fail<ShapeError>(operation, "shape {} has fewer than two axes", to_string(shape));
}

Dims common_shape(std::string_view operation, const Dims& a, const Dims& b) {
  std::optional<Dims> both = broadcast_shapes(a, b);
  if (!both) {
    fail<ShapeError>(operation, "shapes {} and {} do not broadcast together", to_string(a),
                     to_string(b));
  }
  return std::move(*both);
}

int checked_axis(std::string_view operation, int axis, int rank) {
  if (axis < -rank || axis >= rank) {
    fail<AxisError>(operation, "axis {} is out of range for {} axes", axis, rank);
  }
  return axis < 0 ? axis + rank : axis;
}

std::uint32_t checked_axes(std::string_view operation, const Axes& axes, int rank) {
  if (!axes.list) return static_cast<std::uint32_t>((std::uint64_t{1} << rank) - 1);
  std::uint32_t mask = 0;
  for (const int axis : *axes.list) {
    const std::uint32_t bit = 1U << checked_axis(operation, axis, rank);
    if ((mask & bit) != 0) fail<AxisError>(operation, "axis {} is given twice", axis);
    mask |= bit;
  }
  return mask;
}

}  // namespace omniarray::detail
