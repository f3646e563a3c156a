#include <cmath>
#include <limits>
#include <omniarray/float_parts.hpp>

#include "ops/as_real.hpp"

namespace omniarray {

using namespace detail;

namespace {

/// Whether each element is finite and not zero.
Array has_exponent(const Array& x) { return (x != 0) & isfinite(x); }

/// What `frexp` gives wherever `has_exponent` holds.
template <class T>
MantissaAndExponent fields(std::string_view operation, const Array& x) {
  using Limits = std::numeric_limits<T>;
  constexpr int fraction_bits = Limits::digits - 1;
  constexpr std::int64_t all_ones = 2 * Limits::max_exponent - 1;
  constexpr std::int64_t of_a_half = Limits::max_exponent - 2;

  const Array is_subnormal = abs(x) < Limits::min();
  const Array normal = where(is_subnormal, x * (std::int64_t{1} << fraction_bits), x);
  const Array bits = apply(operation, OA_OP_TO_BITS, x.dtype(), {normal});
  const Array rescaled = (bits & ~(all_ones << fraction_bits)) | (of_a_half << fraction_bits);
  const Array exponent = astype(bits >> fraction_bits & all_ones, int32) - of_a_half;
  return {apply(operation, OA_OP_FROM_BITS, bits.dtype(), {rescaled}),
          where(is_subnormal, exponent - fraction_bits, exponent)};
}

MantissaAndExponent fields(std::string_view operation, const Array& x) {
  return x.dtype() == float32 ? fields<float>(operation, x) : fields<double>(operation, x);
}

}  // namespace

MantissaAndExponent frexp(const Array& x) {
  const Array values = as_real(__func__, x);
  const Array is_plain = has_exponent(values);
  const auto [mantissa, exponent] = fields(__func__, values);
  return {where(is_plain, mantissa, values), where(is_plain, exponent, 0)};
}

FractionAndWhole modf(const Array& x) {
  const Array values = as_real(__func__, x);
  const Array whole = trunc(values);
  return {copysign(where(values == whole, 0, values - whole), values), whole};
}

Array logb(const Array& x) {
  const Array values = as_real(__func__, x);
  return where(has_exponent(values), astype(fields(__func__, values).exponent - 1, values.dtype()),
               where(values == 0, -INFINITY, abs(values)));
}

Array ilogb(const Array& x) {
  const Array values = as_real(__func__, x);
  const Array exponent = where(isfinite(values), fields(__func__, values).exponent - 1, INT32_MAX);
  return where(values == 0, INT32_MIN, exponent);
}

}  // namespace omniarray
