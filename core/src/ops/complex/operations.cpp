// The rows of the operation table that complex numbers have.
#include <cmath>
#include <numbers>

#include "ops/complex/functions.hpp"
#include "ops/unshared.hpp"

namespace omniarray::detail {
namespace {

/// NumPy's limit on the whole powers that it multiplies out.
constexpr double max_multiplied_power = 99;

constexpr Base base_2{exp2, log2, std::numbers::ln2};
constexpr Base base_10{exp10, log10, std::numbers::ln10};

/// A real operand has no imaginary part to take part in arithmetic, so 2 * (inf + 0i) is inf + 0i.
struct Number : Parts {
  bool is_real;
};

Parts swapped(const Parts& z) { return {z.im, z.re}; }

Parts times(const Number& a, const Number& b) {
  if (b.is_real) return {a.re * b.re, a.im * b.re};
  return a.is_real ? times(b, a) : product_of(a, b);
}

Parts power(const Number& base, const Number& exponent, const Operand& given) {
  const Parts one{number_like(base.re, 1), number_like(base.re, 0)};
  if (given.array() == nullptr && to_complex(given.scalar()).imag() == 0) {
    const double n = to_complex(given.scalar()).real();
    if (n == 0) return {ones_like(base.re), one.im};
    if (n == 0.5) return sqrt_of(base);
    if (n == std::trunc(n) && std::abs(n) <= max_multiplied_power) {
      return integer_power_of(n < 0 ? quotient_of(one, base) : Parts(base),
                              static_cast<int>(std::abs(n)));
    }
  }
  return chosen((exponent.re == 0) & (exponent.im == 0), one,
                exp_of(times({log_of(base), false}, exponent)));
}

/// A circular function is its hyperbolic one, or the reverse, mirrored in the line y = x.
std::optional<Parts> unary(oa_operation opcode, const Parts& z) {
  // clang-format off
  switch (opcode) {
    case OA_OP_NEGATIVE: return Parts{-z.re, -z.im};
    case OA_OP_ROUND: return Parts{round(z.re), round(z.im)};
    case OA_OP_SIGN: return sign_of(z);
    case OA_OP_SQRT: return sqrt_of(z);
    case OA_OP_EXP: return exp_of(z);
    case OA_OP_EXP2: return exp_of(z, base_2);
    case OA_OP_EXP10: return exp_of(z, base_10);
    case OA_OP_EXPM1: return expm1_of(z);
    case OA_OP_LOG: return log_of(z);
    case OA_OP_LOG2: return log_of(z, base_2);
    case OA_OP_LOG10: return log_of(z, base_10);
    case OA_OP_LOG1P: return log1p_of(z);
    case OA_OP_SINH: return sinh_of(z);
    case OA_OP_COSH: return cosh_of(z);
    case OA_OP_TANH: return tanh_of(z);
    case OA_OP_SIN: return swapped(sinh_of(swapped(z)));
    case OA_OP_COS: return cosh_of({-z.im, z.re});
    case OA_OP_TAN: return swapped(tanh_of(swapped(z)));
    case OA_OP_ASIN: return asin_of(z);
    case OA_OP_ACOS: return acos_of(z);
    case OA_OP_ATAN: return swapped(atanh_of(swapped(z)));
    case OA_OP_ASINH: return swapped(asin_of(swapped(z)));
    case OA_OP_ACOSH: return acosh_of(z);
    case OA_OP_ATANH: return atanh_of(z);
    default: return {};
  }
  // clang-format on
}

}  // namespace

Parts converted_parts(std::string_view operation, DeviceState& device, const Operand& operand,
                      DType dtype) {
  check_type(operation, device, dtype);
  const auto part = [&](const Operand& value) {
    return converted_array(operation, device, value, part_type(dtype));
  };
  if (!is_complex(own_type(operand))) return {part(operand), part(0)};
  if (operand.array() == nullptr) {
    const std::complex<double> value = to_complex(operand.scalar());
    return {part(value.real()), part(value.imag())};
  }
  const Parts parts = parts_of(*operand.array());
  return {part(unshared(parts.re)), part(unshared(parts.im))};
}

Array apply_complex(std::string_view operation, oa_operation opcode, DType dtype,
                    Operands operands) {
  DeviceState& device = common_device(operation, operands);
  const auto number = [&](std::size_t n) {
    const Operand& operand = std::data(operands)[n];
    return Number{converted_parts(operation, device, operand, dtype),
                  !is_complex(own_type(operand))};
  };
  if (opcode == OA_OP_WHERE) {
    return from_parts(chosen(*operands.begin()->array(), number(1), number(2)));
  }
  const Number a = number(0);
  if (opcode == OA_OP_ABS) return hypot(a.re, a.im);
  if (const std::optional<Parts> result = unary(opcode, a)) return from_parts(*result);
  const Number b = number(operands.size() - 1);
  switch (opcode) {
    case OA_OP_ADD:
      return from_parts({a.re + b.re, a.is_real ? b.im : b.is_real ? a.im : a.im + b.im});
    case OA_OP_SUBTRACT:
      return from_parts({a.re - b.re, a.is_real ? -b.im : b.is_real ? a.im : a.im - b.im});
    case OA_OP_MULTIPLY:
      return from_parts(times(a, b));
    case OA_OP_DIVIDE:
      return from_parts(b.is_real ? Parts{a.re / b.re, a.im / b.re} : quotient_of(a, b));
    case OA_OP_POW:
      return from_parts(power(a, b, std::data(operands)[1]));
    case OA_OP_EQUAL:
      return (a.re == b.re) & (a.im == b.im);
    case OA_OP_NOT_EQUAL:
      return (a.re != b.re) | (a.im != b.im);
    default:
      fail<TypeError>(operation, "it is not defined for {}", name(dtype));
  }
}

}  // namespace omniarray::detail
