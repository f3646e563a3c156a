// Complex arrays, checked against std::complex<long double>.
#pragma once

#include <complex>

#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {

using Complex = std::complex<Real>;
using Complexes = std::vector<Complex>;

inline const std::vector<DType> complex_dtypes = {complex64, complex128};

/// The values, rounded to `dtype`, in a new array with one axis.
Array upload_complex(DType dtype, const Complexes& values);
/// In row-major order. The array may be real.
Complexes download_complex(const Array& z);

/// Seeded numbers whose parts are whole, from -9 to 9.
Complexes gaussian_integers(std::int64_t count, std::uint64_t seed);

/// A matrix that holds `values`, placed in memory as `lay_out` would.
Array lay_out_complex(DType dtype, const Complexes& values, std::int64_t rows, Layout layout);

struct ComplexTolerance {
  /// In units of the type's epsilon, times the size of the part. 0 asks for equality.
  double epsilons = 0;
  bool is_of_modulus = false;  ///< times the size of the whole number instead
  bool signs = false;          ///< whether 0 differs from -0
};

/// Whether a result of this type is the exact one, rounded. NaN matches NaN.
bool is_close(Complex actual, Complex exact, DType dtype, ComplexTolerance tolerance);

/// Whether the array's elements, in row-major order, are these.
testing::AssertionResult holds_complex(const Array& actual, const Complexes& expected,
                                       ComplexTolerance tolerance = {});

}  // namespace omniarray::test
