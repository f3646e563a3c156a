#include "support/complex.hpp"

#include <omniarray/omniarray.hpp>

namespace omniarray::test {

Array upload_complex(DType dtype, const Complexes& values) {
  if (dtype == complex64)
    return asarray(std::vector<std::complex<float>>(values.begin(), values.end()));
  return asarray(std::vector<std::complex<double>>(values.begin(), values.end()));
}

Complexes download_complex(const Array& z) {
  if (part_type(z.dtype()) == float32) {
    const auto values = z.to_vector<std::complex<float>>();
    return {values.begin(), values.end()};
  }
  const auto values = z.to_vector<std::complex<double>>();
  return {values.begin(), values.end()};
}

Complexes gaussian_integers(std::int64_t count, std::uint64_t seed) {
  const Model parts = Model::sample(int32, {2 * count}, seed);
  Complexes values;
  for (std::int64_t n = 0; n < count; ++n) values.emplace_back(parts[2 * n], parts[2 * n + 1]);
  return values;
}

Array lay_out_complex(DType dtype, const Complexes& values, std::int64_t rows, Layout layout) {
  const std::int64_t count = std::ssize(values);
  const std::int64_t columns = count / rows;
  const std::int64_t step = layout == Layout::stepped ? 3 : 1;
  const std::int64_t first = layout == Layout::offset ? 5 : 0;
  Complexes stored(first + step * count, Complex(77, 77));
  for (std::int64_t n = 0; n < count; ++n) {
    const std::int64_t place = layout == Layout::transposed ? n % columns * rows + n / columns
                               : layout == Layout::reversed ? count - 1 - n
                                                            : first + step * n;
    stored[place] = values[n];
  }
  const Array line = upload_complex(dtype, stored)[slice(first, none, step)];
  if (layout == Layout::transposed) return reshape(line, {columns, rows}).T();
  const Array matrix = reshape(layout == Layout::reversed ? flip(line) : line, {rows, columns});
  return layout == Layout::broadcast ? broadcast_to(matrix[0], {rows, columns}) : matrix;
}

bool is_close(Complex actual, Complex exact, DType dtype, ComplexTolerance tolerance) {
  const FloatInfo limits = finfo(dtype);
  const auto part_is_close = [&](Real got, Real wanted) {
    const Real rounded = convert(wanted, float64, part_type(dtype));
    if (std::isnan(wanted) || std::isnan(got)) return std::isnan(wanted) && std::isnan(got);
    if (got == 0 && wanted == 0)
      return !tolerance.signs || std::signbit(got) == std::signbit(wanted);
    if (got == rounded || std::isinf(wanted)) return got == rounded;
    const Real size = tolerance.is_of_modulus ? std::abs(exact) : std::abs(wanted);
    const Real allowed = tolerance.epsilons * limits.eps * (size + limits.smallest_normal);
    // Next to the largest number, an error within the bound may overflow.
    if (std::isinf(got)) return (got > 0 ? wanted : -wanted) + allowed >= limits.max;
    return std::abs(got - wanted) <= allowed;
  };
  return part_is_close(actual.real(), exact.real()) && part_is_close(actual.imag(), exact.imag());
}

testing::AssertionResult holds_complex(const Array& actual, const Complexes& expected,
                                       ComplexTolerance tolerance) {
  const Complexes values = download_complex(actual);
  if (values.size() != expected.size()) {
    return testing::AssertionFailure() << values.size() << " elements, not " << expected.size();
  }
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (is_close(values[n], expected[n], actual.dtype(), tolerance)) continue;
    return testing::AssertionFailure() << "element " << n << " of " << name(actual.dtype())
                                       << " is " << values[n] << ", not " << expected[n];
  }
  return testing::AssertionSuccess();
}

}  // namespace omniarray::test
