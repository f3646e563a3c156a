#include <limits>
#include <omniarray/type_info.hpp>

#include "ops/view.hpp"

namespace omniarray {

using namespace detail;

namespace {

template <class T>
constexpr FloatInfo float_info{.bits = 8 * sizeof(T),
                               .eps = std::numeric_limits<T>::epsilon(),
                               .max = std::numeric_limits<T>::max(),
                               .min = std::numeric_limits<T>::lowest(),
                               .smallest_normal = std::numeric_limits<T>::min()};

}  // namespace

bool can_cast(DType from, DType to) { return result_type(from, to) == to; }

bool isdtype(DType dtype, DTypeKind kind) {
  switch (kind) {
    case DTypeKind::boolean:
      return dtype == bool_;
    case DTypeKind::signed_integer:
      return is_signed(dtype);
    case DTypeKind::unsigned_integer:
      return is_unsigned(dtype);
    case DTypeKind::integral:
      return is_integer(dtype);
    case DTypeKind::real_floating:
      return is_floating(dtype);
    case DTypeKind::complex_floating:
      return is_complex(dtype);
    case DTypeKind::numeric:
      return dtype != bool_;
  }
  fail<ValueError>(__func__, "{} is not a kind of type", static_cast<int>(kind));
}

FloatInfo finfo(DType dtype) {
  if (!is_inexact(dtype)) fail<TypeError>(__func__, "{} is not a real type", name(dtype));
  return part_type(dtype) == float32 ? float_info<float> : float_info<double>;
}

IntegerInfo iinfo(DType dtype) {
  if (!is_integer(dtype)) fail<TypeError>(__func__, "{} is not an integer type", name(dtype));
  const int bits = 8 * item_size(dtype);
  return {.bits = bits,
          .max = UINT64_MAX >> (64 - bits + (is_signed(dtype) ? 1 : 0)),
          .min = is_signed(dtype) ? INT64_MIN >> (64 - bits) : 0};
}

}  // namespace omniarray
