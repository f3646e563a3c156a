// Long, wide and repeated graphs, and arrays of gigabytes.
#include <numeric>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

constexpr std::size_t a_handful = 8;

// A graph that kept each fresh array alive would hold `steps` of them.
void check_accumulation(std::int64_t size, int steps) {
  const std::vector<double> fresh(size, 1);
  const Profile profile;
  Array total = zeros({size});
  for (int step = 0; step < steps; ++step) total = total + asarray(fresh);
  EXPECT_EQ(total[-1].item<double>(), steps);
  EXPECT_LE(profile.report().peak_bytes, 8 * size * sizeof(double));
}

OA_BACKEND_SUITE(Graphs);

TEST_P(Graphs, ExpressionsThatDifferOnlyInAnOperandAreDistinct) {
  for (const bool stored : {false, true}) {
    const Array d = full({}, 8);
    const Array e = full({}, 5);
    if (stored) eval(d, e);
    EXPECT_EQ((d * e - e).item<int>(), 35);
    EXPECT_EQ((d * e - d).item<int>(), 32);
  }
}

TEST_P(Graphs, OneArrayTwiceIsNotTwoArrays) {
  const Array a = asarray({1, 2, 3, 4}, {2, 2});
  const Array b = asarray({5, 6, 7, 8}, {2, 2});
  EXPECT_TRUE(holds(a * a, {1, 4, 9, 16}));
  EXPECT_TRUE(holds(a * b, {5, 12, 21, 32}));
  EXPECT_TRUE(holds(a * a.T(), {1, 6, 6, 16}));
  EXPECT_TRUE(holds(a[0] * a[0], {1, 4}));
  EXPECT_TRUE(holds(a[0] * a[1], {3, 8}));
}

TEST_P(Graphs, NewScalarsNeedNoNewKernels) {
  const Array x = asarray({1.0, 2.0});
  const Profile profile;
  for (int i = 0; i < 10000; ++i) {
    ASSERT_EQ((x * i + 3).to_vector<double>(), (std::vector<double>{i + 3.0, 2 * i + 3.0}));
  }
  const ProfileReport report = profile.report();
  EXPECT_LE(report.kernels.size(), a_handful) << report.table();
  EXPECT_LE(report.peak_bytes, 1 << 16);
}

TEST_P(Graphs, NewSizesNeedNoNewKernels) {
  const Array x = asarray(std::vector<int>(10000, 1));
  const Profile profile;
  for (int size = 1; size <= 10000; ++size)
    ASSERT_EQ((x[slice(0, size)] * 3).to_vector<int>().back(), 3);
  const ProfileReport report = profile.report();
  EXPECT_LE(report.kernels.size(), a_handful) << report.table();
  EXPECT_LE(report.compiles.size(), a_handful) << report.table();
  EXPECT_LE(report.peak_bytes, 1 << 20);
}

TEST_P(Graphs, AVeryLongChainIsDroppedOrEvaluated) {
  constexpr int length = 300000;
  for (const bool evaluated : {false, true}) {
    Array x = asarray({0, 1});
    for (int i = 0; i < length; ++i) x = x + 1;
    if (evaluated) {
      EXPECT_TRUE(holds(x, {length, length + 1}));
    }
  }
}

TEST_P(Graphs, SharedOperandsAreNotWalkedOncePerPath) {
  Array x = asarray<std::uint64_t>({1, 3});
  for (int i = 0; i < 62; ++i) x = x + x;
  EXPECT_TRUE(holds(x, {0x1p62, 0x3p62}));
}

TEST_P(Graphs, TheSumOf500StridedViews) {
  std::vector<std::int64_t> counted(2000);
  std::iota(counted.begin(), counted.end(), 0);
  const Array x = asarray(counted);
  Array total = zeros({3}, int64);
  for (int i = 0; i < 500; ++i) total = total + x[slice(i, i + 1500, 500)];
  EXPECT_TRUE(holds(total, {124750, 374750, 624750}));
}

TEST_P(Graphs, AddingFreshArraysKeepsMemoryBounded) { check_accumulation(6'000'000, 12); }

TEST_P(Graphs, AStateThatIsReadEveryStepSettlesOnAFewKernels) {
  constexpr int steps = 10000;
  Array x = asarray({0, 5, 2});
  const Profile profile;
  for (int step = 1; step <= steps; ++step) {
    x = x + 1;
    ASSERT_EQ(max(x).item<int>(), 5 + step);
  }
  const ProfileReport report = profile.report();
  EXPECT_LE(report.kernels.size(), a_handful) << report.table();
  EXPECT_LE(report.launches, 3 * steps);
  EXPECT_LE(report.peak_bytes, 1 << 16);
}

// The grid stays the plane i + j + step, since the mean of four neighbours on a plane is exact.
TEST_P(Graphs, StencilStepsWithEdgeWritesCopyNoGrid) {
  constexpr int side = 34;
  constexpr std::uint64_t grid_bytes = sizeof(double) * side * side;
  const int steps = exhaustive() ? 10000 : 1000;
  const Slice inner = slice(1, -1);
  const Slice before = slice(none, -2);
  const Slice after = slice(2, none);
  const Array line = arange(side, float64);
  Array grid = expand_dims(line, 1) + line;
  Array next = grid.copy();
  eval(line, grid, next);
  const Profile profile;
  for (int step = 1; step <= steps; ++step) {
    next[{inner, inner}] = (grid[{before, inner}] + grid[{after, inner}] + grid[{inner, before}] +
                            grid[{inner, after}]) /
                               4 +
                           1;
    next[0] = line + step;
    next[-1] = line + (step + side - 1);
    next[{slice(), 0}] = line + step;
    next[{slice(), -1}] = line + (step + side - 1);
    std::swap(grid, next);
  }
  grid.wait();
  const ProfileReport report = profile.report();
  std::uint64_t written = 0;
  for (const ProfileRow& row : report.kernels) written += row.bytes;
  EXPECT_LE(written, steps * grid_bytes * 3 / 2) << report.table();
  EXPECT_LE(report.peak_bytes, 4 * grid_bytes);
  EXPECT_LE(report.kernels.size(), a_handful) << report.table();
  std::vector<Real> plane(side * side);
  for (int i = 0; i < side * side; ++i) plane[i] = steps + std::div(i, side).quot + i % side;
  EXPECT_TRUE(holds(grid, plane));
}

class Large : public LargeBackendTest {};
OA_INSTANTIATE_FOR_BACKENDS(Large);

TEST_P(Large, AddingFreshArraysKeepsMemoryBounded) { check_accumulation(100'000'000, 100); }

// Nothing else has a plugin release a kernel for certain.
TEST_P(Large, MoreKernelsThanTheCacheHolds) {
  if (device().backend() == "opencl" && device().info().kind == DeviceKind::cpu) {
    GTEST_SKIP() << "the compiles would take half an hour";
  }
  const Array operand = asarray({21, 21});
  for (int number = 0; number < 4200; ++number) {
    Array x = operand;
    int expected = 21;
    for (int bit = 0; bit < 13; ++bit) {
      const bool adds = (number >> bit & 1) != 0;
      x = adds ? x + operand : x ^ operand;
      expected = adds ? expected + 21 : expected ^ 21;
    }
    ASSERT_EQ(x.to_vector<int>(), std::vector(2, expected));
  }
}

TEST_P(Large, TheMeanOfFortyMillionFloat32Rows) {
  const Array x = ones({40'000'000, 2}, float32);
  EXPECT_TRUE(holds(mean(x, 0), {1, 1}));
  x.wait();
  EXPECT_TRUE(holds(mean(x, 0), {1, 1}));
}

TEST_P(Large, AScanPastTwoToThe32) {
  const Array x = zeros({(std::int64_t{1} << 32) + 1}, int8);
  x[1] = 1;
  x[-1] = 1;
  const Array sums = cumulative_sum(x, 0, {.dtype = int8});
  sums.wait();
  EXPECT_TRUE(holds(sums[slice(0, 3)], {0, 1, 1}));
  EXPECT_TRUE(holds(sums[slice(-2, none)], {1, 2}));
}

TEST_P(Large, APositionPastTwoToThe32) {
  constexpr std::int64_t size = (std::int64_t{1} << 32) + 7;
  EXPECT_EQ(argmax(arange(size)).item<std::int64_t>(), size - 1);
}

TEST_P(Large, SumsOfFiveBillionBroadcastElements) {
  const Array x = broadcast_to(asarray({true}), {5, 32768, 32768});
  EXPECT_TRUE(matches(sum(x, {1, 2}), Model::filled(int64, {5}, 1 << 30)));
}

}  // namespace
}  // namespace omniarray::test
