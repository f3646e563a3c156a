// Products that keep their exponents apart.
//
// A backend multiplies in an order of its own, so a partial product could overflow, and then make
// NaN of a 0, where a running one would not. Here only mantissas are multiplied, in blocks too
// short to leave the range, and the blocks' results in turn. That also serves complex numbers, for
// which backends have no product.
#include <omniarray/float_parts.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/complex/functions.hpp"
#include "ops/reductions.hpp"

namespace omniarray::detail {
namespace {

/// A block of complex numbers is multiplied out term by term, and in a scan once for each result.
constexpr std::int64_t complex_block = 16;
constexpr std::int64_t complex_scan_block = 4;

/// Mantissas are no less than 1/2, so a product of this many spans half of the exponents below 0.
std::int64_t real_block(DType dtype) { return dtype == float32 ? 64 : 512; }

/// mantissa * 2^exponent. The exponents are int64, and absent in what the user gave.
struct Scaled {
  /// The same view, or other rearrangement, of both.
  template <class Function>
  [[nodiscard]] Scaled map(const Function& function) const {
    return {function(mantissa), exponent ? std::optional(function(*exponent)) : std::nullopt};
  }

  Array mantissa;
  std::optional<Array> exponent;
};

Scaled times(const Scaled& a, const Scaled& b) {
  return {a.mantissa * b.mantissa, *a.exponent + *b.exponent};
}

Array shifted(const Array& x, const Array& exponent) {
  const auto shift = [&](const Array& part) { return ldexp(part, exponent); };
  return is_complex(x.dtype()) ? on_each_part(x, shift) : shift(x);
}

/// With each mantissa, or its larger part, from 1/2 to 1 in size.
Scaled normalised(const Scaled& x) {
  const Array& given = x.mantissa;
  const bool has_parts = is_complex(given.dtype());
  const auto [mantissa, exponent] =
      frexp(has_parts ? maximum(abs(real(given)), abs(imag(given))) : given);
  return {has_parts ? shifted(given, -exponent) : mantissa,
          x.exponent ? *x.exponent + exponent : astype(exponent, int64)};
}

/// Two steps keep each power of two in range, where `ldexp` is fastest. Only the last can round.
Array unscaled(const Scaled& x) {
  const int limit = part_type(x.mantissa.dtype()) == float32 ? 252 : 2044;
  const Array exponent = astype(clip(*x.exponent, -limit, limit), int32);
  const Array half = exponent >> 1;
  return shifted(shifted(x.mantissa, half), exponent - half);
}

Array part_of(const Array& x, int axis, std::int64_t start, std::int64_t stop) {
  Layout layout = x.view().layout;
  layout.offset += start * layout.strides[axis];
  layout.shape[axis] = stop - start;
  return make_view(x.view(), std::move(layout));
}

/// `x` with `extents` in place of `count` axes from `axis` on.
Array regrouped(const Array& x, int axis, int count, const Shape& extents) {
  Shape shape = x.shape();
  shape.insert(shape.erase(shape.begin() + axis, shape.begin() + axis + count), extents.begin(),
               extents.end());
  return reshape(x, shape);
}

/// A vector that broadcasts along an axis of `x`.
Array along(const Array& vector, const Array& x, int axis) {
  Shape shape(x.ndim() - axis, 1);
  shape.front() = vector.size();
  return reshape(vector, shape);
}

Scaled block_product(const Scaled& given, int axis) {
  const auto [mantissas, exponents] = normalised(given);
  const Array exponent = reduce_along(OA_COMBINE_SUM, *exponents, axis);
  if (!is_complex(mantissas.dtype()))
    return {reduce_along(OA_COMBINE_PRODUCT, mantissas, axis), exponent};
  Array result = part_of(mantissas, axis, 0, 1);
  for (std::int64_t n = 1; n < mantissas.shape(axis); ++n)
    result = result * part_of(mantissas, axis, n, n + 1);
  return {result, exponent};
}

Scaled product_along(const Scaled& x, int axis) {
  const DType dtype = x.mantissa.dtype();
  const std::int64_t block = is_complex(dtype) ? complex_block : real_block(dtype);
  const std::int64_t extent = x.mantissa.shape(axis);
  if (extent <= block) return block_product(x, axis);
  const std::int64_t count = extent / block;
  const Scaled blocks = x.map([&](const Array& a) {
    return regrouped(part_of(a, axis, 0, block * count), axis, 1, {block, count});
  });
  Scaled result = product_along(
      block_product(blocks, axis).map([&](const Array& a) { return squeeze(a, axis); }), axis);
  if (block * count == extent) return result;
  const Scaled rest =
      x.map([&](const Array& a) { return part_of(a, axis, block * count, extent); });
  return times(normalised(result), block_product(rest, axis));
}

Scaled block_scan(const Scaled& given, int axis) {
  const auto [mantissas, exponents] = normalised(given);
  const Array exponent = scan_along(OA_COMBINE_SUM, *exponents, axis);
  if (!is_complex(mantissas.dtype()))
    return {scan_along(OA_COMBINE_PRODUCT, mantissas, axis), exponent};
  const std::int64_t extent = mantissas.shape(axis);
  const Array position = along(arange(extent, int64, mantissas.device()), mantissas, axis);
  Array result = part_of(mantissas, axis, 0, 1);
  for (std::int64_t n = 1; n < extent; ++n)
    result = where(position >= n, result * part_of(mantissas, axis, n, n + 1), result);
  return {result, exponent};
}

Scaled scan_in_blocks(const Scaled& x, int axis) {
  const DType dtype = x.mantissa.dtype();
  const std::int64_t block = is_complex(dtype) ? complex_scan_block : real_block(dtype);
  const std::int64_t extent = x.mantissa.shape(axis);
  if (extent <= block) return block_scan(x, axis);
  const std::int64_t count = (extent + block - 1) / block;
  const Device device = x.mantissa.device();

  // The last block is filled up with the last element. Nothing reads the results for those.
  const Array places = known_indices(
      minimum(reshape(arange(count * block, int64, device), {count, block}), extent - 1), extent);
  const Scaled blocks = x.map([&](const Array& a) {
    return count * block == extent ? regrouped(a, axis, 1, {count, block}) : take(a, places, axis);
  });
  const Scaled inner = block_scan(blocks, axis + 1);
  const Scaled totals = inner.map([&](const Array& a) {
    return squeeze(part_of(part_of(a, axis, 0, count - 1), axis + 1, block - 1, block), axis + 1);
  });
  const Scaled carries = normalised(scan_in_blocks(totals, axis));

  const Array position = arange(extent, int64, device);
  const int bits = std::countr_zero(static_cast<std::uint64_t>(block));
  const Array earlier = known_indices(maximum((position >> bits) - 1, 0), count - 1);
  const Scaled own = inner.map([&](const Array& a) {
    return part_of(regrouped(a, axis, 2, {count * block}), axis, 0, extent);
  });
  const Scaled all =
      times(carries.map([&](const Array& a) { return take(a, earlier, axis); }), own);
  const Array is_first = along(position < block, own.mantissa, axis);
  return {where(is_first, own.mantissa, all.mantissa),
          where(is_first, *own.exponent, *all.exponent)};
}

/// The number of an axis once those of extent 1 are gone, which leaves room to split it.
int squeezed_axis(const Array& x, int axis) {
  const Dims& shape = x.view().layout.shape;
  return axis - static_cast<int>(std::count(shape.begin(), shape.begin() + axis, 1));
}

}  // namespace

Array product_over(const Array& x, std::uint32_t axes) {
  Shape shape = x.shape();
  Scaled result{squeeze(x)};
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if ((axes >> axis & 1U) == 0 || shape[axis] == 1) continue;
    result = product_along(result, squeezed_axis(x, axis));
    shape[axis] = 1;
  }
  return result.exponent ? reshape(unscaled(result), shape) : x.copy();
}

Array running_product(const Array& x, int axis) {
  if (x.shape(axis) == 1) return x.copy();
  return reshape(unscaled(scan_in_blocks({squeeze(x)}, squeezed_axis(x, axis))), x.shape());
}

}  // namespace omniarray::detail
