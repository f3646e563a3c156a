#include <cmath>

#include "checking.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(ReductionKernels);

Reduction dot(const std::string& type, const Axes& axes = {}) {
  return {.parameters = "const " + type + "* x, const " + type + "* y",
          .type = type,
          .neutral = "0",
          .map = "x[i] * y[i]",
          .reduce = "a + b",
          .axes = axes};
}

TEST_P(ReductionKernels, CombineEveryElementOnce) {
  const ReductionKernel kernel(dot("int"));
  for (const std::int64_t size : cases<std::int64_t>({0, 1, 65, 1000003}, threshold_sizes)) {
    const Twin x(Model::sample(int32, {size}, 1));
    const Twin y(Model::sample(int32, {size}, 2));
    Real expected = 0;
    for (std::int64_t i = 0; i < size; ++i) expected += x.model[i] * y.model[i];
    EXPECT_TRUE(matches(kernel(x.array, y.array), Model(int32, {}, {expected}))) << size;
  }
}

TEST_P(ReductionKernels, RunAlongAnyAxesOfAnyView) {
  const std::vector<std::vector<int>> choices{{0}, {1}, {2}, {0, 2}, {0, 1, 2}};
  for (const std::vector<int>& axes : choices) {
    const ReductionKernel kernel(dot("int", axes));
    for (const Shape& shape : {Shape{5, 3, 701}, Shape{20011, 2, 3}}) {
      for (const Layout layout : all_layouts) {
        if (!sampled(13)) continue;
        const Twin x = lay_out(Model::sample(int32, shape, 1), layout);
        const Twin y(Model::sample(int32, {shape[2]}, 2));
        Shape kept = shape;
        for (const int axis : axes) kept[axis] = 1;
        std::vector<Real> expected(element_count(kept));
        for (std::int64_t i = 0; i < x.model.size(); ++i) {
          const std::int64_t plane = i / shape[2] / shape[1] % kept[0];
          const std::int64_t row = i / shape[2] % kept[1];
          expected[(plane * kept[1] + row) * kept[2] + i % kept[2]] +=
              x.model[i] * y.model[i % shape[2]];
        }
        std::erase(kept, 1);
        EXPECT_TRUE(matches(kernel(x.array, y.array), Model(int32, kept, expected)))
            << layout_name(layout) << ", " << axes.size() << " axes from " << axes[0];
      }
    }
  }
}

TEST_P(ReductionKernels, GiveTheNeutralForEmptyAxes) {
  const ReductionKernel largest({.parameters = "const float* x",
                                 .type = "float",
                                 .neutral = "-INFINITY",
                                 .map = "x[i]",
                                 .reduce = "fmax(a, b)",
                                 .axes = 1});
  EXPECT_TRUE(holds(largest(zeros({2, 0}, float32)), {-INFINITY, -INFINITY}));
  EXPECT_EQ(largest(zeros({0, 2}, float32)).shape(), Shape{0});
  OA_EXPECT_ERROR(largest(zeros({2}, float32)), AxisError, "ReductionKernel", "axis 1");
}

TEST_P(ReductionKernels, KeepAStructAndFinishIt) {
  const ReductionKernel closest(
      {.parameters = "const float* x, float target",
       .type = "Best",
       .neutral = "{INFINITY, -1}",
       .map = "{fabs(x[i] - target), i}",
       .reduce = "a.gap < b.gap || (a.gap == b.gap && a.at < b.at) ? a : b",
       .finish = "a.at",
       .dtype = int64},
      {.preamble = "typedef struct { float gap; long at; } Best;"});
  std::vector<float> x(300007, 5);
  x[123456] = x[234567] = 2;
  EXPECT_EQ(closest(in(x), 1).item<std::int64_t>(), 123456);
  EXPECT_EQ(closest.launch({asarray(x), 6}).event.value<std::int64_t>(), 0);
}

TEST_P(ReductionKernels, SumLongFloatsAccuratelyAndRepeatably) {
  const ReductionKernel kernel(dot("float"));
  const Twin x(Model::noise(float32, {2000003}, 1, 0, 1));
  Real expected = 0;
  for (const Real value : x.model.values()) expected += static_cast<float>(value * value);
  const Array result = kernel(x.array, x.array);
  EXPECT_TRUE(matches(result, Model(float32, {}, {expected}), accurate_sum));
  EXPECT_TRUE(same_bits(result, kernel(x.array, x.array)));
}

TEST_P(ReductionKernels, ReadTablesWithChecks) {
  const ReductionKernel subset({.parameters = "const int* at, const int* table",
                                .type = "int2",
                                .neutral = "(int2)(INT_MAX, INT_MIN)",
                                .map = "(int2)(table[at[i]])",
                                .reduce = "(int2)(min(a.x, b.x), max(a.y, b.y))",
                                .finish = "a.y - a.x",
                                .dtype = int32},
                               {.name = "spread"});
  const Array table = asarray({7, 100, 3, 10});
  const Checking checking;
  EXPECT_EQ(subset(asarray({0, 2, 3}), table).item<int>(), 7);
  OA_EXPECT_ERROR(subset(asarray({0, 4}), table), IndexError, "spread", "'table'", "index 4");
}

TEST_P(ReductionKernels, RefuseDefinitionsThatCannotWork) {
  const auto changed = [](std::string Reduction::*field, const std::string& text) {
    Reduction definition = dot("float");
    definition.parameters = "float* x, float* y";
    definition.*field = text;
    return ReductionKernel(definition);
  };
  OA_EXPECT_ERROR(changed(&Reduction::neutral, ""), ValueError, "`neutral` is empty");
  OA_EXPECT_ERROR(changed(&Reduction::map, "y[i] = x[i]"), CompileError, "'y'", "only read");
  OA_EXPECT_ERROR(changed(&Reduction::type, "float2"), ValueError, "`finish`");
  OA_EXPECT_ERROR(changed(&Reduction::type, "flot"), CompileError, "flot");
  const Array x = ones({2}, float32);
  OA_EXPECT_ERROR(changed(&Reduction::reduce, "a + c")(x, x), CompileError, "reduce:1:5");
}

}  // namespace
}  // namespace omniarray::test
