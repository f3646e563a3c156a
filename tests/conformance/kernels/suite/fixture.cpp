#include "fixture.hpp"

#include <random>

#include "conformance/kernels/checking.hpp"

namespace omniarray::test {

OA_INSTANTIATE_FOR_BACKENDS(KernelSuite);

void KernelSuite::run(void (*body)(), bool is_sample) {
  const Checking unchecked(false);
  body();
  if (!is_sample && !exhaustive()) return;
  SCOPED_TRACE("with bounds checks");
  const Checking checked;
  body();
}

std::vector<std::int64_t> draw_numbers(std::size_t count, std::int64_t low, std::int64_t high,
                                       unsigned seed) {
  std::mt19937_64 engine(seed);
  std::vector<std::int64_t> numbers(count);
  for (std::int64_t& number : numbers)
    number = low + static_cast<std::int64_t>(engine() % (high - low));
  return numbers;
}

std::vector<float> draw_reals(std::size_t count, double low, double high, unsigned seed) {
  constexpr int steps = 1 << 24;
  std::vector<float> reals = draw<float>(count, 0, steps, seed);
  for (float& real : reals) real = static_cast<float>(low + (high - low) * real / steps);
  return reals;
}

testing::AssertionResult near(const Array& actual, const std::vector<double>& expected,
                              double tolerance) {
  const std::vector<double> values = actual.to_vector<double>();
  if (values.size() != expected.size()) {
    return testing::AssertionFailure() << values.size() << " elements, not " << expected.size();
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!(std::abs(values[i] - expected[i]) <= tolerance)) {
      return testing::AssertionFailure() << "element " << i << " is " << values[i]
                                         << ", not within " << tolerance << " of " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace omniarray::test
