#include <gmock/gmock.h>

#include <cmath>
#include <omniarray/cluster.hpp>
#include <random>

#include "sampling.hpp"
#include "support/backends.hpp"

namespace {

using oa::Array;
using oa::cluster::kmeans;
using std::int64_t;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

OA_BACKEND_SUITE(KMeans);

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

TEST_P(KMeans, AnIterationStoresNoLabelsAndReadsOneNumber) {
  constexpr int64_t n = 400'000;
  const Array points = random_points(n);
  const Array start = random_points(5, 2);
  const auto transfers = [&](int iterations) {
    const oa::Profile profile;
    const auto result = kmeans(points, 5, {.max_iterations = iterations, .start = start});
    EXPECT_EQ(result.iterations, iterations);
    const auto report = profile.report();
    for (const auto& kernel : report.kernels) {
      EXPECT_LT(kernel.bytes / kernel.count, n) << report.table();
    }
    int64_t count = 0;
    for (const auto& row : report.transfers) count += row.count;
    return count;
  };
  EXPECT_LE(transfers(4) - transfers(1), 3);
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
  const auto expect_two = [](const oa::cluster::KMeansResult& result) {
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
}

TEST_P(KMeans, ASeedPicksTheSameStartsAsOnSerial) {
  const Array points = random_points(1001);
  const auto starts = [](const Array& x, std::uint64_t seed) {
    oa::random::Generator generator(seed);
    return oa::cluster::kmeans_plus_plus(x, 5, generator).to_vector<float>();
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
  for (const std::uint64_t seed : {0, 1, 2}) {
    oa::random::Generator generator(seed);
    std::vector<double> inertias;
    for (int i = 0; i < 6; ++i) {
      const Array start = oa::cluster::kmeans_plus_plus(points, 5, generator);
      inertias.push_back(kmeans(points, 5, {.max_iterations = 1, .start = start}).inertia);
    }
    EXPECT_GT(std::ranges::max(inertias), std::ranges::min(inertias));
    EXPECT_EQ(kmeans(points, 5, {.restarts = 6, .max_iterations = 1, .seed = seed}).inertia,
              std::ranges::min(inertias));
  }
}

TEST_P(KMeans, StopsAtTheLimitOrTheTolerance) {
  const Array points = random_points(1001);
  const auto limited = kmeans(points, 5, {.max_iterations = 2});
  EXPECT_EQ(limited.iterations, 2);
  EXPECT_FALSE(limited.converged);

  const auto loose = kmeans(points, 5, {.tolerance = 0.01});
  EXPECT_TRUE(loose.converged);
  EXPECT_LT(loose.iterations, kmeans(points, 5).iterations);
  EXPECT_EQ(kmeans(points * 1024, 5, {.tolerance = 0.01}).iterations, loose.iterations);
}

TEST_P(KMeans, TakesIntegersAndViews) {
  const Array table = oa::asarray<std::int32_t>({0, 1, 10, 11, 99, 99, 99, 99}, {2, 4});
  const auto result = kmeans(table[oa::slice(0, 1)].T(), 1);
  EXPECT_EQ(result.centres.dtype(), device().default_real());
  EXPECT_EQ(result.centres.item<double>(), 5.5);
}

TEST_P(KMeans, ErrorsNameTheCause) {
  const auto expect_error = [](const Array& points, int64_t k,
                               const oa::cluster::KMeansOptions& options, const char* cause) {
    EXPECT_THAT([&] { kmeans(points, k, options); },
                ThrowsMessage<oa::ValueError>(HasSubstr(cause)));
  };
  const Array two = on_a_line({0, 1});
  expect_error(two, 8, {}, "k = 8 is more than the number of points, 2");
  expect_error(two, 0, {}, "k must be at least 1");
  expect_error(on_a_line({0, NAN, 1}), 2, {}, "coordinate 0 of point 1 is NaN");
  expect_error(on_a_line({0, 1, -INFINITY}), 2, {}, "point 2 is infinite");
  expect_error(on_a_line({0, 1e30F}), 2, {}, "would overflow float32");
  expect_error(oa::zeros({4}), 2, {}, "must be (n, d)");
  expect_error(two, 2, {.restarts = 0}, "at least 1, not 0");
  expect_error(two, 2, {.tolerance = -1}, "tolerance");
  expect_error(two, 1, {.start = two}, "there are 2 starting centres");
  expect_error(two, 2, {.start = random_points(2)}, "not (2, 1) and (2, 3)");
  expect_error(two, 2, {.start = on_a_line({0, NAN})}, "starting centre 1 is NaN");
  expect_error(two, 2, {.restarts = 2, .start = two}, "leave restarts at 1");
  EXPECT_THROW(oa::cluster::lloyd_step(oa::astype(two, oa::int32), two), oa::TypeError);
}

}  // namespace
