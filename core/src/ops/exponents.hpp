// Scaling reals by powers of two. These are made of bits, so they need no maths library.
#pragma once

#include <omniarray/array.hpp>

namespace omniarray::detail {

/// floor(log2(size)) as an integer of the same width, kept to where 2^e and 2^-e are both normal.
Array bounded_exponent(const Array& size);

/// 2^exponent, which must be a normal number of `dtype`.
Array power_of_two(const Array& exponent, DType dtype);

/// mantissa * 2^exponent, rounded once, for any integer exponent. The mantissa is real or complex,
/// and uses no more than half of the exponents on either side of 0.
Array with_exponent(const Array& mantissa, const Array& exponent);

}  // namespace omniarray::detail
