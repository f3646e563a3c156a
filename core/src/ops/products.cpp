#include "ops/products.hpp"

#include <functional>
#include <numbers>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/exponents.hpp"
#include "ops/operands.hpp"
#include "ops/reductions.hpp"

namespace omniarray::detail {
namespace {

/// Mantissas are float64 where the device has it, since its range allows longer blocks.
DType mantissa_type(const Array& x) { return x.device().supports(float64) ? float64 : float32; }

/// How many of `extent` mantissas are multiplied at a time. Each is within a factor of sqrt(2) of
/// 1, so their product uses up to half of the exponents. A divisor leaves no rest to work on.
std::int64_t block_of(const Scaled& x, std::int64_t extent) {
  const std::int64_t longest = mantissa_type(x.mantissa) == float32 ? 128 : 1024;
  if (extent <= longest) return extent;
  for (std::int64_t block = longest; block > longest / 2; --block) {
    if (extent % block == 0) return block;
  }
  return longest;
}

Scaled times(const Scaled& a, const Scaled& b) {
  return {a.mantissa * b.mantissa, *a.exponent + *b.exponent};
}

/// Takes the nearest power of two out of numbers that are far from both ends of the range. Zero,
/// infinity and NaN stay as they are, so their exponents have no effect.
Scaled split(const Array& x) {
  const Array exponent = bounded_exponent(abs(x) * std::numbers::sqrt2);
  return {x * power_of_two(-exponent, x.dtype()), exponent};
}

/// The same for any numbers. The exponents of one block add up in int32.
Scaled split_factors(const Array& x) {
  const DType dtype = mantissa_type(x);
  if (dtype != x.dtype()) {
    const auto [mantissa, exponent] = split(astype(x, dtype));
    return {mantissa, astype(*exponent, int32)};
  }
  constexpr int shift = 60;
  constexpr double factor = std::int64_t{1} << shift;
  const Array is_small = abs(x) < 1;
  const auto [mantissa, exponent] =
      split(x * where(is_small, full({}, factor, dtype, x.device()), 1 / factor));
  return {mantissa, astype(*exponent + where(is_small, -shift, shift), int32)};
}

Scaled normalised(const Scaled& x) {
  if (!x.exponent) return split_factors(x.mantissa);
  const auto [mantissa, exponent] = split(x.mantissa);
  return {mantissa, astype(*x.exponent, int64) + *exponent};
}

Array rounded(const Scaled& x, DType dtype) {
  if (x.mantissa.dtype() == dtype) return with_exponent(x.mantissa, *x.exponent);
  // An exponent beyond float64's puts any mantissa beyond float32.
  const Array exponent = astype(clip(*x.exponent, -1022, 1023), int64);
  return astype(x.mantissa * power_of_two(exponent, float64), dtype);
}

/// Reduces an axis of up to one block.
Scaled block_product(const Scaled& x, int axis) {
  const auto [mantissas, exponents] = normalised(x);
  return {reduce_along(OA_COMBINE_PRODUCT, mantissas, axis),
          reduce_along(OA_COMBINE_SUM, *exponents, axis)};
}

/// Left to fusion, the two would be computed by separate kernels.
Scaled stored(Scaled x) {
  eval(x.mantissa, *x.exponent);
  return x;
}

/// Scans up to one block. Each scan is a kernel, so the two share no node, which fusion would
/// store.
Scaled block_running_product(const Scaled& x, int axis) {
  return {scan_along(OA_COMBINE_PRODUCT, normalised(x).mantissa, axis),
          scan_along(OA_COMBINE_SUM, *normalised(x).exponent, axis)};
}

/// `x` with `extents` in place of `count` axes from `axis` on.
Array regrouped(const Array& x, int axis, int count, const Shape& extents) {
  Shape shape = x.shape();
  shape.insert(shape.erase(shape.begin() + axis, shape.begin() + axis + count), extents.begin(),
               extents.end());
  return reshape(x, shape);
}

Scaled real_product(const Scaled& x, int axis) {
  const std::int64_t extent = x.mantissa.shape(axis);
  const std::int64_t block = block_of(x, extent);
  if (extent == block) return block_product(x, axis);
  const std::int64_t count = extent / block;
  const Scaled blocks = x.map([&](const Array& a) {
    return regrouped(entries(a, axis, 0, block * count), axis, 1, {block, count});
  });
  Scaled result = real_product(
      stored(block_product(blocks, axis)).map([&](const Array& a) { return squeeze(a, axis); }),
      axis);
  if (extent % block == 0) return result;
  const Scaled rest =
      x.map([&](const Array& a) { return entries(a, axis, block * count, extent % block); });
  return times(normalised(result), stored(block_product(rest, axis)));
}

/// Joining blocks stores them, so `finish` is applied before that.
Scaled real_running_product(const Scaled& x, int axis,
                            const std::function<Scaled(const Scaled&)>& finish) {
  const std::int64_t extent = x.mantissa.shape(axis);
  const std::int64_t block = block_of(x, extent);
  if (extent == block) return finish(block_running_product(x, axis));
  const std::int64_t count = (extent + block - 1) / block;
  const Device device = x.mantissa.device();

  // The last block is filled up with the last element. Nothing reads the results for those.
  const Scaled blocks = x.map([&](const Array& a) {
    if (extent % block == 0) return regrouped(a, axis, 1, {count, block});
    const Array places = reshape(arange(count * block, int64, device), {count, block});
    return take(a, known_indices(minimum(places, extent - 1), extent), axis);
  });
  const Scaled inner = block_running_product(blocks, axis + 1);
  const Scaled totals = inner.map([&](const Array& a) {
    return squeeze(entries(entries(a, axis, 0, count - 1), axis + 1, block - 1, 1), axis + 1);
  });
  const Scaled running = real_running_product(totals, axis, std::identity());

  const Array position = arange(count, int64, device);
  const Array earlier = known_indices(maximum(position - 1, 0), count - 1);
  const Array is_first = along(position == 0, running.mantissa, axis);
  const Scaled carries = normalised({where(is_first, 1, take(running.mantissa, earlier, axis)),
                                     where(is_first, 0, take(*running.exponent, earlier, axis))});
  const Scaled result =
      times(inner, carries.map([&](const Array& a) { return expand_dims(a, axis + 1); }));
  return finish(result).map([&](const Array& a) {
    return entries(regrouped(a, axis, 2, {count * block}), axis, 0, extent);
  });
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
  return reshape(rounded(result, x.dtype()), shape);
}

Array running_product(const Array& x, int axis) {
  if (x.shape(axis) == 1) return x.copy();
  const Scaled factors{squeeze(x)};
  const int kept_axis = squeezed_axis(x, axis);
  if (is_complex(x.dtype()))
    return reshape(rounded(complex_running_product(factors, kept_axis), x.dtype()), x.shape());
  const auto finish = [&](const Scaled& result) { return Scaled{rounded(result, x.dtype())}; };
  const Array values = real_running_product(factors, kept_axis, finish).mantissa;
  // A last block that was filled up leaves gaps between rows.
  const bool has_gaps = kept_axis > 0 && values.view().source().value->size > x.size();
  return reshape(has_gaps ? values.copy() : values, x.shape());
}

}  // namespace omniarray::detail
