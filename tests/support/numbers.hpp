// The oracle's numbers: every element of every type is held exactly in a long double.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <omniarray/dtype.hpp>
#include <vector>

namespace omniarray::test {

using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64,
              "the oracle holds 64-bit integers in a Real");

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline const std::vector<DType> all_dtypes = {bool_,  int8,   int16,  int32,   int64,  uint8,
                                              uint16, uint32, uint64, float32, float64};

/// In the order in which a compound assignment may convert.
enum class Kind : std::uint8_t { boolean, unsigned_integer, signed_integer, real };

Kind kind_of(DType dtype);
int bits_of(DType dtype);

/// The least and greatest finite values.
Real lowest(DType dtype);
Real highest(DType dtype);

/// NumPy 2's type for arithmetic on two arrays.
DType promoted(DType a, DType b);

/// A whole number modulo 2^64.
std::uint64_t to_word(Real whole);
/// The integer of this type that has the word's low bits.
Real from_word(std::uint64_t word, DType dtype);

/// What `astype` makes of a value of type `from`.
Real convert(Real value, DType from, DType to);

/// Between a value and its bytes in an array.
void store(Real value, DType dtype, std::byte* target);
Real load(const std::byte* source, DType dtype);

/// The values of a type at which arithmetic, casts and maths functions tend to go wrong.
std::vector<Real> edge_values(DType dtype);

}  // namespace omniarray::test
