// Element types and plain scalars.
#pragma once

#include <omniarray/abi/types.h>

#include <bit>
#include <complex>
#include <concepts>
#include <cstdint>
#include <omniarray/export.hpp>
#include <string_view>
#include <type_traits>
#include <variant>

namespace omniarray {

/// The type of an array's elements. Write `oa::float32`, `oa::bool_` and so on.
enum class DType : std::uint8_t {
  bool_ = OA_BOOL,
  int8 = OA_INT8,
  int16 = OA_INT16,
  int32 = OA_INT32,
  int64 = OA_INT64,
  uint8 = OA_UINT8,
  uint16 = OA_UINT16,
  uint32 = OA_UINT32,
  uint64 = OA_UINT64,
  float32 = OA_FLOAT32,
  float64 = OA_FLOAT64,
  complex64 = OA_COMPLEX64,
  complex128 = OA_COMPLEX128,
};
using enum DType;

template <class T>
concept ComplexElement =
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// A C++ type that an array can hold.
template <class T>
concept Element = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> ||
                  std::same_as<T, double> || ComplexElement<T>;

/// The element type that holds a T.
template <Element T>
inline constexpr DType dtype_of =
    std::same_as<T, bool>     ? bool_
    : std::same_as<T, float>  ? float32
    : std::same_as<T, double> ? float64
    : ComplexElement<T>       ? (sizeof(T) == 8 ? complex64 : complex128)
                              : static_cast<DType>((std::is_signed_v<T> ? OA_INT8 : OA_UINT8) +
                                             std::countr_zero(sizeof(T)));

/// NumPy's name for the type, such as "float32".
OA_API std::string_view name(DType dtype);

/// The size of one element in bytes.
OA_API int item_size(DType dtype);

/// Whether the type is float32 or float64.
OA_API bool is_floating(DType dtype);

/// Whether the type is complex64 or complex128.
constexpr bool is_complex(DType dtype) { return dtype == complex64 || dtype == complex128; }

/// The type of a complex type's parts. Any other type stays as it is.
constexpr DType part_type(DType dtype) {
  return dtype == complex64 ? float32 : dtype == complex128 ? float64 : dtype;
}

/// The type that NumPy 2 gives to arithmetic on arrays of these two types.
OA_API DType result_type(DType a, DType b);

/// A plain number. Like a Python scalar it has a kind (bool, integer, real or complex) but no
/// width: beside an array it takes the array's type unless its kind is higher.
class Scalar {
 public:
  /// uint64_t only holds what int64_t cannot.
  using Value = std::variant<bool, std::int64_t, std::uint64_t, double, std::complex<double>>;

  template <Element T>
  Scalar(T value) {
    if constexpr (std::same_as<T, bool>) {
      value_ = value;
    } else if constexpr (std::floating_point<T>) {
      value_ = static_cast<double>(value);
    } else if constexpr (ComplexElement<T>) {
      value_ = std::complex<double>(value);
    } else if (std::is_unsigned_v<T> && static_cast<std::int64_t>(value) < 0) {
      value_ = static_cast<std::uint64_t>(value);
    } else {
      value_ = static_cast<std::int64_t>(value);
    }
  }

  [[nodiscard]] const Value& value() const { return value_; }

 private:
  Value value_;
};

}  // namespace omniarray
