#include <gmock/gmock.h>

#include <cmath>
#include <omniarray/cluster.hpp>
#include <random>

#include "sampling.hpp"
#include "support/backends.hpp"

namespace {

using oa::Array;
using oa::cluster::kmeans;
using oa::cluster::KMeansOptions;
using oa::cluster::KMeansResult;
using oa::cluster::Seeding;
using std::int64_t;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

OA_BACKEND_SUITE(KMeans);

/// Cases that each need many kernels of their own, and no part of a backend that others do not.
class KMeansOptionsAndTypes : public oa::test::BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (device().backend() == "opencl" && device().info().kind == oa::DeviceKind::cpu &&
        !exhaustive()) {
      GTEST_SKIP() << "PoCL takes seconds to compile it: set OMNIARRAY_TEST_EXHAUSTIVE=1";
    }
  }
};
OA_INSTANTIATE_FOR_BACKENDS(KMeansOptionsAndTypes);

class LargeKMeans : public oa::test::LargeBackendTest {};
OA_INSTANTIATE_FOR_BACKENDS(LargeKMeans);

/// Every test keeps to a few widths, since each one compiles kernels of its own.
constexpr int64_t d = 3;

std::vector<float> random_values(int64_t count, unsigned seed = 1) {
  std::mt19937 engine(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(engine() >> 8) * 0x1p-24F;
  return values;
}

Array random_points(int64_t n, unsigned seed = 1) {
  return oa::asarray(random_values(n * d, seed), {n, d});
}

Array on_a_line(const std::vector<float>& values) {
  return oa::asarray(values, {std::ssize(values), 1});
}

/// One Lloyd iteration in plain loops.
struct PlainStep {
  PlainStep(const std::vector<float>& points, const std::vector<float>& centres)
      : sizes(centres.size() / d), means(centres.size()) {
    for (std::size_t i = 0; i < points.size(); i += d) {
      std::vector<double> distances(sizes.size());
      for (std::size_t j = 0; j < centres.size(); ++j) {
        distances[j / d] += std::pow(double{points[i + j % d]} - centres[j], 2);
      }
      const auto label = std::ranges::min_element(distances) - distances.begin();
      labels.push_back(label);
      inertia += distances[label];
      ++sizes[label];
      for (int64_t j = 0; j < d; ++j) means[label * d + j] += points[i + j];
    }
    for (std::size_t j = 0; j < means.size(); ++j) means[j] /= static_cast<double>(sizes[j / d]);
  }

  std::vector<int64_t> labels;
  std::vector<int64_t> sizes;
  std::vector<double> means;
  double inertia = 0;
};

void expect_values(const Array& actual, const std::vector<double>& expected) {
  EXPECT_THAT(actual.to_vector<double>(), testing::Pointwise(testing::DoubleNear(1e-6), expected));
}

TEST_P(KMeans, AStepMatchesPlainLoops) {
  const auto points = random_values(1001 * d);
  const auto centres = random_values(5 * d, 2);
  const PlainStep expected(points, centres);
  const auto step =
      oa::cluster::lloyd_step(oa::asarray(points, {1001, d}), oa::asarray(centres, {5, d}));
  oa::eval(step.centres, step.sizes);
  EXPECT_EQ(step.sizes.to_vector<int64_t>(), expected.sizes);
  expect_values(step.centres, expected.means);
}

TEST_P(KMeans, EndsAtAFixedPointAndDescribesIt) {
  const auto points = random_values(1001 * d);
  const auto result = kmeans(oa::asarray(points, {1001, d}), 5);
  const PlainStep expected(points, result.centres.to_vector<float>());
  EXPECT_TRUE(result.converged);
  EXPECT_EQ(result.distinct, 5);
  EXPECT_EQ(result.labels.to_vector<int64_t>(), expected.labels);
  EXPECT_EQ(result.sizes, expected.sizes);
  EXPECT_NEAR(result.inertia, expected.inertia, 1e-6 * expected.inertia);
  expect_values(result.centres, expected.means);
}

TEST_P(KMeans, NearestCentreIsOneKernelAndStoresNoTable) {
  constexpr int64_t n = 50'000;
  const Array points = random_points(n);
  const Array centres = random_points(32, 2);
  const oa::Profile profile;
  oa::cluster::nearest_centre(points, centres).wait();
  const auto report = profile.report();
  EXPECT_EQ(report.launches, 1) << report.table();
  EXPECT_LE(report.peak_bytes, 2 * n * sizeof(int64_t)) << report.table();
}

TEST_P(KMeansOptionsAndTypes, AnIterationStoresNoLabels) {
  constexpr int64_t n = 400'000;
  const Array points = random_points(n);
  const Array start = random_points(5, 2);
  const auto bytes_written = [&](int iterations) {
    const oa::Profile profile;
    EXPECT_EQ(kmeans(points, 5, {.max_iterations = iterations, .start = start}).iterations,
              iterations);
    std::uint64_t bytes = 0;
    const auto report = profile.report();
    for (const auto& kernel : report.kernels) bytes += kernel.bytes;
    return bytes;
  };
  EXPECT_LT(bytes_written(4) - bytes_written(1), n / 10);
}

TEST_P(KMeans, TiesGoToTheLowerIndex) {
  const Array labels = oa::cluster::nearest_centre(on_a_line({1, 2}), on_a_line({2, 0, 2}));
  EXPECT_THAT(labels.to_vector<int64_t>(), ElementsAre(0, 0));
}

TEST_P(KMeans, DistancesDoNotCancelFarFromTheOrigin) {
  const Array point = oa::asarray<float>({4208848, 2334863.5, 4171170.2F}, {1, 3});
  const Array centres =
      oa::asarray<float>({4208292, 2335623.5, 4171305, 4208843.5, 2334869.5, 4171171.5}, {2, 3});
  EXPECT_EQ(oa::cluster::nearest_centre(point, centres).item<int64_t>(), 1);
}

TEST_P(KMeans, TightClustersKeepTheirInertia) {
  const auto result = kmeans(on_a_line({-1.0001F, -0.9999F, 0.9999F, 1.0001F}), 2);
  EXPECT_NEAR(result.inertia, 4.0013e-8, 0.00005e-8);
}

TEST_P(KMeans, StopsWhenFewerPointsAreDistinctThanK) {
  const auto expect_two = [](const KMeansResult& result) {
    EXPECT_TRUE(result.converged);
    EXPECT_EQ(result.inertia, 0);
    EXPECT_EQ(result.distinct, 2);
    for (const double centre : result.centres.to_vector<double>())
      EXPECT_TRUE(std::isfinite(centre));
  };
  expect_two(kmeans(on_a_line({0, 0, 1, 1}), 3));
  // The mean of many copies of these is not exactly them.
  std::vector<float> repeated(77, 0.1F);
  repeated.resize(150, 0.7F);
  expect_two(kmeans(on_a_line(repeated), 3));
  expect_two(kmeans(on_a_line(repeated), 3, {.start = on_a_line({0, 1, 50})}));
}

TEST_P(KMeans, RelocatesEmptyClusters) {
  const Array start = on_a_line({5, 1000, 2000});
  const auto result = kmeans(on_a_line({0, 1, 10, 11, 20, 21}), 3, {.start = start});
  EXPECT_THAT(result.centres.to_vector<float>(), UnorderedElementsAre(0.5, 10.5, 20.5));
  EXPECT_THAT(start.to_vector<float>(), ElementsAre(5, 1000, 2000));
}

TEST_P(KMeans, AStepKeepsTheCentreOfAnEmptyCluster) {
  const auto step = oa::cluster::lloyd_step(on_a_line({0, 1}), on_a_line({0, 9}));
  EXPECT_THAT(step.centres.to_vector<float>(), ElementsAre(0.5, 9));
}

TEST_P(KMeans, TakesOneClusterAndOneForEachPoint) {
  EXPECT_EQ(kmeans(on_a_line({1, 2, 6}), 1).inertia, 14);
  EXPECT_THAT(kmeans(on_a_line({1, 2, 6}), 3).centres.to_vector<float>(),
              UnorderedElementsAre(1, 2, 6));
}

TEST_P(KMeans, ExtremeDrawsPickPointsThatHaveWeight) {
  const Array weights = oa::asarray<float>({0, 0.1F, 0, 0.2F, 0.3F, 0, 0});
  const Array draws = oa::asarray<float>({0, 0.4F, std::nextafter(1.0F, 0.0F), 1});
  EXPECT_THAT(oa::cluster::pick_by_weight(weights, draws).to_vector<int64_t>(),
              ElementsAre(1, 3, 4, 4));
  const std::vector<double> of_blocks{0, 0.1, 0, 0.2, 0.3, 0};
  EXPECT_EQ(oa::cluster::land(of_blocks, 0).index, 1);
  EXPECT_EQ(oa::cluster::land(of_blocks, 1).index, 4);
}

TEST_P(KMeans, ASeedPicksTheSameStartsAsOnSerial) {
  const Array points = random_points(1001);
  const auto starts = [](const Array& x, std::uint64_t seed) {
    return oa::cluster::starting_centres(x, 5, {.seed = seed}).to_vector<float>();
  };
  EXPECT_EQ(starts(points, 7), starts(points.to(oa::Device("serial")), 7));
  EXPECT_NE(starts(points, 7), starts(points, 8));
}

void expect_same_bits_twice(const Array& points, int64_t k, int max_iterations) {
  const auto first = kmeans(points, k, {.max_iterations = max_iterations, .seed = 3});
  const auto second = kmeans(points, k, {.max_iterations = max_iterations, .seed = 3});
  EXPECT_EQ(first.centres.to_vector<float>(), second.centres.to_vector<float>());
  EXPECT_EQ(first.inertia, second.inertia);
}

TEST_P(KMeans, OneSeedGivesTheSameBits) { expect_same_bits_twice(random_points(20'000), 32, 5); }

TEST_P(LargeKMeans, OneSeedGivesTheSameBitsWithManyClusters) {
  expect_same_bits_twice(oa::asarray(random_values(131072 * 8), {131072, 8}), 4096, 300);
}

TEST_P(KMeans, RestartsKeepTheBest) {
  const Array points = random_points(1001);
  std::vector<double> inertias;
  for (int restarts = 1; restarts <= 8; ++restarts) {
    const auto result = kmeans(points, 5, {.restarts = restarts, .max_iterations = 1});
    EXPECT_EQ(result.inertia, oa::cluster::predict(points, result.centres).inertia);
    inertias.push_back(result.inertia);
  }
  EXPECT_TRUE(std::ranges::is_sorted(inertias, std::greater{}));
  EXPECT_LT(inertias.back(), inertias.front());
}

TEST_P(KMeansOptionsAndTypes, RandomStartsAreDistinctPointsThatHaveWeight) {
  const Array points = on_a_line({0, 0, 0, 0, 1, 2, 3, 4});
  const Array weights = oa::asarray<float>({1e6, 1, 1, 1, 1, 0, 1e-3, 0});
  for (const Seeding seeding : {Seeding::random, Seeding::kmeans_plus_plus}) {
    EXPECT_THAT(oa::cluster::starting_centres(points, 3, {.seeding = seeding, .weights = weights})
                    .to_vector<float>(),
                UnorderedElementsAre(0, 1, 3));
  }
}

TEST_P(KMeansOptionsAndTypes, AWeightCountsAsCopies) {
  const auto values = random_values(300 * d);
  std::vector<float> copies;
  for (int64_t i = 0; i < 300; ++i) {
    for (int64_t n = 0; n < i % 4; ++n)
      copies.insert(copies.end(), &values[i * d], &values[i * d] + d);
  }
  const auto weighted = kmeans(oa::asarray(values, {300, d}), 5, {.weights = oa::arange(300) % 4});
  const auto repeated = kmeans(oa::asarray(copies, {std::ssize(copies) / d, d}), 5);
  expect_values(weighted.centres, repeated.centres.to_vector<double>());
  EXPECT_NEAR(weighted.inertia, repeated.inertia, 1e-6 * repeated.inertia);
}

TEST_P(KMeansOptionsAndTypes, AClusterWithNoWeightIsRelocated) {
  const auto result =
      kmeans(on_a_line({0, 4, 100}), 2,
             {.start = on_a_line({1, 100}), .weights = oa::asarray<float>({1, 1, 0})});
  EXPECT_THAT(result.centres.to_vector<float>(), ElementsAre(0, 4));
}

TEST_P(KMeans, PredictsWithSavedCentres) {
  const auto result = oa::cluster::predict(on_a_line({0, 1, 2, 9}), on_a_line({2, 0, 50}),
                                           {.weights = oa::asarray<float>({1, 3, 1, 2})});
  EXPECT_THAT(result.labels.to_vector<int>(), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(result.sizes, ElementsAre(3, 1, 0));
  EXPECT_EQ(result.inertia, 3 + 2 * 49);
  EXPECT_EQ(oa::cluster::predict(on_a_line({}), on_a_line({1})).labels.size(), 0);
}

TEST_P(KMeansOptionsAndTypes, ProgressIsReportedAndCanCancel) {
  const Array points = random_points(1001);
  std::vector<std::array<int64_t, 3>> seen;
  const auto watch = [&](const oa::cluster::Progress& at) {
    seen.push_back({at.start, at.seeded, at.iterations});
    return at.start == 0;
  };
  EXPECT_THROW(kmeans(points, 2, {.restarts = 3, .max_iterations = 2, .progress = watch}),
               oa::cluster::Cancelled);
  const decltype(seen) expected{{0, 1, 0}, {0, 2, 0}, {0, 2, 1}, {0, 2, 2}, {1, 1, 0}};
  EXPECT_EQ(seen, expected);
}

TEST_P(KMeansOptionsAndTypes, WidensWhenFloat32CannotHoldTheCentres) {
  if (!device().supports(oa::float64)) GTEST_SKIP() << "it needs float64";
  // Neighbours in float32, so their means are not.
  const Array far = on_a_line({1e7, 1e7 + 1, 1e7 + 8, 1e7 + 9});
  const auto result = kmeans(far, 2);
  EXPECT_THAT(result.centres.to_vector<double>(), UnorderedElementsAre(1e7 + 0.5, 1e7 + 8.5));
  EXPECT_EQ(result.inertia, 1);
  EXPECT_EQ(kmeans(far, 2, {.dtype = oa::float32}).inertia, 2);
  EXPECT_EQ(kmeans(random_points(1001), 5).centres.dtype(), oa::float32);

  for (const float scale : {0x1p-100F, 0x1p100F}) {
    EXPECT_EQ(kmeans(on_a_line({0, 1, 8, 9}) * scale, 2).inertia, double{scale} * scale);
  }
}

TEST_P(KMeansOptionsAndTypes, KeepsApartWhatFloat32WouldMerge) {
  const Array stamps =
      oa::asarray<double>({1.7e9, 1.7e9 + 1, 1.7e9 + 8, 1.7e9 + 9}, {4, 1}, oa::Device("serial"));
  const KMeansOptions options{.placement = {.device = device()}};
  if (device().supports(oa::float64)) {
    EXPECT_EQ(kmeans(stamps, 2, options).inertia, 1);
  } else {
    EXPECT_THAT([&] { kmeans(stamps, 2, options); },
                ThrowsMessage<oa::TypeError>(HasSubstr("has no float64")));
  }
  EXPECT_NEAR(kmeans((stamps - 1.7e9) / 10, 2, options).inertia, 0.01, 1e-7);
}

TEST_P(KMeansOptionsAndTypes, RefusesIntegersThatFloat64WouldMerge) {
  const Array steps = oa::asarray<int64_t>({0, 1, 100, 101}, {4, 1});
  EXPECT_THAT([&] { kmeans(steps + 1'700'000'000'000'000'000, 2); },
              ThrowsMessage<oa::TypeError>(HasSubstr("far enough apart")));
  EXPECT_EQ(kmeans(steps, 2).inertia, 1);
  EXPECT_EQ(kmeans(steps, 4).inertia, 0);
}

TEST_P(KMeansOptionsAndTypes, ACapKeepsAnOutlierFromEndingAFit) {
  const Array points = random_points(1001);
  points[{0, 0}] = 1000;
  const auto exact = kmeans(points, 6);
  const auto hasty = kmeans(points, 6, {.tolerance = 1e-3});
  const auto capped = kmeans(points, 6, {.tolerance = 1e-3, .variance_cap = 0.01});
  EXPECT_EQ(hasty.iterations, 1);
  EXPECT_TRUE(capped.converged);
  EXPECT_NEAR(capped.inertia, exact.inertia, 1e-3 * exact.inertia);
  EXPECT_GT(hasty.inertia, 1.01 * exact.inertia);
}

TEST_P(KMeansOptionsAndTypes, StatisticsHoldFarFromTheOrigin) {
  const auto statistics =
      oa::cluster::column_statistics(oa::asarray<float>({1e7, 0.1F, -3, 1e7 + 1, 0.1F, 5}, {2, d}));
  EXPECT_THAT(statistics.mean, ElementsAre(1e7 + 0.5, 0.1F, 1));
  EXPECT_THAT(statistics.deviation, ElementsAre(0.5, 0, 4));
}

void expect_same_fit(const KMeansResult& actual, const KMeansResult& expected) {
  EXPECT_EQ(actual.labels.to_vector<int>(), expected.labels.to_vector<int>());
  EXPECT_EQ(actual.iterations, expected.iterations);
  EXPECT_EQ(actual.sizes, expected.sizes);
  EXPECT_NEAR(actual.inertia, expected.inertia, 1e-6 * expected.inertia);
}

TEST_P(KMeansOptionsAndTypes, StreamsPointsThatDoNotFit) {
  const oa::Device holder(device().backend() == "serial" ? "openmp,serial" : "serial");
  if (holder == device()) GTEST_SKIP() << "it needs a second device";
  constexpr int64_t n = 30'000;
  const Array points = random_points(n).to(holder);
  KMeansOptions options{.max_iterations = 4,
                        .weights = oa::arange(n, oa::int64, holder) % 4,
                        .placement = {.device = device()}};
  const auto whole = kmeans(points, 5, options);
  EXPECT_FALSE(whole.streamed);

  options.placement.memory_limit = 200'000;
  const std::uint64_t before = device().memory().in_use;
  device().trim_memory();
  const auto streamed = kmeans(points, 5, options);
  const oa::MemoryUse after = device().memory();
  EXPECT_TRUE(streamed.streamed);
  EXPECT_LE(after.in_use + after.cached - before, options.placement.memory_limit);
  EXPECT_EQ(streamed.labels.device(), holder);
  expect_same_fit(streamed, whole);

  options.placement.memory_limit = 10;
  EXPECT_THAT([&] { kmeans(points, 5, options); },
              ThrowsMessage<oa::MemoryError>(HasSubstr("allow at least")));
}

class Bounds : public oa::test::BackendTest {
 protected:
  /// Long enough for a look at the limit, with a tail.
  static constexpr int64_t width = 137;

  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (const auto support = oa::can_compile(oa::Language::opencl_c); !support) {
      GTEST_SKIP() << support.cause;
    }
  }

  static void expect_no_change(const Array& points, int64_t k, KMeansOptions options = {}) {
    options.use_bounds = false;
    const auto direct = kmeans(points, k, options);
    options.use_bounds = true;
    const auto bounded = kmeans(points, k, options);
    expect_same_fit(bounded, direct);
    EXPECT_EQ(kmeans(points, k, options).centres.to_vector<double>(),
              bounded.centres.to_vector<double>());
  }

  /// Points near a plane, which take many iterations to settle.
  static Array sheet(int64_t n) {
    const Array places = oa::asarray(random_values(n * 2), {n, 2});
    return oa::take(places, oa::arange(width) % 2, 1) +
           oa::asarray(random_values(n * width, 2), {n, width}) / 8;
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Bounds);

TEST_P(Bounds, GiveTheLabelsOfDirectDistances) {
  const Array points = sheet(1500);
  expect_no_change(points, 7);
  expect_no_change(points, 50, {.weights = oa::arange(1500) % 4});  // centres share bounds
  expect_no_change(points.T().copy().T()[oa::slice(0, 600, 2)], 7);
}

TEST_P(Bounds, LeaveExactTiesToTheLowerIndex) {
  const Array lattice = oa::floor(
      oa::take(oa::asarray(random_values(400 * 2), {400, 2}), oa::arange(width) % 2, 1) * 6);
  for (const std::uint64_t seed : {0, 1, 2}) expect_no_change(lattice, 9, {.seed = seed});
  // Two equal centres, and one that must be relocated.
  expect_no_change(lattice, 3, {.start = oa::full({3, width}, 2, oa::float32)});
}

TEST_P(Bounds, ForgetAnOutlierThatHasLeft) {
  // The first cluster holds the small points and one outlier, until that joins the other.
  const Array points = sheet(200);
  points[0] = 1e15;
  points[1] = 1.5e15;
  const Array start =
      oa::astype(oa::expand_dims(oa::asarray<float>({0, 2.5e15}), 1) + points[2], oa::float32);
  const auto result = kmeans(points, 2, {.start = start, .dtype = oa::float32, .use_bounds = true});
  EXPECT_THAT(result.sizes, ElementsAre(198, 2));
  expect_values(result.centres[0], oa::mean(points[oa::slice(2, 200)], 0).to_vector<double>());
}

TEST_P(Bounds, TakeOtherTypes) {
  expect_no_change(oa::astype(sheet(500) * 200, oa::uint8), 7);
  if (exhaustive()) expect_no_change(oa::astype(sheet(500), device().default_real()) + 1000, 7);
}

TEST_P(KMeansOptionsAndTypes, StopsAtTheLimitOrTheTolerance) {
  const Array points = random_points(1001);
  const auto limited = kmeans(points, 5, {.max_iterations = 2});
  EXPECT_EQ(limited.iterations, 2);
  EXPECT_FALSE(limited.converged);

  const auto loose = kmeans(points, 5, {.tolerance = 0.01});
  EXPECT_TRUE(loose.converged);
  EXPECT_LT(loose.iterations, kmeans(points, 5).iterations);
  EXPECT_EQ(kmeans(points * 1024, 5, {.tolerance = 0.01}).iterations, loose.iterations);
}

TEST_P(KMeansOptionsAndTypes, TakesIntegersAndViews) {
  const Array table = oa::asarray<std::int32_t>({0, 1, 10, 11, 99, 99, 99, 99}, {2, 4});
  const auto result = kmeans(table[oa::slice(0, 1)].T(), 1);
  EXPECT_EQ(result.centres.dtype(), device().default_real());
  EXPECT_EQ(result.centres.item<double>(), 5.5);
}

TEST_P(KMeans, ErrorsNameTheCause) {
  const auto expect_error = [](const Array& points, int64_t k, const KMeansOptions& options,
                               const char* cause) {
    EXPECT_THAT([&] { kmeans(points, k, options); },
                ThrowsMessage<oa::ValueError>(HasSubstr(cause)));
  };
  const Array two = on_a_line({0, 1});
  expect_error(two, 8, {}, "k = 8 is more than the number of points, 2");
  expect_error(two, 0, {}, "k must be at least 1");
  expect_error(on_a_line({0, NAN, 1}), 2, {}, "coordinate 0 of point 1 is NaN");
  expect_error(on_a_line({0, 1, -INFINITY}), 2, {}, "point 2 is infinite");
  expect_error(on_a_line({0, 1e30F}), 2, {.dtype = oa::float32}, "would overflow float32");
  expect_error(oa::zeros({4}), 2, {}, "must be (n, d)");
  expect_error(two, 2, {.restarts = 0}, "at least 1, not 0");
  expect_error(two, 2, {.tolerance = -1}, "tolerance");
  expect_error(two, 1, {.start = two}, "there are 2 starting centres");
  expect_error(two, 2, {.start = random_points(2)}, "not (2, 1) and (2, 3)");
  expect_error(two, 2, {.start = on_a_line({0, NAN})}, "centre 1 is NaN");
  expect_error(on_a_line({0, 1e-30F}), 2, {.dtype = oa::float32}, "would underflow float32");
  expect_error(two, 2, {.weights = oa::asarray<float>({1, -2})}, "weight 1 is -2");
  expect_error(two, 2, {.weights = oa::asarray<float>({NAN, 1})}, "weight 0 is nan");
  expect_error(two, 2, {.weights = oa::asarray<float>({0, 0})}, "every weight is 0");
  expect_error(two, 2, {.weights = oa::asarray<float>({1})}, "one weight each");
  expect_error(on_a_line({}), 1, {}, "more than the number of points, 0");
  expect_error(two, 2, {.restarts = 2, .start = two}, "leave restarts at 1");
  EXPECT_THROW(oa::cluster::lloyd_step(oa::astype(two, oa::int32), two), oa::TypeError);
}

}  // namespace
