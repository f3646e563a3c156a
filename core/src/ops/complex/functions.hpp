// Functions of complex numbers, written in real operations.
//
// They have no branches: every case is computed, and `where` picks one. Infinities, NaNs and signed
// zeros follow the Array API standard, which takes them from Annex G of C.
#pragma once

#include <limits>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/type_info.hpp>

#include "ops/complex.hpp"
#include "ops/operands.hpp"

namespace omniarray::detail {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The type of an array, or one that holds a number exactly.
inline DType own_type(const Operand& operand) {
  return operand.array() != nullptr ? operand.array()->dtype() : widest_type(operand.scalar());
}

/// A number with the type and the device of `x`.
inline Array number_like(const Array& x, double value) {
  return full({}, value, x.dtype(), x.device());
}

/// What `apply` does for a complex type, once the devices and shapes are checked.
Array apply_complex(std::string_view operation, oa_operation opcode, DType dtype,
                    Operands operands);

/// What `converted` gives, as an array: the operand itself if it has that type.
inline Array converted_array(std::string_view operation, DeviceState& device,
                             const Operand& operand, DType dtype) {
  const bool is_ready =
      operand.array() != nullptr && own_type(operand) == dtype && !is_complex(dtype);
  return is_ready ? *operand.array() : make_array(converted(operation, device, operand, dtype));
}

/// The operand as parts of `dtype`, in its own shape.
Parts converted_parts(std::string_view operation, DeviceState& device, const Operand& operand,
                      DType dtype);

inline Parts chosen(const Array& condition, const Parts& a, const Parts& b) {
  return {where(condition, a.re, b.re), where(condition, a.im, b.im)};
}

inline Array larger_part(const Parts& z) { return maximum(abs(z.re), abs(z.im)); }

Parts product_of(const Parts& a, const Parts& b);
Parts quotient_of(const Parts& a, const Parts& b);
Parts integer_power_of(const Parts& z, int exponent);
Parts sign_of(const Parts& z);
Parts sqrt_of(const Parts& z);

/// A base of powers and logarithms.
struct Base {
  Array (*power)(const Array&);
  Array (*logarithm)(const Array&);
  double natural_log;
};
inline constexpr Base base_e{exp, log, 1};

Parts exp_of(const Parts& z, const Base& base = base_e);
Parts log_of(const Parts& z, const Base& base = base_e);
Parts expm1_of(const Parts& z);
Parts log1p_of(const Parts& z);

Parts sinh_of(const Parts& z);
Parts cosh_of(const Parts& z);
Parts tanh_of(const Parts& z);

Parts asin_of(const Parts& z);
Parts acos_of(const Parts& z);
Parts acosh_of(const Parts& z);
Parts atanh_of(const Parts& z);

}  // namespace omniarray::detail
