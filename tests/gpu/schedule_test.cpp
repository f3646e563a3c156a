// Runs every schedule against the oracle. CMakeLists.txt repeats this under several tunings, so
// that a CPU's OpenCL driver also runs the kernels that a GPU would get.
#include <cmath>

#include "cases.hpp"
#include "support/backends.hpp"
#include "support/functions.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(Schedules);

void check(const std::vector<ScheduleCase>& cases) {
  for (const ScheduleCase& one : cases) {
    SCOPED_TRACE(one.name);
    const Expectations expectations = one.record();
    evaluate(expectations);
    for (const auto& [array, model, tolerance] : expectations) {
      EXPECT_TRUE(matches(array, model, tolerance));
    }
  }
}

TEST_P(Schedules, GiveTheOraclesValues) { check(schedule_cases()); }

TEST_P(Schedules, GivePatternKernelsTheOraclesValues) { check(pattern_cases()); }

// Not among the cases, since a device that runs nothing would count no elements to keep.
TEST_P(Schedules, AScanCompacts) {
  const Model model = Model::sample(float32, {200003}, 1);
  std::vector<Real> expected = model.values();
  std::erase_if(expected, [](Real value) { return value <= 0; });
  const Array x = model.upload();
  EXPECT_TRUE(holds(x[x > 0], expected));
}

// Aligned data gets wider loads, which must not change the order of a sum.
TEST_P(Schedules, BitsDoNotDependOnAlignment) {
  constexpr std::int64_t size = 120000;
  const Array aligned = Model::noise(float32, {size}, 1).upload();
  const Array shifted = zeros({size + 1}, float32)[slice(1, none)];
  shifted.assign(aligned);
  shifted.wait();
  const auto rows = [](const Array& x) { return reshape(x, {-1, 40}); };
  EXPECT_TRUE(same_bits(sum(aligned), sum(shifted)));
  EXPECT_TRUE(same_bits(sum(rows(aligned), 0), sum(rows(shifted), 0)));
  EXPECT_TRUE(same_bits(cumulative_sum(aligned), cumulative_sum(shifted)));
}

// A CPU device uses it in place, so it lacks the alignment of a buffer.
TEST_P(Schedules, PatternKernelsTakeHostMemoryAtAnyAddress) {
  constexpr std::size_t size = 200000;
  const ElementwiseKernel twice("const int* x, int* y", "y[i] = 2 * x[i];");
  const std::vector<int> x(size + 2, 21);
  for (const int skip : {1, 2}) {
    std::vector<int> y(size + 2);
    twice(in(x.data() + skip, size), out(y.data() + skip, size));
    EXPECT_EQ(std::ranges::count(y, 42), size);
  }
}

// A positive number divides through its reciprocal.
TEST_P(Schedules, DivisionByAScalarIsExact) {
  for (const DType dtype : {int8, int32, uint32, int64, uint64}) {
    const Real low = lowest(dtype);
    const Real high = highest(dtype);
    std::vector<Real> edges{0,        1,   2, 3, 7, 100, std::floor(high / 2), std::ceil(high / 2),
                            high - 1, high};
    if (low < 0) edges.insert(edges.end(), {-1, -2, -7, low + 1, low});
    const Model x(dtype, edges);
    const Array array = x.upload();
    for (const Real divisor : edges) {
      const Scalar number = divisor < 0 ? Scalar(static_cast<std::int64_t>(divisor))
                                        : Scalar(static_cast<std::uint64_t>(divisor));
      const Model b = Model::filled(dtype, {}, divisor);
      Batch batch;
      batch.expect("quotient", floor_divide(array, number), function("floor_divide")(x, b));
      batch.expect("remainder", remainder(array, number), function("remainder")(x, b));
      batch.check();
    }
  }
}

}  // namespace
}  // namespace omniarray::test
