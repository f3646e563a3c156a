#include "ops/products.hpp"

#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/float_parts.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/exponents.hpp"
#include "ops/operands.hpp"
#include "ops/reductions.hpp"

namespace omniarray::detail {
namespace {

/// Mantissas are no less than 1/2, so a product of this many spans half of the exponents below 0.
std::int64_t block_of(const Scaled& x) { return x.mantissa.dtype() == float32 ? 64 : 512; }

Scaled times(const Scaled& a, const Scaled& b) {
  return {a.mantissa * b.mantissa, *a.exponent + *b.exponent};
}

/// With each mantissa from 1/2 to 1 in size. The two results may go to different kernels, so they
/// share no node, which fusion would store.
Scaled normalised(const Scaled& x) {
  const Array exponent = frexp(x.mantissa).exponent;
  return {frexp(x.mantissa).mantissa,
          x.exponent ? *x.exponent + exponent : astype(exponent, int64)};
}

/// Reduces or scans an axis of up to one block.
Scaled combined(Array (*combine)(oa_combiner, const Array&, int), const Scaled& x, int axis) {
  const auto [mantissas, exponents] = normalised(x);
  return {combine(OA_COMBINE_PRODUCT, mantissas, axis), combine(OA_COMBINE_SUM, *exponents, axis)};
}

/// `x` with `extents` in place of `count` axes from `axis` on.
Array regrouped(const Array& x, int axis, int count, const Shape& extents) {
  Shape shape = x.shape();
  shape.insert(shape.erase(shape.begin() + axis, shape.begin() + axis + count), extents.begin(),
               extents.end());
  return reshape(x, shape);
}

Scaled real_product(const Scaled& x, int axis) {
  const std::int64_t block = block_of(x);
  const std::int64_t extent = x.mantissa.shape(axis);
  if (extent <= block) return combined(reduce_along, x, axis);
  const std::int64_t count = extent / block;
  const Scaled blocks = x.map([&](const Array& a) {
    return regrouped(entries(a, axis, 0, block * count), axis, 1, {block, count});
  });
  Scaled result = real_product(
      combined(reduce_along, blocks, axis).map([&](const Array& a) { return squeeze(a, axis); }),
      axis);
  if (extent % block == 0) return result;
  const Scaled rest =
      x.map([&](const Array& a) { return entries(a, axis, block * count, extent % block); });
  return times(normalised(result), combined(reduce_along, rest, axis));
}

Scaled real_running_product(const Scaled& x, int axis) {
  const std::int64_t block = block_of(x);
  const std::int64_t extent = x.mantissa.shape(axis);
  if (extent <= block) return combined(scan_along, x, axis);
  const std::int64_t count = (extent + block - 1) / block;
  const Device device = x.mantissa.device();

  // The last block is filled up with the last element. Nothing reads the results for those.
  const Scaled blocks = x.map([&](const Array& a) {
    if (extent % block == 0) return regrouped(a, axis, 1, {count, block});
    const Array places = reshape(arange(count * block, int64, device), {count, block});
    return take(a, known_indices(minimum(places, extent - 1), extent), axis);
  });
  const Scaled inner = combined(scan_along, blocks, axis + 1);
  const Scaled totals = inner.map([&](const Array& a) {
    return squeeze(entries(entries(a, axis, 0, count - 1), axis + 1, block - 1, 1), axis + 1);
  });
  const Scaled carries = normalised(real_running_product(totals, axis));

  const Array position = arange(extent, int64, device);
  const int bits = std::countr_zero(static_cast<std::uint64_t>(block));
  const Array earlier = known_indices(maximum((position >> bits) - 1, 0), count - 1);
  const Scaled own = inner.map([&](const Array& a) {
    return entries(regrouped(a, axis, 2, {count * block}), axis, 0, extent);
  });
  const Array is_first = along(position < block, own.mantissa, axis);
  return times(own, {where(is_first, 1, take(carries.mantissa, earlier, axis)),
                     where(is_first, 0, take(*carries.exponent, earlier, axis))});
}

/// The number of an axis once those of extent 1 are gone, which leaves room to split it.
int squeezed_axis(const Array& x, int axis) {
  const Dims& shape = x.view().layout.shape;
  return axis - static_cast<int>(std::count(shape.begin(), shape.begin() + axis, 1));
}

}  // namespace

Array entries(const Array& x, int axis, std::int64_t first, std::int64_t count, std::int64_t step) {
  Layout layout = x.view().layout;
  layout.offset += first * layout.strides[axis];
  layout.shape[axis] = count;
  layout.strides[axis] *= step;
  return make_view(x.view(), std::move(layout));
}

Array along(const Array& vector, const Array& x, int axis) {
  Shape shape(x.ndim() - axis, 1);
  shape.front() = vector.size();
  return reshape(vector, shape);
}

Array product_over(const Array& x, std::uint32_t axes) {
  const auto multiply_along = is_complex(x.dtype()) ? complex_product : real_product;
  Shape shape = x.shape();
  Scaled result{squeeze(x)};
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if ((axes >> axis & 1U) == 0 || shape[axis] == 1) continue;
    result = multiply_along(result, squeezed_axis(x, axis));
    shape[axis] = 1;
  }
  if (!result.exponent) return x.copy();
  return reshape(with_exponent(result.mantissa, *result.exponent), shape);
}

Array running_product(const Array& x, int axis) {
  if (x.shape(axis) == 1) return x.copy();
  const auto scan = is_complex(x.dtype()) ? complex_running_product : real_running_product;
  const Scaled result = scan({squeeze(x)}, squeezed_axis(x, axis));
  return reshape(with_exponent(result.mantissa, *result.exponent), x.shape());
}

}  // namespace omniarray::detail
