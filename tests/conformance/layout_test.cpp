// Creation, and elementwise work over every size, rank, layout and kind of broadcast.
#include <fmt/format.h>

#include <numeric>

#include "support/backends.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

// Results of two widths, so that one kernel's loads and stores differ in alignment.
void check_mixture(const Twin& a, const Twin& b) {
  const Model product = function("multiply")(a.model, b.model);
  Batch batch;
  batch.expect("a * b - a", a.array * b.array - a.array, function("subtract")(product, a.model));
  batch.expect("a < b", a.array < b.array, function("less")(a.model, b.model));
  batch.check();
}

OA_BACKEND_SUITE(Layouts);

TEST_P(Layouts, EveryTypeSurvivesARoundTrip) {
  for (const DType dtype : all_dtypes) {
    const Model values(dtype, edge_values(dtype));
    const Array x = values.upload();
    EXPECT_EQ(x.device(), device());
    EXPECT_TRUE(matches(x, values, {.signed_zeros = true}));
    EXPECT_TRUE(matches(x[slice(1, none)], values.at({slice(1, none)})));
  }
}

TEST_P(Layouts, SizesAroundThresholds) {
  for (const DType dtype : cases<DType>({float32}, {int8, float64})) {
    for (const std::int64_t size : threshold_sizes) {
      const Twin a(Model::sample(dtype, {size + 1}, 1));
      const Twin b(Model::sample(dtype, {size}, 2));
      check_mixture(a.at({slice(none, -1)}), b);
      check_mixture(a.at({slice(1, none)}), b);
    }
  }
}

// Past the sizes at which hosts stream their stores and GPUs split a transfer. The model would take
// too long here.
TEST_P(Layouts, ArraysLargerThanTheCaches) {
  constexpr int size = 9'000'001;
  std::vector<int> counted(size);
  std::iota(counted.begin(), counted.end(), 0);
  const Array x = asarray(counted);
  const Array y = zeros({size}, int32);
  y[slice(1, none)] = x[slice(none, -1)] + 1;
  EXPECT_TRUE(y.to_vector<int>() == counted);
  const Array steps = minimum(x, 1);
  steps.wait();
  EXPECT_TRUE(cumulative_sum(steps, 0, {.dtype = int32}).to_vector<int>() == counted);
}

TEST_P(Layouts, EveryPairOfLayouts) {
  for (const Shape& shape :
       std::vector<Shape>{{33, 65}, {1025}, {3, 5, 2, 17}, {300, 257}, {1, 1}}) {
    for (const Layout left : all_layouts) {
      for (const Layout right : all_layouts) {
        if (!sampled(17)) continue;
        SCOPED_TRACE(fmt::format("{} and {}", layout_name(left), layout_name(right)));
        check_mixture(lay_out(Model::sample(float32, shape, 1), left),
                      lay_out(Model::sample(int16, shape, 2), right));
      }
    }
  }
}

TEST_P(Layouts, ReadingAndCopyingAView) {
  for (const Layout layout : all_layouts) {
    for (const DType dtype : all_dtypes) {
      if (!sampled(13)) continue;
      const Twin x = lay_out(Model::sample(dtype, {19, 35}, 1), layout);
      EXPECT_TRUE(matches(x.array, x.model)) << layout_name(layout);
      EXPECT_TRUE(matches(x.array.copy(), x.model)) << layout_name(layout);
    }
  }
}

TEST_P(Layouts, AWriteTouchesOnlyItsView) {
  const std::vector<std::vector<Index>> windows = {{slice(1, -1)},
                                                   {slice(), slice(1, -2)},
                                                   {slice(), 1},
                                                   {slice(none, none, -1), slice(none, none, -1)},
                                                   {slice(1, none, 2), slice(-2, none, -3)},
                                                   {-1, slice(3, none)},
                                                   {2, 1},
                                                   {slice(2, 2)}};
  for (const DType dtype : {int8, float32, int64}) {
    for (const Shape& shape : std::vector<Shape>{{7, 37}, {270, 259}, {20001, 4}}) {
      for (const std::vector<Index>& window : windows) {
        if (!sampled(11)) continue;
        const Twin x(Model::sample(dtype, shape, 1));
        const Twin target = x.at(window);
        const Twin source(Model::sample(int16, target.model.shape(), 2, 20, 90));
        target.array.assign(source.array);
        target.model.assign(source.model);
        EXPECT_TRUE(matches(x.array, x.model)) << describe(dtype, target.model.shape());
      }
    }
  }
}

TEST_P(Layouts, Broadcasting) {
  const std::vector<std::pair<Shape, Shape>> pairs = {
      {{}, {}},         {{5, 1}, {1, 7}},     {{}, {9}},           {{70001, 3}, {3}},
      {{1}, {4, 3}},    {{3, 70001}, {3, 1}}, {{4, 1, 3}, {5, 1}}, {{2, 1, 4, 1}, {3, 1, 5}},
      {{0, 3}, {1, 3}}, {{1, 1, 1}, {1}},     {{1}, {0}},          {{300, 1}, {300}}};
  for (const auto& [left, right] : pairs) {
    if (!sampled(2)) continue;
    check_mixture(Twin(Model::sample(int32, left, 1)), Twin(Model::sample(int32, right, 2)));
  }
}

TEST_P(Layouts, RanksUpTo32) {
  for (int rank = 0; rank <= OA_MAX_RANK; ++rank) {
    if (!sampled(16)) continue;
    // Every third axis has two elements, and the transposed operand keeps them from merging.
    Shape shape(rank, 1);
    for (int axis = 0; axis < rank; axis += 3) shape[axis] = 2;
    const Twin a(Model::sample(int32, shape, 1));
    const Twin b = lay_out(Model::sample(int32, shape, 2), Layout::transposed);
    check_mixture(a, b);
    std::vector<int> axes;
    for (int axis = 0; axis < rank; axis += 2) axes.push_back(axis);
    EXPECT_TRUE(matches(sum(b.array, axes), reduction("sum")(b.model, axes)));
  }
}

TEST_P(Layouts, ManyAxesThatCannotMerge) {
  const Shape shape(17, 2);
  check_mixture(Twin(Model::sample(int32, shape, 1)),
                lay_out(Model::sample(int32, shape, 2), Layout::transposed));
}

TEST_P(Layouts, EmptyArrays) {
  for (const Shape& shape : std::vector<Shape>{{0}, {0, 3}, {3, 0}, {2, 0, 4}}) {
    for (const Layout layout : all_layouts) {
      const Twin x = lay_out(Model::sample(float32, shape, 1), layout);
      check_mixture(x, x);
      EXPECT_TRUE(matches(x.array.copy(), x.model));
      EXPECT_TRUE(matches(cumulative_sum(x.array, 0), x.model));
    }
  }
}

OA_BACKEND_SUITE(Creation);

TEST_P(Creation, Constants) {
  Batch batch;
  for (const DType dtype : cases<DType>({bool_, float32}, {int8, uint16, int32, uint64, float64})) {
    batch.expect("zeros", zeros({3, 50}, dtype), Model::filled(dtype, {3, 50}, 0));
    batch.expect("ones", ones({3, 50}, dtype), Model::filled(dtype, {3, 50}, 1));
  }
  const Array like = ones({50, 3}, int16).T();
  batch.expect("zeros_like", zeros_like(like), Model::filled(int16, {3, 50}, 0));
  batch.expect("ones_like", ones_like(like), Model::filled(int16, {3, 50}, 1));
  batch.expect("full_like", full_like(like, -7), Model::filled(int16, {3, 50}, -7));
  batch.expect("full", full({3, 50}, 2.5), Model::filled(float64, {3, 50}, 2.5));
  batch.check();
}

TEST_P(Creation, DefaultTypes) {
  EXPECT_EQ(zeros({1}).dtype(), device().default_real());
  EXPECT_EQ(full({1}, 1).dtype(), int64);
  EXPECT_EQ(full({1}, true).dtype(), bool_);
  EXPECT_EQ(arange(3).dtype(), int64);
  EXPECT_EQ(arange(3.0).dtype(), device().default_real());
  EXPECT_EQ(asarray({1, 2}).dtype(), int32);
}

TEST_P(Creation, Ranges) {
  EXPECT_TRUE(holds(arange(4), {0, 1, 2, 3}));
  EXPECT_TRUE(holds(arange(2, 11, 3), {2, 5, 8}));
  EXPECT_TRUE(holds(arange(5, -2, -3), {5, 2, -1}));
  EXPECT_TRUE(holds(arange(0, 1, 0.25), {0, 0.25, 0.5, 0.75}));
  EXPECT_TRUE(holds(arange(3, 3), {}));
  EXPECT_TRUE(holds(arange(3, 0), {}));
  EXPECT_TRUE(holds(arange(INT64_MAX - 2, INT64_MAX), {INT64_MAX - 2, INT64_MAX - 1}));

  std::vector<Real> counted(300 * 257);
  std::iota(counted.begin(), counted.end(), 0);
  const Twin grid = Twin(Model(int32, counted), arange(300 * 257, int32)).reshape({300, 257});
  const Twin view = grid.at({slice(none, none, -2), slice(1, none)}).permute_dims({1, 0});
  EXPECT_TRUE(matches(view.array + 0, view.model));
}

TEST_P(Creation, HostDataIsCopied) {
  std::vector<float> host(100000, 1);
  const Array x = asarray(host);
  const Array y = x + 1;
  host.assign(host.size(), 5);
  EXPECT_TRUE(matches(y, Model::filled(float32, {100000}, 2)));
  EXPECT_TRUE(matches(x, Model::filled(float32, {100000}, 1)));
}

TEST_P(Creation, ReadsCastToTheTypeAskedFor) {
  const Array x = asarray({0.0, 2.75, -300.0});
  EXPECT_EQ(x.to_vector<std::int8_t>(), (std::vector<std::int8_t>{0, 2, -128}));
  EXPECT_EQ(x.to_vector<bool>(), (std::vector<bool>{false, true, true}));
  EXPECT_EQ(x[1].item<double>(), 2.75);
  EXPECT_EQ(x[slice(2, 3)].item<int>(), -300);
}

TEST_P(Creation, ConcatAndStack) {
  const Twin a = lay_out(Model::sample(int8, {4, 5}, 1), Layout::transposed);
  const Twin b(Model::sample(float32, {4, 5}, 2));
  for (const int axis : {0, 1}) {
    EXPECT_TRUE(
        matches(concat({a.array, b.array}, axis - 2), expected_concat(a.model, b.model, axis)));
  }
  EXPECT_TRUE(holds(stack({asarray({1, 2}), asarray({3, 4})}, 1), {1, 3, 2, 4}));
  EXPECT_TRUE(holds(concat({zeros({0}, int32), asarray({3, 4})}), {3, 4}));

  const Array only = concat({b.array});
  only[0] = 50;
  EXPECT_TRUE(matches(b.array, b.model));
}

}  // namespace
}  // namespace omniarray::test
