#include "ops/exponents.hpp"

#include <omniarray/elementwise.hpp>

#include "ops/operands.hpp"

namespace omniarray::detail {
namespace {

struct Format {
  DType bits;
  int fraction_bits;
  int bias;
};

Format format_of(DType dtype) {
  return part_type(dtype) == float32 ? Format{int32, 23, 127} : Format{int64, 52, 1023};
}

}  // namespace

Array bounded_exponent(const Array& size) {
  const Format format = format_of(size.dtype());
  const Array field =
      apply("exponent", OA_OP_TO_BITS, size.dtype(), {size}) >> format.fraction_bits;
  return clip(field - format.bias, 1 - format.bias, format.bias - 1);
}

Array power_of_two(const Array& exponent, DType dtype) {
  const Format format = format_of(dtype);
  return apply("exponent", OA_OP_FROM_BITS, format.bits,
               {(exponent + format.bias) << format.fraction_bits});
}

Array with_exponent(const Array& mantissa, const Array& exponent) {
  const DType dtype = part_type(mantissa.dtype());
  const Format format = format_of(dtype);
  const int limit = 2 * (format.bias - 1);
  const Array whole = astype(clip(exponent, -limit, limit), format.bits);
  const Array half = whole >> 1;
  return mantissa * power_of_two(half, dtype) * power_of_two(whole - half, dtype);
}

}  // namespace omniarray::detail
