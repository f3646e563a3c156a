#include "array/types.hpp"

#include <fmt/core.h>

#include <cstring>
#include <omniarray/abi/bodies.hpp>
#include <omniarray/abi/float_mode.hpp>
#include <utility>

namespace omniarray {

std::string_view name(DType dtype) { return detail::row(dtype).name; }

int item_size(DType dtype) { return detail::row(dtype).bytes; }

bool is_floating(DType dtype) { return detail::row(dtype).kind == OA_KIND_FLOAT; }

DType result_type(DType a, DType b) {
  // Types are numbered by kind (bool, signed, unsigned, real), then by width.
  if (a > b) std::swap(a, b);
  if (a == bool_ || detail::row(a).kind == detail::row(b).kind) return b;
  if (is_floating(b)) return item_size(a) <= 2 ? b : float64;
  if (item_size(a) > item_size(b)) return a;
  return b == uint8 ? int16 : b == uint16 ? int32 : b == uint32 ? int64 : float64;
}

namespace detail {

DType widest_type(const Scalar& scalar) {
  return std::visit([](auto value) { return dtype_of<decltype(value)>; }, scalar.value());
}

bool fits(const Scalar& scalar, DType dtype) {
  if (!is_integer(dtype)) return true;
  if (widest_type(scalar) == uint64) return dtype == uint64;
  const auto* value = std::get_if<std::int64_t>(&scalar.value());
  if (value == nullptr) return true;
  const int unused_bits = 64 - 8 * item_size(dtype);
  if (is_signed(dtype))
    return *value >= INT64_MIN >> unused_bits && *value <= INT64_MAX >> unused_bits;
  return *value >= 0 && std::cmp_less_equal(*value, UINT64_MAX >> unused_bits);
}

void cast_on_host(const void* source, DType from, void* target, DType to, std::size_t count) {
  const abi::DefaultFloatMode mode;
  abi::with_dtype(static_cast<int>(from), [&](auto in) {
    abi::with_dtype(static_cast<int>(to), [&](auto out) {
      for (std::size_t n = 0; n < count; ++n) {
        abi::Element<decltype(in)::value> value;
        std::memcpy(&value, static_cast<const std::byte*>(source) + n * sizeof value, sizeof value);
        const auto result = abi::cast<decltype(in)::value, decltype(out)::value>(value);
        std::memcpy(static_cast<std::byte*>(target) + n * sizeof result, &result, sizeof result);
      }
    });
  });
}

oa_scalar to_bits(const Scalar& scalar, DType dtype) {
  oa_scalar bits = 0;
  std::visit([&](auto value) { cast_on_host(&value, dtype_of<decltype(value)>, &bits, dtype, 1); },
             scalar.value());
  return bits;
}

double to_double(const Scalar& scalar) { return std::bit_cast<double>(to_bits(scalar, float64)); }

std::string to_string(const Scalar& scalar) {
  return std::visit([](auto value) { return fmt::format("{}", value); }, scalar.value());
}

}  // namespace detail
}  // namespace omniarray
