// Elementwise functions whose results are always real or complex.
#include <omniarray/elementwise.hpp>

#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

namespace {

/// Arrays become real before they are promoted: int16 and uint16 meet in float32, not in int32.
DType common_real_type(std::string_view operation, Operands operands) {
  DeviceState& device = common_device(operation, operands);
  const bool all_fit_single = std::ranges::all_of(operands, [&](const Operand& operand) {
    return operand.array() != nullptr && real_type(device, operand.array()->dtype()) == float32;
  });
  return all_fit_single ? float32 : real_type(device, common_type(device, operands));
}

Array real_function(std::string_view operation, oa_operation opcode, Operands operands) {
  return apply(operation, opcode, common_real_type(operation, operands), operands);
}

}  // namespace

Array rsqrt(const Array& x) { return 1 / sqrt(x); }

Array logaddexp(const Operand& a, const Operand& b) {
  const Array larger = real_function(__func__, OA_OP_MAXIMUM, {a, b});
  const Array smaller = real_function(__func__, OA_OP_MINIMUM, {a, b});
  // Equal infinities have no difference.
  return larger + log1p(exp(where(smaller == larger, 0, smaller - larger)));
}

Array ldexp(const Array& x, const Operand& exponent) {
  DeviceState& device = common_device(__func__, {x, exponent});
  if (is_floating(common_type(device, {exponent}))) {
    fail<TypeError>(__func__, "the exponent must be an integer; use astype");
  }
  // Any finite number has overflowed or vanished by then.
  constexpr int limit = 4096;
  const DType dtype = real_type(device, x.dtype());
  if (exponent.array() != nullptr) {
    return apply(__func__, OA_OP_LDEXP, dtype, {x, clip(*exponent.array(), -limit, limit)});
  }
  return apply(__func__, OA_OP_LDEXP, dtype,
               {x, std::clamp<double>(to_double(exponent.scalar()), -limit, limit)});
}

// clang-format off
Array sqrt(const Array& x) { return real_function(__func__, OA_OP_SQRT, {x}); }
Array cbrt(const Array& x) { return real_function(__func__, OA_OP_CBRT, {x}); }
Array exp(const Array& x) { return real_function(__func__, OA_OP_EXP, {x}); }
Array exp2(const Array& x) { return real_function(__func__, OA_OP_EXP2, {x}); }
Array exp10(const Array& x) { return real_function(__func__, OA_OP_EXP10, {x}); }
Array expm1(const Array& x) { return real_function(__func__, OA_OP_EXPM1, {x}); }
Array log(const Array& x) { return real_function(__func__, OA_OP_LOG, {x}); }
Array log2(const Array& x) { return real_function(__func__, OA_OP_LOG2, {x}); }
Array log10(const Array& x) { return real_function(__func__, OA_OP_LOG10, {x}); }
Array log1p(const Array& x) { return real_function(__func__, OA_OP_LOG1P, {x}); }
Array sin(const Array& x) { return real_function(__func__, OA_OP_SIN, {x}); }
Array cos(const Array& x) { return real_function(__func__, OA_OP_COS, {x}); }
Array tan(const Array& x) { return real_function(__func__, OA_OP_TAN, {x}); }
Array asin(const Array& x) { return real_function(__func__, OA_OP_ASIN, {x}); }
Array acos(const Array& x) { return real_function(__func__, OA_OP_ACOS, {x}); }
Array atan(const Array& x) { return real_function(__func__, OA_OP_ATAN, {x}); }
Array sinh(const Array& x) { return real_function(__func__, OA_OP_SINH, {x}); }
Array cosh(const Array& x) { return real_function(__func__, OA_OP_COSH, {x}); }
Array tanh(const Array& x) { return real_function(__func__, OA_OP_TANH, {x}); }
Array asinh(const Array& x) { return real_function(__func__, OA_OP_ASINH, {x}); }
Array acosh(const Array& x) { return real_function(__func__, OA_OP_ACOSH, {x}); }
Array atanh(const Array& x) { return real_function(__func__, OA_OP_ATANH, {x}); }
Array erf(const Array& x) { return real_function(__func__, OA_OP_ERF, {x}); }
Array erfc(const Array& x) { return real_function(__func__, OA_OP_ERFC, {x}); }
Array tgamma(const Array& x) { return real_function(__func__, OA_OP_TGAMMA, {x}); }
Array lgamma(const Array& x) { return real_function(__func__, OA_OP_LGAMMA, {x}); }

Array atan2(const Operand& y, const Operand& x) { return real_function(__func__, OA_OP_ATAN2, {y, x}); }
Array hypot(const Operand& a, const Operand& b) { return real_function(__func__, OA_OP_HYPOT, {a, b}); }
Array copysign(const Operand& magnitude, const Operand& sign) { return real_function(__func__, OA_OP_COPYSIGN, {magnitude, sign}); }
Array nextafter(const Operand& from, const Operand& toward) { return real_function(__func__, OA_OP_NEXTAFTER, {from, toward}); }
Array fma(const Operand& a, const Operand& b, const Operand& c) { return real_function(__func__, OA_OP_FMA, {a, b, c}); }
// clang-format on

}  // namespace omniarray
