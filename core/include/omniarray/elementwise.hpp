// Elementwise operations, with NumPy's broadcasting and promotion. At least one operand of each
// must be an array. An integer scalar that does not fit the array's type throws ValueError.
#pragma once

#include <omniarray/array.hpp>

namespace omniarray {

/// A copy in another type. Floats truncate to integers and saturate, and NaN gives 0. Complex
/// numbers become only complex numbers or bools.
OA_API Array astype(const Array& x, DType dtype);

/// Arithmetic. Integers wrap; `divide` takes them to the default real type.
OA_API Array add(const Operand& a, const Operand& b);
OA_API Array subtract(const Operand& a, const Operand& b);
OA_API Array multiply(const Operand& a, const Operand& b);
OA_API Array divide(const Operand& a, const Operand& b);
OA_API Array positive(const Array& x);
OA_API Array negative(const Array& x);
OA_API Array abs(const Array& x);
OA_API Array sign(const Array& x);
OA_API Array square(const Array& x);
/// Integers stay integers, so all but 1 and -1 give 0.
OA_API Array reciprocal(const Array& x);

/// The parts of complex numbers, as views that write through. `imag` of real numbers is zeros.
OA_API Array real(const Array& x);
OA_API Array imag(const Array& x);
OA_API Array conj(const Array& x);
/// The angle from the positive real axis, from -pi to pi.
OA_API Array angle(const Array& x);
/// Complex numbers with exactly these parts, which `re + 1i * im` does not give for infinities.
OA_API Array make_complex(const Operand& re, const Operand& im);

/// Division that rounds down, and its remainder, which has the sign of `b`. Integers give 0 for b =
/// 0.
OA_API Array floor_divide(const Operand& a, const Operand& b);
OA_API Array remainder(const Operand& a, const Operand& b);
/// The remainder of division that truncates, which has the sign of `a`.
OA_API Array fmod(const Operand& a, const Operand& b);

/// Integers to a negative scalar power throw ValueError; to a negative element, they truncate.
OA_API Array pow(const Operand& a, const Operand& b);

/// NaN in either operand gives NaN.
OA_API Array minimum(const Operand& a, const Operand& b);
OA_API Array maximum(const Operand& a, const Operand& b);
OA_API Array clip(const Array& x, const Operand& low, const Operand& high);

/// Rounding to whole numbers; `round` takes halves to even. Integers stay as they are.
OA_API Array floor(const Array& x);
OA_API Array ceil(const Array& x);
OA_API Array trunc(const Array& x);
OA_API Array round(const Array& x);

/// Real functions. Types of up to 16 bits give float32; wider integers, the default real type. All
/// but `cbrt` and the last four also take complex numbers.
OA_API Array sqrt(const Array& x);
OA_API Array rsqrt(const Array& x);
OA_API Array cbrt(const Array& x);
OA_API Array exp(const Array& x);
OA_API Array exp2(const Array& x);
OA_API Array exp10(const Array& x);
OA_API Array expm1(const Array& x);
OA_API Array log(const Array& x);
OA_API Array log2(const Array& x);
OA_API Array log10(const Array& x);
OA_API Array log1p(const Array& x);
OA_API Array sin(const Array& x);
OA_API Array cos(const Array& x);
OA_API Array tan(const Array& x);
OA_API Array asin(const Array& x);
OA_API Array acos(const Array& x);
OA_API Array atan(const Array& x);
OA_API Array sinh(const Array& x);
OA_API Array cosh(const Array& x);
OA_API Array tanh(const Array& x);
OA_API Array asinh(const Array& x);
OA_API Array acosh(const Array& x);
OA_API Array atanh(const Array& x);
OA_API Array erf(const Array& x);
OA_API Array erfc(const Array& x);
OA_API Array tgamma(const Array& x);
OA_API Array lgamma(const Array& x);

/// Real functions of several operands, typed in the same way.
OA_API Array atan2(const Operand& y, const Operand& x);
OA_API Array hypot(const Operand& a, const Operand& b);
/// log(exp(a) + exp(b)), without overflow.
OA_API Array logaddexp(const Operand& a, const Operand& b);
OA_API Array copysign(const Operand& magnitude, const Operand& sign);
OA_API Array nextafter(const Operand& from, const Operand& toward);
/// a * b + c, rounded once.
OA_API Array fma(const Operand& a, const Operand& b, const Operand& c);
/// x * 2^exponent. The exponent is an integer, and has no say in the type.
OA_API Array ldexp(const Array& x, const Operand& exponent);

/// Comparisons and tests, which give bool. Integers of any two types compare exactly.
OA_API Array equal(const Operand& a, const Operand& b);
OA_API Array not_equal(const Operand& a, const Operand& b);
OA_API Array less(const Operand& a, const Operand& b);
OA_API Array less_equal(const Operand& a, const Operand& b);
OA_API Array greater(const Operand& a, const Operand& b);
OA_API Array greater_equal(const Operand& a, const Operand& b);
OA_API Array isnan(const Array& x);
OA_API Array isinf(const Array& x);
OA_API Array isfinite(const Array& x);
OA_API Array signbit(const Array& x);

/// Logic on any type, where nonzero is true.
OA_API Array logical_and(const Operand& a, const Operand& b);
OA_API Array logical_or(const Operand& a, const Operand& b);
OA_API Array logical_xor(const Operand& a, const Operand& b);
OA_API Array logical_not(const Array& x);
/// `a` where `condition` is true, and `b` elsewhere.
OA_API Array where(const Array& condition, const Operand& a, const Operand& b);
/// `where(criterion > 0, a, b)`.
OA_API Array if_positive(const Array& criterion, const Operand& a, const Operand& b);

/// Bits of integers and bools. A shift that is negative or past the width shifts every bit out.
OA_API Array bitwise_and(const Operand& a, const Operand& b);
OA_API Array bitwise_or(const Operand& a, const Operand& b);
OA_API Array bitwise_xor(const Operand& a, const Operand& b);
OA_API Array bitwise_left_shift(const Operand& a, const Operand& b);
OA_API Array bitwise_right_shift(const Operand& a, const Operand& b);
OA_API Array bitwise_invert(const Array& x);

/// The operators mean what they do in NumPy: `/` is `divide` and `%` is `remainder`.
inline Array operator+(const Array& x) { return positive(x); }
inline Array operator-(const Array& x) { return negative(x); }
inline Array operator~(const Array& x) { return bitwise_invert(x); }
inline Array operator!(const Array& x) { return logical_not(x); }
inline Array operator+(const Operand& a, const Operand& b) { return add(a, b); }
inline Array operator-(const Operand& a, const Operand& b) { return subtract(a, b); }
inline Array operator*(const Operand& a, const Operand& b) { return multiply(a, b); }
inline Array operator/(const Operand& a, const Operand& b) { return divide(a, b); }
inline Array operator%(const Operand& a, const Operand& b) { return remainder(a, b); }
inline Array operator&(const Operand& a, const Operand& b) { return bitwise_and(a, b); }
inline Array operator|(const Operand& a, const Operand& b) { return bitwise_or(a, b); }
inline Array operator^(const Operand& a, const Operand& b) { return bitwise_xor(a, b); }
inline Array operator<<(const Operand& a, const Operand& b) { return bitwise_left_shift(a, b); }
inline Array operator>>(const Operand& a, const Operand& b) { return bitwise_right_shift(a, b); }
inline Array operator==(const Operand& a, const Operand& b) { return equal(a, b); }
inline Array operator!=(const Operand& a, const Operand& b) { return not_equal(a, b); }
inline Array operator<(const Operand& a, const Operand& b) { return less(a, b); }
inline Array operator<=(const Operand& a, const Operand& b) { return less_equal(a, b); }
inline Array operator>(const Operand& a, const Operand& b) { return greater(a, b); }
inline Array operator>=(const Operand& a, const Operand& b) { return greater_equal(a, b); }

/// Compound assignment writes through `target`, which may be a view. The result must have the
/// target's shape and no higher a kind: `integers += 0.5` throws TypeError.
OA_API void operator+=(const Array& target, const Operand& b);
OA_API void operator-=(const Array& target, const Operand& b);
OA_API void operator*=(const Array& target, const Operand& b);
OA_API void operator/=(const Array& target, const Operand& b);
OA_API void operator%=(const Array& target, const Operand& b);
OA_API void operator&=(const Array& target, const Operand& b);
OA_API void operator|=(const Array& target, const Operand& b);
OA_API void operator^=(const Array& target, const Operand& b);
OA_API void operator<<=(const Array& target, const Operand& b);
OA_API void operator>>=(const Array& target, const Operand& b);

/// `x[indices] += b` reads, adds and writes back, so an entry that is listed twice changes once.
OA_API void operator+=(Array&& target, const Operand& b);
OA_API void operator-=(Array&& target, const Operand& b);
OA_API void operator*=(Array&& target, const Operand& b);
OA_API void operator/=(Array&& target, const Operand& b);
OA_API void operator%=(Array&& target, const Operand& b);
OA_API void operator&=(Array&& target, const Operand& b);
OA_API void operator|=(Array&& target, const Operand& b);
OA_API void operator^=(Array&& target, const Operand& b);
OA_API void operator<<=(Array&& target, const Operand& b);
OA_API void operator>>=(Array&& target, const Operand& b);

}  // namespace omniarray
