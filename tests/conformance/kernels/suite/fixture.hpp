// What the tests of the suite's kernels share.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "sources.hpp"
#include "support/backends.hpp"

namespace omniarray::test {

class KernelSuite : public BackendTest {
 protected:
  /// Runs `body`, and runs it again with bounds checks if the test is exhaustive or `is_sample`.
  void run(void (*body)(), bool is_sample);
};

/// Whole numbers from `low` up to `high`, the same on every machine.
std::vector<std::int64_t> draw_numbers(std::size_t count, std::int64_t low, std::int64_t high,
                                       unsigned seed);

template <class T>
std::vector<T> draw(std::size_t count, std::int64_t low, std::int64_t high, unsigned seed = 1) {
  const std::vector<std::int64_t> numbers = draw_numbers(count, low, high, seed);
  return {numbers.begin(), numbers.end()};
}

std::vector<float> draw_reals(std::size_t count, double low, double high, unsigned seed = 1);

/// The spacing of float32 values just above 1.
inline constexpr double epsilon = 0x1p-23;

/// Whether each element is within `tolerance` of the expected one.
testing::AssertionResult near(const Array& actual, const std::vector<double>& expected,
                              double tolerance);

inline std::int64_t round_up(std::int64_t n, std::int64_t step) {
  return (n + step - 1) / step * step;
}

}  // namespace omniarray::test

#define OA_SUITE_CASE_(Name, is_sample)                       \
  void check_##Name();                                        \
  TEST_P(KernelSuite, Name) { run(check_##Name, is_sample); } \
  void check_##Name()

/// A test whose body follows. A sample is also run with bounds checks on every backend.
#define OA_SUITE_CASE(Name) OA_SUITE_CASE_(Name, false)
#define OA_SUITE_SAMPLE(Name) OA_SUITE_CASE_(Name, true)
