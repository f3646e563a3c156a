// What fuses into one launch, and that fusing changes no value.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "support/backends.hpp"
#include "support/capabilities.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"
#include "support/workloads.hpp"

namespace omniarray::test {
namespace {

// Whole coordinates make every distance exact, and give many ties.
struct Clustering {
  Clustering(DType dtype, std::int64_t n, std::int64_t k, std::int64_t d)
      : points(Model::sample(dtype, {n, d}, 1)), centres(Model::sample(dtype, {k, d}, 2)) {}

  [[nodiscard]] Model distances() const {
    const std::int64_t n = points.model.shape()[0];
    const std::int64_t k = centres.model.shape()[0];
    const std::int64_t d = centres.model.shape()[1];
    const std::vector<Real> x = points.model.values();
    const std::vector<Real> c = centres.model.values();
    std::vector<Real> table(n * k);
    for (std::int64_t cell = 0; cell < n * k; ++cell) {
      const Real* point = x.data() + cell / k * d;
      const Real* centre = c.data() + cell % k * d;
      for (std::int64_t j = 0; j < d; ++j)
        table[cell] += (point[j] - centre[j]) * (point[j] - centre[j]);
    }
    return {points.model.dtype(), {n, k}, std::move(table)};
  }
  [[nodiscard]] Model labels() const { return reduction("argmin")(distances(), 1); }

  Twin points;
  Twin centres;
};

ProfileReport profile_of(const std::vector<Array>& arrays) {
  const Profile profile;
  eval(arrays);
  synchronize();
  return profile.report();
}

Array stored(const Array& x) {
  x.wait();
  return x;
}

OA_BACKEND_SUITE(Fusion);

TEST_P(Fusion, NearestCentreIsOneLaunch) {
  if (!device().offers("nesting")) return skip_for_lack_of("nesting");
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    for (const Shape& nkd :
         cases<Shape>({{1000, 7, 3}, {257, 1, 5}, {1025, 33, 1}, {300, 17, 100}, {1, 300, 2}},
                      {{1, 1, 1},
                       {65537, 5, 2},
                       {63, 1025, 16},
                       {4097, 64, 32},
                       {33, 9, 17},
                       {5, 3, 1000}})) {
      SCOPED_TRACE(fmt::format("n, k, d = {}", fmt::join(nkd, ", ")));
      const Clustering data(dtype, nkd[0], nkd[1], nkd[2]);
      const Array labels = nearest_centre(data.points.array, data.centres.array);
      const ProfileReport report = profile_of({labels});
      EXPECT_EQ(report.launches, 1) << report.table();
      EXPECT_TRUE(matches(labels, data.labels()));
    }
  }
}

TEST_P(Fusion, NearestCentreStoresNoTable) {
  if (!device().offers("nesting")) return skip_for_lack_of("nesting");
  constexpr std::int64_t n = 20011;
  constexpr std::int64_t k = 128;
  const Clustering data(float32, n, k, 3);
  const Array labels = nearest_centre(data.points.array, data.centres.array);
  const ProfileReport report = profile_of({labels});
  ASSERT_EQ(report.launches, 1) << report.table();
  EXPECT_EQ(report.kernels.at(0).bytes, n * sizeof(std::int64_t));
  EXPECT_LT(report.peak_bytes, n * k) << "not even a byte for each pair";
  EXPECT_TRUE(matches(labels, data.labels()));
}

TEST_P(Fusion, NearestCentreDoesNotCancel) {
  const Array point = asarray<float>({4208848, 2334863.5, 4171170.2}, {1, 3});
  const Array centres =
      asarray<float>({4208292, 2335623.5, 4171305, 4208843.5, 2334869.5, 4171171.5}, {2, 3});
  EXPECT_TRUE(holds(nearest_centre(point, centres), {1}));
}

TEST_P(Fusion, NearestCentreOfEveryLayoutWithANaN) {
  for (const Layout layout : all_layouts) {
    if (!sampled(3)) continue;
    Clustering data(float32, 300, 40, 3);
    data.points.model.at({7, 1}).assign(Model::scalar(not_a_number, float32));
    data.centres.model.at({21, 0}).assign(Model::scalar(infinity, float32));
    data.points.model.at({9, 0}).assign(Model::scalar(infinity, float32));
    data.points = lay_out(data.points.model, layout);
    data.centres = lay_out(data.centres.model, layout);
    EXPECT_TRUE(matches(nearest_centre(data.points.array, data.centres.array), data.labels()))
        << layout_name(layout);
  }
}

TEST_P(Fusion, AKMeansStepIsOneLaunch) {
  if (!device().offers("nesting")) return skip_for_lack_of("nesting");
  for (const Shape& nkd : cases<Shape>({{70001, 7, 3}, {1025, 300, 20}},
                                       {{150, 3, 4}, {500, 1, 2}, {500, 4, 1}, {2000, 10, 100}})) {
    SCOPED_TRACE(fmt::format("n, k, d = {}", fmt::join(nkd, ", ")));
    const Clustering data(float32, nkd[0], nkd[1], nkd[2]);
    const Model no_sums = Model::filled(float32, {nkd[1], nkd[2]}, 0);
    const Model no_counts = Model::filled(int64, {nkd[1]}, 0);
    const Array labels = nearest_centre(data.points.array, data.centres.array);
    const Array sums = scatter_add(zeros(no_sums.shape(), float32), labels, data.points.array);
    const Array counts = scatter_add(zeros(no_counts.shape(), int64), labels, 1);
    const ProfileReport report = profile_of({sums, counts});
    EXPECT_EQ(report.launches, 1) << report.table();
    const Model keys = data.labels();
    EXPECT_TRUE(matches(sums, expected_scatter_add(no_sums, keys, data.points.model)));
    EXPECT_TRUE(matches(counts, expected_scatter_add(no_counts, keys, Model::scalar(1, int64))));
  }
}

TEST_P(Fusion, EveryReductionNestsInEveryOther) {
  for (const Shape& shape : std::vector<Shape>{{9, 35, 5}, {70, 33, 40}}) {
    const Twin x(Model::sample(float32, shape, 1));
    for (const char* outer_name : {"sum", "min", "argmax", "any"}) {
      for (const char* inner_name : {"sum", "max", "argmin", "all"}) {
        for (const int axis : {0, 1, 2}) {
          if (!sampled(19)) continue;
          const Reduction& outer = reduction(outer_name);
          const Reduction& inner = reduction(inner_name);
          EXPECT_TRUE(
              matches(outer(inner(x.array, axis), axis % 2), outer(inner(x.model, axis), axis % 2)))
              << outer_name << " of " << inner_name << " along axis " << axis;
        }
      }
    }
  }
}

TEST_P(Fusion, ReductionsNestThreeDeep) {
  const Clustering data(float32, 5003, 9, 4);
  EXPECT_TRUE(matches(sum(min(squared_distances(data.points.array, data.centres.array), 1)),
                      reduction("sum")(reduction("min")(data.distances(), 1))));
}

TEST_P(Fusion, AReductionFeedsElementwiseWorkOnItsInput) {
  for (const Shape& shape : std::vector<Shape>{{300, 17}, {5, 70001}}) {
    const Twin x(Model::sample(float32, shape, 1, -999, 999));
    for (const Axes& axes : {Axes(1), Axes(0), all_axes}) {
      if (!sampled(4)) continue;
      EXPECT_TRUE(matches(x.array - max(x.array, axes, {.keepdims = true}),
                          function("subtract")(x.model, reduction("max")(x.model, axes, true))));
    }
  }
}

TEST_P(Fusion, ElementwiseWorkJoinsItsConsumer) {
  const Array x = Model::sample(float32, {70001}, 1).upload();
  EXPECT_EQ(profile_of({x * 2 + 1, x - 3, x > 0}).launches, 1);
  EXPECT_EQ(profile_of({sum(x * x)}).launches, 1);
  EXPECT_EQ(profile_of({cumulative_sum(x * 2)}).launches, 1);
}

TEST_P(Fusion, OnlyWhatIsAskedForRunsAndOnlyOnce) {
  const Array x = asarray({1, 2, 3});
  const Profile profile;
  const Array unused = x * 7;
  const Array used = x + 1;
  EXPECT_EQ(profile.report().launches, 0);
  for (int read = 0; read < 2; ++read) EXPECT_TRUE(holds(used, {2, 3, 4}));
  EXPECT_EQ(profile.report().launches, 1);
}

TEST_P(Fusion, FusedAndStepByStepGiveTheSameBits) {
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    const Array x = Model::noise(dtype, {4099}, 1).upload();
    const Array r = Model::noise(dtype, {4099}, 2).upload();
    EXPECT_TRUE(same_bits((x * r) * (1.0 / 3), stored(x * r) * (1.0 / 3)));
    EXPECT_TRUE(same_bits(exp(x * r + x) / 3, stored(exp(stored(stored(x * r) + x))) / 3));
  }
}

TEST_P(Fusion, NothingIsContractedOrSimplified) {
  for (const DType dtype : {float32, float64}) {
    const Twin a(Model::noise(dtype, {4099}, 1));
    const Array b = a.model.upload();
    const Model big = Model::scalar(1e6, dtype);
    Batch batch;
    batch.expect("a * a - b * b", sqrt(a.array * a.array - b * b), Model::filled(dtype, {4099}, 0));
    batch.expect("a + big - big", a.array + 1e6 - 1e6,
                 function("subtract")(function("add")(a.model, big), big));
    batch.expect("a / big", a.array / 1e6, function("divide")(a.model, big));
    batch.expect("through float32", astype(astype(a.array, float32), dtype),
                 a.model.astype(float32).astype(dtype));
    batch.check();
  }
}

TEST_P(Fusion, AValueGivesTheSameBitsWhereverItStands) {
  constexpr double value = 0.7853;
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    const Model values = Model::filled(dtype, {1031}, convert(value, float64, dtype));
    values.at({500}).assign(Model::scalar(1e30, dtype));
    for (const char* name : {"exp", "sin"}) {
      const Function& f = function(name);
      const Array x = values.upload();
      const Model dense = Model::download(f.unary(x));
      const Model strided = Model::download(f.unary(x[slice(1, none, 3)]));
      EXPECT_EQ(std::ranges::count(dense.values(), dense[0]), 1030) << name;
      EXPECT_EQ(std::ranges::count(strided.values(), dense[0]), strided.size()) << name;
    }
  }
}

TEST_P(Fusion, TheSameProgramGivesTheSameBits) {
  const std::vector<NamedResult> first = order_sensitive_results(float32);
  for (int run = 0; run < 3; ++run) {
    const std::vector<NamedResult> again = order_sensitive_results(float32);
    for (std::size_t i = 0; i < first.size(); ++i) {
      EXPECT_TRUE(again[i].bytes == first[i].bytes) << first[i].name;
    }
  }
}

}  // namespace
}  // namespace omniarray::test
