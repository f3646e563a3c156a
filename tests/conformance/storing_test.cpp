// What is stored and what is computed again: an array has one value, loops settle, and neither
// tables of pairs nor old steps stay in memory.
#include "support/backends.hpp"
#include "support/capabilities.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

Array noise(const Shape& shape, std::uint64_t seed) {
  return Model::noise(float32, shape, seed).upload();
}

Array differences(const Array& a, const Array& b) { return expand_dims(a, 1) - b; }

OA_BACKEND_SUITE(Storing);

TEST_P(Storing, ARowSumEqualsItsOwnMaximumSomewhere) {
  for (const std::int64_t columns : {8, 300}) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      const Array x = noise({500, columns}, seed);
      const Array products = x * x;
      const Array sums = sum(products, 1);
      ASSERT_TRUE(any(sums == max(sums)).item<bool>()) << columns << " columns, seed " << seed;
    }
  }
}

TEST_P(Storing, EachRowOfDistancesHoldsItsOwnMinimum) {
  for (const Shape& sizes : cases<Shape>({{300, 8, 40}, {2000, 700, 40}}, {{40, 30, 2000}})) {
    const Array delta = differences(noise({sizes[0], sizes[2]}, 1), noise({sizes[1], sizes[2]}, 2));
    const Array distances = sum(delta * delta, 2);
    const Array hits = distances == min(distances, 1, {.keepdims = true});
    eval(hits);
    EXPECT_EQ(sum(any(hits, 1)).item<std::int64_t>(), sizes[0]) << sizes[2] << " coordinates";
  }
}

TEST_P(Storing, AWeightedSumOfVectorsOverPairsStoresNoTable) {
  if (!device().offers("nesting")) return skip_for_lack_of("nesting");
  constexpr std::int64_t n = 1500;
  const Array points = Model::sample(float32, {n, 3}, 1, 0, 4).upload();
  const Profile profile;
  const Array delta = differences(points, points);
  const Array pull = sum(delta * sum(delta * delta, 2, {.keepdims = true}), 1);
  pull.wait();
  EXPECT_LT(profile.report().peak_bytes, n * n);

  const auto p = points.to_vector<float>();
  float expected = 0;
  for (std::int64_t j = 0; j < n; ++j) {
    const float dx = p[0] - p[3 * j];
    const float dy = p[1] - p[3 * j + 1];
    const float dz = p[2] - p[3 * j + 2];
    expected += dx * (dx * dx + dy * dy + dz * dz);
  }
  EXPECT_EQ((pull[{0, 0}].item<float>()), expected);
}

TEST_P(Storing, TheNearestPatchStoresNoTable) {
  if (!device().offers("nesting")) return skip_for_lack_of("nesting");
  constexpr std::int64_t n = 2000;
  const Array patches = noise({n, 3, 4}, 1);
  const Profile profile;
  const Array delta = differences(patches, patches);
  const Array nearest = argmin(sum(delta * delta, {2, 3}), 1);
  nearest.wait();
  EXPECT_LT(profile.report().peak_bytes, n * n);
  EXPECT_TRUE(all(nearest == arange(n)).item<bool>());
}

TEST_P(Storing, AStateThatBeganAsABroadcastSettles) {
  const Array side = asarray(std::vector<int>(100, 1));
  const Profile profile;
  Array state = expand_dims(side, 1) * side;
  for (int step = 1; step <= 100; ++step) {
    state = state + 1;
    ASSERT_EQ(max(state).item<int>(), step + 1);
  }
  EXPECT_LE(profile.report().kernels.size(), 8);
}

TEST_P(Storing, AHistoryThatIsReadAfterwardsNeedsFewKernels) {
  Array state = asarray({0, -5});
  std::vector<Array> history;
  history.reserve(80);
  for (int step = 0; step < 80; ++step) history.push_back(max(state = state + 1));
  const Profile profile;
  for (int step = 0; step < 80; ++step) ASSERT_EQ(history[step].item<int>(), step + 1);
  EXPECT_LE(profile.report().kernels.size(), 8);
}

TEST_P(Storing, AHistoryOfSumsDoesNotKeepEveryStepAlive) {
  constexpr std::int64_t size = 1 << 20;
  Array state = asarray(std::vector<double>(size, 0));
  const Profile profile;
  std::vector<Array> history;
  for (int step = 0; step < 100; ++step) {
    state += 1;
    eval(state);
    history.push_back(sum(state));
  }
  for (int step = 0; step < 100; ++step) ASSERT_EQ(history[step].item<double>(), (step + 1) * size);
  EXPECT_LT(profile.report().peak_bytes, 200 << 20);
}

TEST_P(Storing, ARunningTotalDoesNotStoreEveryStep) {
  if (!exhaustive()) GTEST_SKIP() << "slow to compile: set OMNIARRAY_TEST_EXHAUSTIVE=1";
  constexpr std::int64_t size = 1 << 20;
  for (int offset = 0; offset < 4; ++offset) {
    Array state = asarray(std::vector<double>(size, 0));
    const Profile profile;
    Array total = zeros({});
    // The offset moves the point in a step at which the long graph is cut.
    for (int n = 0; n < offset; ++n) total = -total;
    for (int step = 0; step < 100; ++step) total += sum(state = state + 1);
    EXPECT_EQ(total.item<double>(), 5050 * size);
    EXPECT_LT(profile.report().peak_bytes, 200 << 20) << "offset " << offset;
  }
}

}  // namespace
}  // namespace omniarray::test
