// Kinds of element type, and scalars in a given type.
#pragma once

#include <omniarray/abi/program.h>

#include <omniarray/abi/tables.hpp>
#include <omniarray/dtype.hpp>
#include <string>

namespace omniarray::detail {

constexpr const abi::TypeRow& row(DType dtype) { return abi::types[static_cast<int>(dtype)]; }
constexpr bool is_signed(DType dtype) { return row(dtype).kind == OA_KIND_SIGNED; }
constexpr bool is_unsigned(DType dtype) { return row(dtype).kind == OA_KIND_UNSIGNED; }
constexpr bool is_integer(DType dtype) { return is_signed(dtype) || is_unsigned(dtype); }

/// bool, int64, uint64 or float64: a type that holds the scalar exactly.
DType widest_type(const Scalar& scalar);

/// False only for an integer outside the range of an integer type.
bool fits(const Scalar& scalar, DType dtype);

/// Casts elements in host memory as a kernel would.
void cast_on_host(const void* source, DType from, void* target, DType to, std::size_t count);

/// A scalar that fits, cast as an array's element would be.
oa_scalar to_bits(const Scalar& scalar, DType dtype);

double to_double(const Scalar& scalar);
std::string to_string(const Scalar& scalar);

}  // namespace omniarray::detail
