// Assertions on arrays and on errors.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <omniarray/errors.hpp>
#include <string>

#include "support/model.hpp"

namespace omniarray::test {

/// By default values must be equal, or both NaN. Integers always must.
struct Tolerance {
  double ulps = 0;            ///< from the unrounded value, in the array's type
  double absolute = 0;        ///< allowed on top of that
  bool signed_zeros = false;  ///< whether 0 differs from -0
};

/// For long float sums of one sign. A plain float32 loop over a million values is off by thousands.
inline constexpr Tolerance accurate_sum = {.ulps = 64};

/// Such as "float32 (3, 4)".
std::string describe(DType dtype, const Shape& shape);

/// Whether the array has the model's type, shape and values.
testing::AssertionResult matches(const Array& actual, const Model& expected, Tolerance = {});

/// Whether the array's elements, in row-major order, are these.
testing::AssertionResult holds(const Array& actual, const std::vector<Real>& expected);

std::vector<std::byte> bytes_of(const Array& array);
testing::AssertionResult same_bits(const Array& a, const Array& b);

/// Whether `text` contains each of `parts`.
testing::AssertionResult mentions(const std::string& text, const std::vector<std::string>& parts);

/// Collects checks, so that one `eval` can put several results into each kernel.
class Batch {
 public:
  void expect(std::string label, Array actual, Model expected, Tolerance tolerance = {});
  /// Evaluates the arrays together, and reports each mismatch as a failure of the test.
  void check();

 private:
  struct Entry {
    std::string label;
    Model expected;
    Tolerance tolerance;
  };
  std::vector<Array> arrays_;
  std::vector<Entry> entries_;
};

/// Whether `action` throws a Type, with a message that contains each of `parts`.
template <class Type>
testing::AssertionResult throws(const std::function<void()>& action,
                                const std::vector<std::string>& parts) {
  try {
    action();
  } catch (const Type& error) {
    return mentions(error.what(), parts);
  } catch (const std::exception& error) {
    return testing::AssertionFailure() << "threw another type: " << error.what();
  }
  return testing::AssertionFailure() << "threw nothing";
}

}  // namespace omniarray::test

/// OA_EXPECT_ERROR(a + b, oa::ShapeError, "add", "(3, 4)"). Parenthesise an expression that has a
/// comma between braces.
#define OA_EXPECT_ERROR(expression, Type, ...) \
  EXPECT_TRUE(::omniarray::test::throws<Type>([&] { (void)(expression); }, {__VA_ARGS__}))
