#include "support/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace omniarray::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

// The distance between neighbouring floats of this type around `value`.
Real spacing(Real value, DType dtype) {
  const int exponent = std::max(std::ilogb(value), dtype == float32 ? -126 : -1022);
  return std::ldexp(Real{1}, exponent - (dtype == float32 ? 23 : 52));
}

bool agrees(Real actual, Real exact, DType dtype, const Tolerance& tolerance) {
  if (kind_of(dtype) != Kind::real) return actual == exact;
  if (std::isunordered(actual, exact)) return std::isnan(actual) && std::isnan(exact);
  const Real rounded = convert(exact, float64, dtype);
  if (actual == rounded) {
    return !tolerance.signed_zeros || std::signbit(actual) == std::signbit(rounded);
  }
  return std::isfinite(exact) &&
         std::fabs(actual - exact) <= tolerance.ulps * spacing(exact, dtype) + tolerance.absolute;
}

}  // namespace

std::string describe(DType dtype, const Shape& shape) {
  return fmt::format("{} ({})", name(dtype), fmt::join(shape, ", "));
}

AssertionResult matches(const Array& actual, const Model& expected, Tolerance tolerance) {
  const std::string wanted = describe(expected.dtype(), expected.shape());
  if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape()) {
    return AssertionFailure() << "got " << describe(actual.dtype(), actual.shape()) << ", expected "
                              << wanted;
  }
  constexpr int most_shown = 5;
  const Model got = Model::download(actual);
  std::int64_t wrong = 0;
  std::string shown;
  for (std::int64_t i = 0; i < got.size(); ++i) {
    if (!agrees(got[i], expected[i], got.dtype(), tolerance) && wrong++ < most_shown) {
      shown += fmt::format("\n  element {}: got {:.20g}, expected {:.20g}", i, got[i], expected[i]);
    }
  }
  if (wrong == 0) return AssertionSuccess();
  return AssertionFailure() << wrong << " wrong in " << wanted << shown;
}

AssertionResult holds(const Array& actual, const std::vector<Real>& expected) {
  if (actual.size() != std::ssize(expected)) {
    return AssertionFailure() << "got " << actual.size() << " elements, expected "
                              << expected.size();
  }
  return matches(actual, Model(actual.dtype(), actual.shape(), expected));
}

std::vector<std::byte> bytes_of(const Array& array) {
  std::vector<std::byte> bytes(array.size() * item_size(array.dtype()));
  array.read(bytes);
  return bytes;
}

AssertionResult same_bits(const Array& a, const Array& b) {
  if (AssertionResult values = matches(a, Model::download(b)); !values) return values;
  if (bytes_of(a) == bytes_of(b)) return AssertionSuccess();
  return AssertionFailure() << "the bits of a zero or a NaN differ";
}

AssertionResult mentions(const std::string& text, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos) {
      return AssertionFailure() << "\"" << part << "\" is not in: " << text;
    }
  }
  return AssertionSuccess();
}

void Batch::expect(std::string label, Array actual, Model expected, Tolerance tolerance) {
  arrays_.push_back(std::move(actual));
  entries_.push_back({std::move(label), std::move(expected), tolerance});
}

void Batch::check() {
  eval(arrays_);
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const Entry& entry = entries_[i];
    EXPECT_TRUE(matches(arrays_[i], entry.expected, entry.tolerance)) << entry.label;
  }
  arrays_.clear();
  entries_.clear();
}

}  // namespace omniarray::test
