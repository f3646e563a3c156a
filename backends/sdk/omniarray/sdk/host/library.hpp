// The maths functions that users' code gets from the primitives, and not from the C library.
#pragma once

#include <array>

// clang-format off
/// X(name, arity)
#define OA_LIBRARY_FUNCTIONS(X)                                                 \
  X(sin, 1) X(cos, 1) X(tan, 1) X(asin, 1) X(acos, 1) X(atan, 1) X(atan2, 2)    \
  X(sinh, 1) X(cosh, 1) X(tanh, 1) X(asinh, 1) X(acosh, 1) X(atanh, 1)          \
  X(exp, 1) X(exp2, 1) X(exp10, 1) X(expm1, 1) X(log, 1) X(log2, 1) X(log10, 1) \
  X(log1p, 1) X(pow, 2) X(cbrt, 1) X(erf, 1)
// clang-format on

namespace omniarray::sdk::host {

/// One function in one type: for a scalar, and for vectors of 16, 32 and 64 bytes. Those wider than
/// the instruction set's are null.
using LibraryForms = std::array<void (*)(), 4>;

/// For each function above, float32 and then float64.
using Library = const LibraryForms*;

}  // namespace omniarray::sdk::host
