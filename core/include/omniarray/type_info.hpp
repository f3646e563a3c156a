// Facts about element types.
#pragma once

#include <array>
#include <cstdint>
#include <omniarray/dtype.hpp>

namespace omniarray {

inline constexpr std::array element_types{bool_,   int8,      int16,     int32,  int64,
                                          uint8,   uint16,    uint32,    uint64, float32,
                                          float64, complex64, complex128};

/// NumPy's "safe" casting: whether `to` is what the two types promote to.
OA_API bool can_cast(DType from, DType to);

/// The sets of types that the Array API standard names. bool is not numeric.
enum class DTypeKind : std::uint8_t {
  boolean,
  signed_integer,
  unsigned_integer,
  integral,
  real_floating,
  complex_floating,
  numeric
};

OA_API bool isdtype(DType dtype, DTypeKind kind);

struct FloatInfo {
  int bits;
  double eps;  ///< the distance from 1 to the next larger number
  double max;
  double min;  ///< -max
  double smallest_normal;
};

struct IntegerInfo {
  int bits;
  std::uint64_t max;
  std::int64_t min;
};

/// The limits of a real type or of a complex type's parts, and of an integer type. Any other throws
/// TypeError.
OA_API FloatInfo finfo(DType dtype);
OA_API IntegerInfo iinfo(DType dtype);

}  // namespace omniarray
