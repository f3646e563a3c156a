// Kinds of element type, and scalars in a given type.
#pragma once

#include <omniarray/abi/program.h>

#include <omniarray/abi/tables.hpp>
#include <omniarray/dtype.hpp>
#include <string>

namespace omniarray::detail {

constexpr const abi::TypeRow& row(DType dtype) { return abi::type_row(static_cast<int>(dtype)); }
constexpr bool is_signed(DType dtype) { return row(dtype).kind == OA_KIND_SIGNED; }
constexpr bool is_unsigned(DType dtype) { return row(dtype).kind == OA_KIND_UNSIGNED; }
constexpr bool is_integer(DType dtype) { return is_signed(dtype) || is_unsigned(dtype); }

/// Whether the type is real or complex.
constexpr bool is_inexact(DType dtype) { return row(dtype).kind >= OA_KIND_FLOAT; }

/// The complex type whose parts are float32 or float64.
constexpr DType complex_type(DType part) { return part == float32 ? complex64 : complex128; }

/// bool, int64, uint64, float64 or complex128: a type that holds the scalar exactly.
DType widest_type(const Scalar& scalar);

/// False only for an integer outside the range of an integer type.
bool fits(const Scalar& scalar, DType dtype);

/// Casts elements in host memory as a kernel would. Complex numbers become only complex or bool.
void cast_on_host(const void* source, DType from, void* target, DType to, std::size_t count);

/// A scalar that fits, cast as an array's element would be. Neither it nor the type is complex.
oa_scalar to_bits(const Scalar& scalar, DType dtype);

/// Throws TypeError for a complex scalar.
double to_double(const Scalar& scalar);
std::complex<double> to_complex(const Scalar& scalar);
std::string to_string(const Scalar& scalar);

}  // namespace omniarray::detail
