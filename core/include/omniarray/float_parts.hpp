// Taking real numbers apart, exactly. Integers first become reals, as they do for `sin`.
#pragma once

#include <omniarray/array.hpp>

namespace omniarray {

struct MantissaAndExponent {
  Array mantissa;  ///< of size in [0.5, 1)
  Array exponent;  ///< int32
};

/// The inverse of `ldexp`. Zeros, infinities and NaN stay as they are, with an exponent of 0.
OA_API MantissaAndExponent frexp(const Array& x);

struct FractionAndWhole {
  Array fraction;
  Array whole;
};

/// Both parts have the sign of `x`. An infinity is whole.
OA_API FractionAndWhole modf(const Array& x);

/// floor(log2(abs(x))), as a real.
OA_API Array logb(const Array& x);
/// The same as int32: INT32_MIN for 0, and INT32_MAX for infinities and NaN.
OA_API Array ilogb(const Array& x);

}  // namespace omniarray
