// Between complex arrays and the real ones that hold them.
#include "ops/complex.hpp"
#include "ops/complex/layout.hpp"

namespace omniarray::detail {
namespace {

Array retyped(const View& base, Layout layout, DType dtype) {
  return Array(std::make_shared<const View>(
      View{base.storage, std::move(layout), base.device, dtype, base.is_read_only}));
}

/// Where the real parts are, counted in reals.
Layout real_parts(const View& view) {
  Layout layout = view.layout;
  layout.offset *= 2;
  for (std::int64_t& stride : layout.strides) stride *= 2;
  return layout;
}

}  // namespace

Dims shape_of_pairs(Dims shape) {
  if (rank_of(shape) >= OA_MAX_RANK) {
    fail<ShapeError>("complex", "{} axes are more than the limit of {} for complex numbers",
                     shape.size(), OA_MAX_RANK - 1);
  }
  shape.push_back(2);
  check_shape("complex", shape);
  return shape;
}

Array as_pairs(const Array& z) {
  Layout layout = real_parts(z.view());
  layout.shape = shape_of_pairs(std::move(layout.shape));
  layout.strides.push_back(1);
  return retyped(z.view(), std::move(layout), part_type(z.dtype()));
}

std::optional<Layout> complex_layout(Layout pairs) {
  if (pairs.strides.back() != 1 || pairs.offset % 2 != 0) return {};
  pairs.erase_axis(pairs.rank() - 1);
  pairs.offset /= 2;
  for (int axis = 0; axis < pairs.rank(); ++axis) {
    if (pairs.strides[axis] % 2 != 0 && pairs.shape[axis] > 1) return {};
    pairs.strides[axis] /= 2;
  }
  return pairs;
}

Array from_pairs(const Array& pairs) {
  std::optional<Layout> layout = complex_layout(pairs.view().layout);
  if (!layout) return from_parts({pairs[{ellipsis, 0}], pairs[{ellipsis, 1}]});
  return retyped(pairs.view(), std::move(*layout), complex_type(pairs.dtype()));
}

Parts parts_of(const Array& z) {
  Layout layout = real_parts(z.view());
  Array re = retyped(z.view(), layout, part_type(z.dtype()));
  ++layout.offset;
  return {std::move(re), retyped(z.view(), std::move(layout), part_type(z.dtype()))};
}

Array from_parts(const Parts& parts) {
  Source re = parts.re.view().source();
  Source im = parts.im.view().source();
  const Dims shape = common_shape("complex", re.layout.shape, im.layout.shape);
  re.layout = re.layout.broadcast(shape);
  im.layout = im.layout.broadcast(shape);
  const View& view = parts.re.view();
  ValuePtr value = record(view.device, view.dtype, shape_of_pairs(shape),
                          {.kind = NodeKind::pair, .sources = {std::move(re), std::move(im)}});
  return Array(std::make_shared<const View>(View{std::make_shared<Storage>(std::move(value)),
                                                 Layout::dense(shape), view.device,
                                                 complex_type(view.dtype)}));
}

}  // namespace omniarray::detail
