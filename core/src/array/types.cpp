#include "array/types.hpp"

#include <fmt/core.h>

#include <cstring>
#include <omniarray/abi/bodies.hpp>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/errors.hpp>
#include <utility>
#include <vector>

namespace omniarray {

std::string_view name(DType dtype) { return detail::row(dtype).name; }

int item_size(DType dtype) { return detail::row(dtype).bytes; }

bool is_floating(DType dtype) { return detail::row(dtype).kind == OA_KIND_FLOAT; }

DType result_type(DType a, DType b) {
  // Types are numbered by kind (bool, signed, unsigned, real, complex), then by width.
  if (a > b) std::swap(a, b);
  if (is_complex(b)) return detail::complex_type(result_type(part_type(a), part_type(b)));
  if (a == bool_ || detail::row(a).kind == detail::row(b).kind) return b;
  if (is_floating(b)) return item_size(a) <= 2 ? b : float64;
  if (item_size(a) > item_size(b)) return a;
  return b == uint8 ? int16 : b == uint16 ? int32 : b == uint32 ? int64 : float64;
}

namespace detail {
namespace {

/// Casts one part of each element, or all of a real one. The steps are in bytes.
void cast_parts(const std::byte* source, DType from, std::size_t source_step, std::byte* target,
                DType to, std::size_t target_step, std::size_t count) {
  abi::with_dtype(static_cast<int>(from), [&](auto in) {
    abi::with_dtype(static_cast<int>(to), [&](auto out) {
      for (std::size_t n = 0; n < count; ++n) {
        abi::Element<decltype(in)::value> value;
        std::memcpy(&value, source + n * source_step, sizeof value);
        const auto result = abi::cast<decltype(in)::value, decltype(out)::value>(value);
        std::memcpy(target + n * target_step, &result, sizeof result);
      }
    });
  });
}

}  // namespace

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
  const auto* in = static_cast<const std::byte*>(source);
  auto* out = static_cast<std::byte*>(target);
  const auto cast = [&](int first_byte, std::byte* results) {
    cast_parts(in + first_byte, part_type(from), item_size(from), results, part_type(to),
               item_size(to), count);
  };
  if (is_complex(from) && !is_complex(to) && to != bool_) {
    throw TypeError(
        fmt::format("{} cannot become {}; use real(), imag() or abs()", name(from), name(to)));
  }
  if (count == 0) return;
  if (is_complex(to) && !is_complex(from)) std::memset(out, 0, count * item_size(to));
  cast(0, out);
  if (!is_complex(from)) return;
  if (is_complex(to)) return cast(item_size(from) / 2, out + item_size(to) / 2);
  std::vector<std::byte> has_imaginary(count);
  cast(item_size(from) / 2, has_imaginary.data());
  for (std::size_t n = 0; n < count; ++n) out[n] |= has_imaginary[n];
}

namespace {

void cast_scalar(const Scalar& scalar, void* target, DType to) {
  std::visit([&](auto value) { cast_on_host(&value, dtype_of<decltype(value)>, target, to, 1); },
             scalar.value());
}

}  // namespace

oa_scalar to_bits(const Scalar& scalar, DType dtype) {
  if (is_complex(dtype)) throw TypeError(fmt::format("{} is not a real type", name(dtype)));
  oa_scalar bits = 0;
  cast_scalar(scalar, &bits, dtype);
  return bits;
}

double to_double(const Scalar& scalar) { return std::bit_cast<double>(to_bits(scalar, float64)); }

std::complex<double> to_complex(const Scalar& scalar) {
  std::complex<double> value;
  cast_scalar(scalar, &value, complex128);
  return value;
}

std::string to_string(const Scalar& scalar) {
  return std::visit(
      []<class T>(T value) {
        if constexpr (ComplexElement<T>) {
          return fmt::format("({}{:+}j)", value.real(), value.imag());
        } else {
          return fmt::format("{}", value);
        }
      },
      scalar.value());
}

}  // namespace detail
}  // namespace omniarray
