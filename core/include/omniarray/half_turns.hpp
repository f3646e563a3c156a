// Trigonometry in multiples of pi, as in OpenCL C. Types are those of `sin`, for real numbers only.
#pragma once

#include <omniarray/array.hpp>

namespace omniarray {

/// sin(pi * x) and so on. They are exact at multiples of a half, and as accurate for a large `x` as
/// for a small one.
OA_API Array sinpi(const Array& x);
OA_API Array cospi(const Array& x);
OA_API Array tanpi(const Array& x);

/// asin(x) / pi and so on.
OA_API Array asinpi(const Array& x);
OA_API Array acospi(const Array& x);
OA_API Array atanpi(const Array& x);
OA_API Array atan2pi(const Operand& y, const Operand& x);

}  // namespace omniarray
