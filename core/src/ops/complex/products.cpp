// Complex products as trees. Each level is one kernel, which starts at once.
#include "ops/products.hpp"

#include <omniarray/indexing.hpp>

#include "ops/complex/functions.hpp"
#include "ops/exponents.hpp"

namespace omniarray::detail {
namespace {

/// A subnormal's mantissa stays as small as eps, and in float32 no more of those can be multiplied.
constexpr int slices = 4;

/// As Scaled, in three arrays of one shape, which can share a kernel.
struct Factors {
  template <class Function>
  [[nodiscard]] Factors map(const Function& function) const {
    return {{function(parts.re), function(parts.im)}, function(exponent)};
  }

  Parts parts;
  Array exponent;
};

Factors factors_of(const Scaled& z) {
  const Array& mantissa = z.mantissa;
  return {parts_of(mantissa),
          z.exponent ? *z.exponent : zeros(mantissa.shape(), int64, mantissa.device())};
}

Scaled scaled_of(const Factors& z) { return {from_parts(z.parts), z.exponent}; }

Factors normalised(const Factors& z) {
  const Array exponent = bounded_exponent(larger_part(z.parts));
  const Array scale = power_of_two(-exponent, z.parts.re.dtype());
  return {{z.parts.re * scale, z.parts.im * scale}, z.exponent + exponent};
}

Factors normalised_entries(const Factors& z, int axis, std::int64_t first, std::int64_t count,
                           std::int64_t step = 1) {
  return normalised(z.map([&](const Array& a) { return entries(a, axis, first, count, step); }));
}

Factors times(const Factors& a, const Factors& b) {
  return {product_of(a.parts, b.parts), a.exponent + b.exponent};
}

Factors chosen(const Array& condition, const Factors& a, const Factors& b) {
  return {chosen(condition, a.parts, b.parts), where(condition, a.exponent, b.exponent)};
}

Factors stored(Factors z) {
  eval(z.parts.re, z.parts.im, z.exponent);
  return z;
}

/// Multiplies slices of equal length. Any that would pass the end starts earlier, and skips what
/// another has.
Factors shortened(const Factors& z, int axis) {
  const std::int64_t extent = z.exponent.shape(axis);
  const std::int64_t count = (extent + slices - 1) / slices;
  const Array position = along(arange(count, int64, z.exponent.device()), z.exponent, axis);
  Factors result = normalised_entries(z, axis, 0, count);
  for (int slice = 1; slice < slices; ++slice) {
    const std::int64_t first = std::min(slice * count, extent - count);
    result = chosen(position >= slice * count - first,
                    times(result, normalised_entries(z, axis, first, count)), result);
  }
  return result;
}

/// Scans the products of neighbours. That gives every second result, and the rest are one step on.
Factors scanned(const Factors& z, int axis) {
  const std::int64_t extent = z.exponent.shape(axis);
  if (extent == 1) return z;
  const std::int64_t half = extent / 2;
  const Factors pairs = stored(
      times(normalised_entries(z, axis, 0, half, 2), normalised_entries(z, axis, 1, half, 2)));
  const Factors table = stored(scanned(pairs, axis));

  const Array position = arange(extent, int64, z.exponent.device());
  const Array last_pair = known_indices(maximum((position - 1) >> 1, 0), half);
  const Factors earlier = table.map([&](const Array& a) { return take(a, last_pair, axis); });
  const Factors own = normalised(z);
  const Array place = along(position, z.exponent, axis);
  return chosen((place & 1) == 1, earlier, chosen(place == 0, own, times(earlier, own)));
}

}  // namespace

Scaled complex_product(const Scaled& z, int axis) {
  Factors result = factors_of(z);
  while (result.exponent.shape(axis) > 1) result = stored(shortened(result, axis));
  return scaled_of(normalised(result));
}

Scaled complex_running_product(const Scaled& z, int axis) {
  return scaled_of(scanned(factors_of(z), axis));
}

}  // namespace omniarray::detail
