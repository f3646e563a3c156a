#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>

#include "ops/complex/functions.hpp"
#include "ops/update.hpp"

namespace omniarray {

using namespace detail;

namespace {

DType promoted(std::string_view operation, Operands operands) {
  return common_type(common_device(operation, operands), operands);
}

/// An operation in the promoted type, or in `for_bool` if that is bool.
Array arithmetic(std::string_view operation, oa_operation opcode, Operands operands,
                 DType for_bool = bool_) {
  const DType dtype = promoted(operation, operands);
  return apply(operation, opcode, dtype == bool_ ? for_bool : dtype, operands);
}

Array rounding(std::string_view operation, oa_operation opcode, const Array& x) {
  return is_inexact(x.dtype()) ? apply(operation, opcode, x.dtype(), {x}) : x.copy();
}

/// The operand as 64 bits, where a negative integer wraps.
Array as_unsigned(const Operand& operand, const Operand& other) {
  if (operand.array() != nullptr) return astype(*operand.array(), uint64);
  return astype(full({}, operand.scalar(), own_type(operand), other.array()->device()), uint64);
}

/// Integers compare exactly even where no one type holds both.
Array comparison(std::string_view operation, oa_operation opcode, const Operand& a,
                 const Operand& b) {
  const auto fits_in = [](const Operand& operand, DType dtype) {
    return operand.array() != nullptr || fits(operand.scalar(), dtype);
  };
  const DType dtype = promoted(operation, {a, b});
  const bool has_real = is_inexact(own_type(a)) || is_inexact(own_type(b));
  if (has_real || (!is_floating(dtype) && fits_in(a, dtype) && fits_in(b, dtype))) {
    return apply(operation, opcode, dtype, {a, b});
  }
  if (own_type(a) != uint64 && own_type(b) != uint64)
    return apply(operation, opcode, int64, {a, b});
  // One side is uint64. The other, where it is negative, is the lesser.
  const bool a_is_unsigned = own_type(a) == uint64;
  const Array left = as_unsigned(a, b);
  const Array right = as_unsigned(b, a);
  const Array plain = apply(operation, opcode, uint64, {left, right});
  const bool if_negative = opcode == OA_OP_NOT_EQUAL || (opcode != OA_OP_EQUAL && !a_is_unsigned);
  return where((a_is_unsigned ? right : left) > INT64_MAX, if_negative, plain);
}

Array float_rest(std::string_view operation, DType dtype, const Operand& a, const Operand& b) {
  return apply(operation, OA_OP_FMOD, dtype, {a, b});
}

/// Orders kinds as NumPy's "same kind" casting does.
int kind_level(DType dtype) {
  return dtype == bool_       ? 0
         : is_unsigned(dtype) ? 1
         : is_signed(dtype)   ? 2
         : is_floating(dtype) ? 3
                              : 4;
}

void update(std::string_view operation, const Array& target, const Array& result) {
  check_update(operation, target, result);
  const View& view = target.view();
  if (is_complex(view.dtype)) return target.assign(result);
  const Source source = result.view().source();
  view.storage->write(
      view.layout, result.dtype() == view.dtype ? source.value : record_copy(source, view.dtype));
}

}  // namespace

void detail::check_update(std::string_view operation, const Array& target, const Array& result) {
  if (kind_level(result.dtype()) > kind_level(target.dtype())) {
    fail<TypeError>(operation, "the result is {}, which cannot be stored in {}; use astype",
                    name(result.dtype()), name(target.dtype()));
  }
  check_writable(operation, target.view());
  check_broadcast(operation, result.view().layout.shape, target.view().layout.shape);
}

Array astype(const Array& x, DType dtype) {
  check_type("astype", x.view().device, dtype);
  if (dtype == x.dtype()) return x.copy();
  if (is_complex(dtype)) return from_parts(converted_parts("astype", x.view().device, x, dtype));
  check_cast("astype", x.dtype(), dtype);
  return is_complex(x.dtype()) ? x != 0 : make_array(record_copy(x.view().source(), dtype));
}

Array add(const Operand& a, const Operand& b) {
  const DType dtype = promoted("add", {a, b});
  return apply("add", dtype == bool_ ? OA_OP_BITWISE_OR : OA_OP_ADD, dtype, {a, b});
}

Array multiply(const Operand& a, const Operand& b) {
  const DType dtype = promoted("multiply", {a, b});
  return apply("multiply", dtype == bool_ ? OA_OP_BITWISE_AND : OA_OP_MULTIPLY, dtype, {a, b});
}

Array divide(const Operand& a, const Operand& b) {
  DeviceState& device = common_device("divide", {a, b});
  const DType dtype = common_type(device, {a, b});
  return apply("divide", OA_OP_DIVIDE, is_inexact(dtype) ? dtype : Device(device).default_real(),
               {a, b});
}

Array floor_divide(const Operand& a, const Operand& b) {
  const DType dtype = promoted(__func__, {a, b});
  if (!is_floating(dtype)) return arithmetic(__func__, OA_OP_FLOOR_DIVIDE, {a, b}, int8);
  return apply(__func__, OA_OP_FLOOR_QUOTIENT, dtype, {a, b, float_rest(__func__, dtype, a, b)});
}

Array remainder(const Operand& a, const Operand& b) {
  const DType dtype = promoted(__func__, {a, b});
  if (!is_floating(dtype)) return arithmetic(__func__, OA_OP_REMAINDER, {a, b}, int8);
  return apply(__func__, OA_OP_FLOOR_MODULUS, dtype, {float_rest(__func__, dtype, a, b), b});
}

Array fmod(const Operand& a, const Operand& b) {
  const DType dtype = promoted(__func__, {a, b});
  if (is_floating(dtype)) return float_rest(__func__, dtype, a, b);
  Array rest = arithmetic(__func__, OA_OP_REMAINDER, {a, b}, int8);
  if (!is_signed(dtype)) return rest;
  return where((rest != 0) & (bitwise_xor(a, b) < 0), rest - b, rest);
}

Array pow(const Operand& a, const Operand& b) {
  const DType dtype = promoted(__func__, {a, b});
  const bool is_plain = b.array() == nullptr;
  if (is_complex(dtype)) return apply(__func__, OA_OP_POW, dtype, {a, b});
  if (is_floating(dtype)) {
    if (is_plain && dtype == a.array()->dtype()) {
      const Array& x = *a.array();
      if (to_double(b.scalar()) == 2) return square(x);
      // Unlike a root, a power is never -0, and that of -inf is inf.
      if (to_double(b.scalar()) == 0.5) return where(x == -infinity, infinity, sqrt(x) + 0);
    }
    return apply(__func__, OA_OP_POW, dtype, {a, b});
  }
  if (is_plain && to_double(b.scalar()) < 0) {
    fail<ValueError>(__func__, "integers have no negative power such as {}; use a real exponent",
                     to_string(b.scalar()));
  }
  return arithmetic(__func__, OA_OP_INTEGER_POWER, {a, b}, int8);
}

Array positive(const Array& x) {
  if (x.dtype() == bool_) fail<TypeError>(__func__, "it is not defined for bool");
  return x.copy();
}

Array reciprocal(const Array& x) {
  if (x.dtype() == bool_) return astype(x, int8);
  return is_inexact(x.dtype()) ? 1 / x : where(abs(x) == 1, x, 0);
}

Array real(const Array& x) {
  return is_complex(x.dtype()) ? parts_of(x).re : make_view(x.view(), x.view().layout);
}

Array imag(const Array& x) { return is_complex(x.dtype()) ? parts_of(x).im : zeros_like(x); }

Array conj(const Array& x) {
  if (is_complex(x.dtype())) return from_parts({real(x), -imag(x)});
  return astype(x, x.dtype() == bool_ ? int8 : x.dtype());
}

Array angle(const Array& x) { return atan2(imag(x), real(x)); }

Array make_complex(const Operand& re, const Operand& im) {
  DeviceState& device = common_device(__func__, {re, im});
  const DType dtype = real_type(device, common_type(device, {re, im}));
  return from_parts(
      {converted_array(__func__, device, re, dtype), converted_array(__func__, device, im, dtype)});
}

Array square(const Array& x) { return arithmetic(__func__, OA_OP_MULTIPLY, {x, x}, int8); }
Array clip(const Array& x, const Operand& low, const Operand& high) {
  // An integer bound beyond the type's range on its own side clips nothing.
  const auto is_beyond = [&](const Operand& bound, bool is_low) {
    return bound.array() == nullptr && !fits(bound.scalar(), x.dtype()) &&
           (to_double(bound.scalar()) < 0) == is_low;
  };
  const Array raised =
      is_beyond(low, true) ? x.copy() : arithmetic(__func__, OA_OP_MAXIMUM, {x, low});
  return is_beyond(high, false) ? raised : arithmetic(__func__, OA_OP_MINIMUM, {raised, high});
}

Array where(const Array& condition, const Operand& a, const Operand& b) {
  return apply(__func__, OA_OP_WHERE,
               common_type(common_device(__func__, {condition, a, b}), {a, b}), {condition, a, b});
}

Array if_positive(const Array& criterion, const Operand& a, const Operand& b) {
  const DType dtype = common_type(common_device(__func__, {criterion, a, b}), {a, b});
  return apply(__func__, OA_OP_WHERE, dtype, {criterion > 0, a, b});
}

Array signbit(const Array& x) { return (is_floating(x.dtype()) ? copysign(1, x) : x) < 0; }
Array isnan(const Array& x) { return not_equal(x, x); }

Array isinf(const Array& x) {
  return is_complex(x.dtype()) ? isinf(real(x)) | isinf(imag(x)) : abs(x) == infinity;
}

Array isfinite(const Array& x) {
  return is_complex(x.dtype()) ? isfinite(real(x)) & isfinite(imag(x)) : abs(x) < infinity;
}

// clang-format off
Array subtract(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_SUBTRACT, {a, b}); }
Array minimum(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_MINIMUM, {a, b}); }
Array maximum(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_MAXIMUM, {a, b}); }
Array negative(const Array& x) { return arithmetic(__func__, OA_OP_NEGATIVE, {x}); }
Array abs(const Array& x) { return arithmetic(__func__, OA_OP_ABS, {x}); }
Array sign(const Array& x) { return arithmetic(__func__, OA_OP_SIGN, {x}); }

Array floor(const Array& x) { return rounding(__func__, OA_OP_FLOOR, x); }
Array ceil(const Array& x) { return rounding(__func__, OA_OP_CEIL, x); }
Array trunc(const Array& x) { return rounding(__func__, OA_OP_TRUNC, x); }
Array round(const Array& x) { return rounding(__func__, OA_OP_ROUND, x); }

Array equal(const Operand& a, const Operand& b) { return comparison(__func__, OA_OP_EQUAL, a, b); }
Array not_equal(const Operand& a, const Operand& b) { return comparison(__func__, OA_OP_NOT_EQUAL, a, b); }
Array less(const Operand& a, const Operand& b) { return comparison(__func__, OA_OP_LESS, a, b); }
Array less_equal(const Operand& a, const Operand& b) { return comparison(__func__, OA_OP_LESS_EQUAL, a, b); }
Array greater(const Operand& a, const Operand& b) { return comparison(__func__, OA_OP_LESS, b, a); }
Array greater_equal(const Operand& a, const Operand& b) { return comparison(__func__, OA_OP_LESS_EQUAL, b, a); }

Array logical_and(const Operand& a, const Operand& b) { return apply(__func__, OA_OP_BITWISE_AND, bool_, {a, b}); }
Array logical_or(const Operand& a, const Operand& b) { return apply(__func__, OA_OP_BITWISE_OR, bool_, {a, b}); }
Array logical_xor(const Operand& a, const Operand& b) { return apply(__func__, OA_OP_BITWISE_XOR, bool_, {a, b}); }
Array logical_not(const Array& x) { return apply(__func__, OA_OP_BITWISE_INVERT, bool_, {x}); }

Array bitwise_and(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_BITWISE_AND, {a, b}); }
Array bitwise_or(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_BITWISE_OR, {a, b}); }
Array bitwise_xor(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_BITWISE_XOR, {a, b}); }
Array bitwise_invert(const Array& x) { return arithmetic(__func__, OA_OP_BITWISE_INVERT, {x}); }
Array bitwise_left_shift(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_LEFT_SHIFT, {a, b}, int8); }
Array bitwise_right_shift(const Operand& a, const Operand& b) { return arithmetic(__func__, OA_OP_RIGHT_SHIFT, {a, b}, int8); }

void operator+=(const Array& target, const Operand& b) { update("add in place", target, target + b); }
void operator-=(const Array& target, const Operand& b) { update("subtract in place", target, target - b); }
void operator*=(const Array& target, const Operand& b) { update("multiply in place", target, target * b); }
void operator/=(const Array& target, const Operand& b) { update("divide in place", target, target / b); }
void operator%=(const Array& target, const Operand& b) { update("remainder in place", target, target % b); }
void operator&=(const Array& target, const Operand& b) { update("bitwise_and in place", target, target & b); }
void operator|=(const Array& target, const Operand& b) { update("bitwise_or in place", target, target | b); }
void operator^=(const Array& target, const Operand& b) { update("bitwise_xor in place", target, target ^ b); }
void operator<<=(const Array& target, const Operand& b) { update("bitwise_left_shift in place", target, target << b); }
void operator>>=(const Array& target, const Operand& b) { update("bitwise_right_shift in place", target, target >> b); }
// clang-format on

}  // namespace omniarray
