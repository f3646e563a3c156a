// The operation bodies as C++ functions: Bodies<OA_FLOAT32>::add_(a, b).
#pragma once

#include <omniarray/abi/bodies.h>
#include <omniarray/abi/types.h>

#include <cstdint>
#include <type_traits>

namespace omniarray::abi {
// Internal linkage, because files built for different instruction sets must not share these.
namespace {  // NOLINT(google-build-namespaces)

using oa_b8 = std::uint8_t;
using oa_i8 = std::int8_t;
using oa_i16 = std::int16_t;
using oa_i32 = std::int32_t;
using oa_i64 = std::int64_t;
using oa_u8 = std::uint8_t;
using oa_u16 = std::uint16_t;
using oa_u32 = std::uint32_t;
using oa_u64 = std::uint64_t;
using oa_f32 = float;
using oa_f64 = double;

#define OA_FN [[maybe_unused]] static
#define OA_JOIN(stem, suffix) stem
#define OA_MATH(name, suffix) OA_MATH_##suffix(name)
#define OA_MATH_f32(name) __builtin_##name##f
#define OA_MATH_f64(name) __builtin_##name
#define OA_IF_F64(code) code

template <int DType>
struct Bodies;

// NOLINTBEGIN(bugprone-*)
#define OA_X(id, name, suffix, bytes, kind) \
  template <>                               \
  struct Bodies<id> {                       \
    using Type = oa_##suffix;               \
    OA_BODIES_##suffix                      \
  };
OA_DTYPES(OA_X)
#undef OA_X
// NOLINTEND(bugprone-*)

#undef OA_FN
#undef OA_JOIN
#undef OA_MATH
#undef OA_MATH_f32
#undef OA_MATH_f64
#undef OA_IF_F64

/// The C++ type of an oa_dtype.
template <int DType>
using Element = typename Bodies<DType>::Type;

/// What OA_OP_CAST does.
template <int From, int To>
Element<To> cast(Element<From> value) {
  if constexpr (To == OA_BOOL) {
    return value != 0;
  } else if constexpr (std::is_integral_v<Element<To>> && From == OA_FLOAT32) {
    return Bodies<To>::from_f32_(value);
  } else if constexpr (std::is_integral_v<Element<To>> && From == OA_FLOAT64) {
    return Bodies<To>::from_f64_(value);
  } else {
    return static_cast<Element<To>>(value);  // NOLINT(bugprone-signed-char-misuse)
  }
}

/// Calls `body` with an oa_dtype as a std::integral_constant.
template <class Body>
auto with_dtype(int dtype, Body body) {
  switch (dtype) {
#define OA_X(id, name, suffix, bytes, kind) \
  case id:                                  \
    return body(std::integral_constant<int, id>{});
    OA_DTYPES(OA_X)
#undef OA_X
    default:
      __builtin_unreachable();
  }
}

}  // namespace
}  // namespace omniarray::abi
