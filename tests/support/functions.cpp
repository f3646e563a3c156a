#include "support/functions.hpp"

#include <omniarray/abi/operations.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <omniarray/elementwise.hpp>
#include <stdexcept>

namespace omniarray::test {
namespace {

__extension__ using Wide = __int128;

bool is_real(DType dtype) { return kind_of(dtype) == Kind::real; }

// Floats use the host's arithmetic in their own type, since long double would round twice.
template <class Operation>
Real arithmetic(Real a, Real b, DType dtype) {
  if (dtype == float32) return Operation()(static_cast<float>(a), static_cast<float>(b));
  if (dtype == float64) return Operation()(static_cast<double>(a), static_cast<double>(b));
  if (dtype == bool_) return Operation()(a, b) != 0;
  return from_word(Operation()(to_word(a), to_word(b)), dtype);
}

template <class Operation>
Real bitwise(Real a, Real b, DType dtype) {
  return from_word(Operation()(to_word(a), to_word(b)), dtype);
}

template <class Operation>
Real predicate(Real a, Real b, DType) {
  return Operation()(a, b);
}

Real negated(Real a, Real, DType dtype) {
  return is_real(dtype) ? -a : from_word(0 - to_word(a), dtype);
}

struct Division {
  Real quotient;
  Real rest;
};

// Python's float divmod, with NumPy's results for a zero divisor.
template <class T>
Division divide_reals(T a, T b) {
  T rest = std::fmod(a, b);
  if (b == 0) return {a / b, rest};
  T quotient = (a - rest) / b;
  if (rest == 0) {
    rest = std::copysign(T{0}, b);
  } else if ((rest < 0) != (b < 0)) {
    rest += b;
    quotient -= 1;
  }
  if (quotient == 0) return {std::copysign(T{0}, a / b), rest};
  const T whole = std::floor(quotient);
  return {quotient - whole > T{0.5} ? whole + 1 : whole, rest};
}

Division divide_floored(Real a, Real b, DType dtype) {
  if (dtype == float32) return divide_reals<float>(a, b);
  if (dtype == float64) return divide_reals<double>(a, b);
  if (b == 0) return {0, 0};
  const auto dividend = static_cast<Wide>(a);
  const auto divisor = static_cast<Wide>(b);
  const Wide rest = (dividend % divisor + divisor) % divisor;
  return {from_word((dividend - rest) / divisor, dtype), from_word(rest, dtype)};
}

Real power(Real a, Real b, DType dtype) {
  // The result is exact in any type, and glibc's powl(-inf, -2^63) is wrong.
  if (std::isinf(a)) return std::pow(static_cast<double>(a), static_cast<double>(b));
  if (is_real(dtype)) return std::pow(a, b);
  if (b < 0 && std::fabs(a) != 1) return 0;
  std::uint64_t result = 1;
  for (int bit = 63; bit >= 0; --bit) {
    result *= result * ((to_word(b) >> bit & 1) != 0 ? to_word(a) : 1);
  }
  return from_word(result, dtype);
}

Real inverse(Real a, Real, DType dtype) {
  if (is_real(dtype)) return arithmetic<std::divides<>>(1, a, dtype);
  return a == 0 ? 0 : std::trunc(1 / a);
}

Real log_of_sum(Real a, Real b, DType) {
  if (std::isunordered(a, b)) return not_a_number;
  const Real larger = std::max(a, b);
  if (std::isinf(larger)) return larger;
  return larger + std::log(std::exp(a - larger) + std::exp(b - larger));
}

template <class T>
Real next(Real from, Real toward) {
  return std::nextafter(static_cast<T>(from), static_cast<T>(toward));
}

Real shifted_left(Real a, Real b, DType dtype) {
  return b < 0 || b >= bits_of(dtype) ? 0 : from_word(to_word(a) << to_word(b), dtype);
}

Real shifted_right(Real a, Real b, DType dtype) {
  return std::floor(std::ldexp(a, b < 0 || b >= bits_of(dtype) ? -64 : -static_cast<int>(b)));
}

std::optional<DType> working_type(Typing typing, DType dtype) {
  const bool takes_floats = typing != Typing::bits && typing != Typing::shift;
  if (is_real(dtype)) return takes_floats ? std::optional(dtype) : std::nullopt;
  if (typing == Typing::quotient) return float64;
  if (typing == Typing::real) return promoted(dtype, float32);
  if (dtype == bool_ && typing == Typing::no_bool) return {};
  if (dtype == bool_ && (typing == Typing::bool_as_int8 || typing == Typing::shift)) return int8;
  return dtype;
}

}  // namespace

#define OA_UNARY(name, typing, ...) \
  { #name, omniarray::name, nullptr, Typing::typing, __VA_ARGS__ }
#define OA_BINARY(name, typing, ...) \
  { #name, nullptr, omniarray::name, Typing::typing, __VA_ARGS__ }
#define OA_VALUE(expression) \
  [](Real a, [[maybe_unused]] Real b, [[maybe_unused]] DType t) -> Real { return expression; }

const std::vector<Function>& functions() {
  static const std::vector<Function> table = {
      OA_BINARY(add, any, arithmetic<std::plus<>>),
      OA_BINARY(subtract, no_bool, arithmetic<std::minus<>>),
      OA_BINARY(multiply, any, arithmetic<std::multiplies<>>),
      OA_BINARY(divide, quotient, arithmetic<std::divides<>>),
      OA_BINARY(floor_divide, bool_as_int8, OA_VALUE(divide_floored(a, b, t).quotient)),
      OA_BINARY(remainder, bool_as_int8, OA_VALUE(divide_floored(a, b, t).rest)),
      OA_BINARY(pow, bool_as_int8, power),
      OA_BINARY(minimum, any, OA_VALUE(std::isunordered(a, b) ? not_a_number : std::min(a, b))),
      OA_BINARY(maximum, any, OA_VALUE(std::isunordered(a, b) ? not_a_number : std::max(a, b))),
      OA_BINARY(equal, predicate, predicate<std::equal_to<>>),
      OA_BINARY(not_equal, predicate, predicate<std::not_equal_to<>>),
      OA_BINARY(less, predicate, predicate<std::less<>>),
      OA_BINARY(less_equal, predicate, predicate<std::less_equal<>>),
      OA_BINARY(greater, predicate, predicate<std::greater<>>),
      OA_BINARY(greater_equal, predicate, predicate<std::greater_equal<>>),
      OA_BINARY(logical_and, predicate, predicate<std::logical_and<>>),
      OA_BINARY(logical_or, predicate, predicate<std::logical_or<>>),
      OA_BINARY(logical_xor, predicate, OA_VALUE((a != 0) != (b != 0))),
      OA_BINARY(bitwise_and, bits, bitwise<std::bit_and<>>),
      OA_BINARY(bitwise_or, bits, bitwise<std::bit_or<>>),
      OA_BINARY(bitwise_xor, bits, bitwise<std::bit_xor<>>),
      OA_BINARY(bitwise_left_shift, shift, shifted_left),
      OA_BINARY(bitwise_right_shift, shift, shifted_right),
      OA_UNARY(bitwise_invert, bits, OA_VALUE(t == bool_ ? 1 - a : from_word(~to_word(a), t))),
      OA_UNARY(negative, no_bool, negated),
      OA_UNARY(abs, any, OA_VALUE(std::signbit(a) ? negated(a, b, t) : a)),
      OA_UNARY(sign, no_bool, OA_VALUE(std::isnan(a) ? a : (a > 0) - (a < 0))),
      OA_UNARY(square, bool_as_int8, OA_VALUE(arithmetic<std::multiplies<>>(a, a, t))),
      OA_UNARY(floor, any, OA_VALUE(std::floor(a))),
      OA_UNARY(ceil, any, OA_VALUE(std::ceil(a))),
      OA_UNARY(trunc, any, OA_VALUE(std::trunc(a))),
      OA_UNARY(round, any, OA_VALUE(std::nearbyint(a))),
      OA_UNARY(sqrt, real,
               OA_VALUE(t == float32 ? std::sqrt(static_cast<float>(a))
                                     : std::sqrt(static_cast<double>(a)))),
      OA_UNARY(exp, real, OA_VALUE(std::exp(a))),
      OA_UNARY(log, real, OA_VALUE(std::log(a))),
      OA_UNARY(sin, real, OA_VALUE(std::sin(a))),
      OA_UNARY(cos, real, OA_VALUE(std::cos(a))),
      OA_UNARY(tan, real, OA_VALUE(std::tan(a))),
      OA_UNARY(tanh, real, OA_VALUE(std::tanh(a))),
      OA_UNARY(cbrt, real, OA_VALUE(std::cbrt(a))),
      OA_UNARY(exp2, real, OA_VALUE(std::exp2(a))),
      OA_UNARY(expm1, real, OA_VALUE(std::expm1(a))),
      OA_UNARY(log2, real, OA_VALUE(std::log2(a))),
      OA_UNARY(log10, real, OA_VALUE(std::log10(a))),
      OA_UNARY(log1p, real, OA_VALUE(std::log1p(a))),
      OA_UNARY(asin, real, OA_VALUE(std::asin(a))),
      OA_UNARY(acos, real, OA_VALUE(std::acos(a))),
      OA_UNARY(atan, real, OA_VALUE(std::atan(a))),
      OA_UNARY(sinh, real, OA_VALUE(std::sinh(a))),
      OA_UNARY(cosh, real, OA_VALUE(std::cosh(a))),
      OA_UNARY(asinh, real, OA_VALUE(std::asinh(a))),
      OA_UNARY(acosh, real, OA_VALUE(std::acosh(a))),
      OA_UNARY(atanh, real, OA_VALUE(std::atanh(a))),
      OA_UNARY(erf, real, OA_VALUE(std::erf(a))),
      OA_UNARY(erfc, real, OA_VALUE(std::erfc(a))),
      OA_UNARY(tgamma, real, OA_VALUE(std::tgamma(a))),
      OA_UNARY(lgamma, real, OA_VALUE(std::lgamma(a))),
      OA_UNARY(exp10, real, OA_VALUE(std::pow(10.0L, a))),
      OA_UNARY(rsqrt, real, OA_VALUE(1 / std::sqrt(a))),
      OA_BINARY(atan2, real, OA_VALUE(std::atan2(a, b))),
      OA_BINARY(hypot, real, OA_VALUE(std::hypot(a, b))),
      OA_BINARY(logaddexp, real, log_of_sum),
      OA_BINARY(copysign, real, OA_VALUE(std::copysign(a, b))),
      OA_BINARY(nextafter, real, OA_VALUE(t == float32 ? next<float>(a, b) : next<double>(a, b))),
      OA_BINARY(fmod, bool_as_int8, OA_VALUE(b == 0 && !is_real(t) ? 0 : std::fmod(a, b))),
      OA_UNARY(positive, no_bool, OA_VALUE(a)),
      OA_UNARY(reciprocal, bool_as_int8, inverse),
      OA_UNARY(real, any, OA_VALUE(a)),
      OA_UNARY(imag, any, [](Real, Real, DType) -> Real { return 0; }),
      OA_UNARY(conj, bool_as_int8, OA_VALUE(a)),
      OA_UNARY(signbit, predicate, OA_VALUE(std::signbit(a))),
      OA_UNARY(isnan, predicate, OA_VALUE(std::isnan(a))),
      OA_UNARY(isinf, predicate, OA_VALUE(std::isinf(a))),
      OA_UNARY(isfinite, predicate, OA_VALUE(std::isfinite(a))),
      OA_UNARY(logical_not, predicate, OA_VALUE(a == 0)),
  };
  return table;
}

const Function& function(std::string_view name) {
  const auto found = std::ranges::find(functions(), name, &Function::name);
  if (found == functions().end()) throw std::logic_error("no function " + std::string(name));
  return *found;
}

Array Function::operator()(const Operand& a, const Operand& b) const {
  return unary != nullptr ? unary(*a.array()) : binary(a, b);
}

Model Function::operator()(const Model& a, const Model& b) const {
  const Model& second = unary != nullptr ? a : b;
  const DType first = typing == Typing::real ? promoted(a.dtype(), float32) : a.dtype();
  const DType dtype = working_type(typing, promoted(first, second.dtype())).value();
  const Shape shape = broadcast_shapes(a.shape(), second.shape());
  const bool as_they_are =
      typing == Typing::predicate && !is_real(a.dtype()) && !is_real(second.dtype());
  const Model left = (as_they_are ? a : a.astype(dtype)).broadcast_to(shape);
  const Model right = (as_they_are ? second : second.astype(dtype)).broadcast_to(shape);
  std::vector<Real> values(left.size());
  for (std::int64_t i = 0; i < left.size(); ++i) values[i] = value(left[i], right[i], dtype);
  return {typing == Typing::predicate ? bool_ : dtype, shape, std::move(values)};
}

bool Function::accepts(DType a, DType b) const {
  return working_type(typing, unary != nullptr ? a : promoted(a, b)).has_value();
}

Tolerance Function::tolerance(DType dtype) const {
  // NumPy leaves open which of two zeros is the minimum or the maximum.
  Tolerance result = {.signed_zeros = name != "minimum" && name != "maximum"};
#define OA_BOUND(opcode, row, arity, domain, rule, provider, bound) \
  if (name == #row) result.ulps = bound;
  OA_OPERATIONS(OA_BOUND)
  if (name == "rsqrt") result.ulps = 2;
  if (name == "logaddexp") result.ulps = 4;
  // These cancel where they cross zero.
  if (name == "logaddexp" || name == "lgamma") {
    result.absolute = result.ulps * (dtype == float32 ? 0x1p-23 : 0x1p-52);
    result.signed_zeros = false;
  }
  if (name == "tgamma") {
    result.absolute = dtype == float32 ? 0x1p-126 : 0x1p-1022;
    result.signed_zeros = false;
  }
  return result;
}

Model expected_where(const Model& condition, const Model& a, const Model& b) {
  const DType dtype = promoted(a.dtype(), b.dtype());
  const Shape shape = broadcast_shapes(condition.shape(), broadcast_shapes(a.shape(), b.shape()));
  const Model mask = condition.broadcast_to(shape);
  const Model left = a.astype(dtype).broadcast_to(shape);
  const Model right = b.astype(dtype).broadcast_to(shape);
  std::vector<Real> values(mask.size());
  for (std::int64_t i = 0; i < mask.size(); ++i) values[i] = mask[i] != 0 ? left[i] : right[i];
  return {dtype, shape, std::move(values)};
}

}  // namespace omniarray::test
