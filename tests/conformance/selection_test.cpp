// Writing through index arrays and masks, and what the copies that they give remember.
#include <numeric>
#include <thread>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

std::int64_t downloads(const Profile& profile) {
  std::int64_t count = 0;
  for (const ProfileRow& row : profile.report().transfers)
    count += row.name == "download" ? row.count : 0;
  return count;
}

OA_BACKEND_SUITE(IndexedWrites);

TEST_P(IndexedWrites, GoThroughTheExpression) {
  const Array x = asarray({0, 1, 2, 3, 4, 5});
  const Array indices = asarray({4, -6, 4});
  x[indices] = asarray({7, 8, 9});
  EXPECT_TRUE(holds(x, {8, 1, 2, 3, 9, 5}));
  x[indices] += 10;
  EXPECT_TRUE(holds(x, {18, 1, 2, 3, 19, 5}));
  x[slice(1, none)][indices[slice(0, 1)]].assign(2.9);
  EXPECT_TRUE(holds(x, {18, 1, 2, 3, 19, 2}));
  x[x > 3] = asarray({-1, -2});
  EXPECT_TRUE(holds(x, {-1, 1, 2, 3, -2, 2}));
  x[x < 0] *= asarray({5, 6});
  EXPECT_TRUE(holds(x, {-5, 1, 2, 3, -12, 2}));
}

TEST_P(IndexedWrites, ANamedResultIsACopy) {
  const Array x = asarray({0, 1, 2, 3});
  const Array mask = x > 1;
  const Array indices = asarray({3, 0});
  Array listed = x[indices];
  const Array masked = x[mask];
  const Array unseen = x[mask];
  listed += 1;
  masked.to(device()) += 2;
  Array(x[indices].to(device())) = 50;
  EXPECT_TRUE(holds(x, {0, 1, 2, 3}));
  x[slice(2, none)] = 9;
  mask[0] = true;
  EXPECT_TRUE(holds(listed, {4, 1}));
  EXPECT_TRUE(holds(masked, {4, 5}));
  EXPECT_TRUE(holds(unseen, {2, 3}));
}

TEST_P(IndexedWrites, ANamedResultLetsGoOfItsOrigin) {
  constexpr std::int64_t size = 1 << 20;
  std::vector<Array> kept;
  const Profile profile;
  for (int step = 0; step < 8; ++step) {
    const Array x = arange(size, int32);
    x.wait();
    kept.push_back(step % 2 == 0 ? x[x == 5] : x[asarray({5})]);
    EXPECT_TRUE(holds(kept.back(), {5}));
  }
  EXPECT_LT(profile.report().peak_bytes, 2 * size * 4);
}

TEST_P(IndexedWrites, ThreadsMayShareAResultThatNoneHasSeen) {
  const Array x = arange(1000, int32);
  const Array shared = x[x < 3];
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int n = 0; n < 4; ++n) threads.emplace_back([&] { EXPECT_TRUE(holds(shared, {0, 1, 2})); });
}

TEST_P(IndexedWrites, TheLastOfEqualIndicesWins) {
  constexpr std::int64_t count = 300007;
  for (const std::int64_t columns : cases<std::int64_t>({1}, {3, 70})) {
    for (const int rows : {2, 5000}) {
      const Model indices = Model::sample(int32, {count / columns}, 1, -rows, rows - 1);
      std::vector<Real> expected(rows * columns, -1);
      for (std::int64_t i = 0; i < indices.size(); ++i) {
        const auto row = expected.begin() + (static_cast<int>(indices[i]) + rows) % rows * columns;
        std::iota(row, row + columns, i * columns);
      }
      const Array x = full({rows, columns}, -1, int32);
      x[indices.upload()] = reshape(arange(indices.size() * columns, int32), {-1, columns});
      EXPECT_TRUE(holds(x, expected));
    }
  }
}

TEST_P(IndexedWrites, RowsOfEveryLength) {
  for (const std::int64_t length : cases<std::int64_t>({3}, {2, 5, 8, 31, 64, 65, 1024, 1025})) {
    const Model x = Model::sample(int8, {2, 300, length}, 1, -99, 99);
    const Array backwards = arange(299, -1, -1);
    const Array taken = x.upload()[{slice(), backwards}];
    EXPECT_TRUE(matches(taken, x.at({slice(), slice(none, none, -1)}))) << length;
    const Array restored = zeros(x.shape(), int8);
    restored[{slice(), backwards}] = taken;
    EXPECT_TRUE(matches(restored, x)) << length;
  }
}

TEST_P(IndexedWrites, EveryType) {
  for (const DType dtype : cases<DType>({int8}, {all_dtypes.begin(), all_dtypes.end()})) {
    const Model values = Model::sample(dtype, {3}, 1, 1, 9);
    const Array x = zeros({4}, dtype);
    x[asarray({3, 1, 3})] = values.upload();
    EXPECT_TRUE(matches(x, Model(dtype, {0, values[1], 0, values[2]})));
    EXPECT_TRUE(matches(x[x != zeros({}, dtype)], Model(dtype, {values[1], values[2]})));
  }
}

TEST_P(IndexedWrites, AnOverlappingSourceIsReadFirst) {
  constexpr std::int64_t size = 100003;
  const Array x = arange(size);
  std::vector<Real> expected(size);
  std::iota(expected.rbegin(), expected.rend(), 0);
  x.wait();
  const Array earlier = x + 0;
  x[size - 1 - arange(size)] = x;
  EXPECT_TRUE(holds(x, expected));
  x[x] = earlier * 1;  // its own indices
  EXPECT_TRUE(holds(x, expected));
  x[asarray({0, 1})] = x[asarray({1, 0})];
  std::swap(expected[0], expected[1]);
  EXPECT_TRUE(holds(x, expected));
}

TEST_P(IndexedWrites, ABadOneThrowsAndStoresNothing) {
  const Array x = asarray({1, 2, 3, 4, 5, 6}, {3, 2});
  const Array bad = asarray({1, 3});
  OA_EXPECT_ERROR(x[bad] = 0, IndexError, "index 3", "extent 3");
  OA_EXPECT_ERROR(x[asarray({0, 1})] = x[bad], IndexError, "index 3");
  OA_EXPECT_ERROR(x[bad] += 1, IndexError, "index 3");
  OA_EXPECT_ERROR((x[{asarray({0}), asarray({-3})}] = 0), IndexError, "index -3", "extent 2");
  OA_EXPECT_ERROR(x[asarray({UINT64_MAX})] = 0, IndexError, "out of range");
  OA_EXPECT_ERROR(put_along_axis(x, asarray({2}, {1, 1}), 0), IndexError, "put_along_axis", "2");
  OA_EXPECT_ERROR(x[asarray({0})] = ones({3}), ShapeError, "(3,)", "(1, 2)");
  OA_EXPECT_ERROR(x[x > 4] = ones({3}), ShapeError, "(3,)", "(2,)");
  OA_EXPECT_ERROR((x[{bad, asarray({0, 0, 0})}]), ShapeError, "(2,)", "(3,)");
  OA_EXPECT_ERROR((x[{bad, bad, bad}]), IndexError, "too many");
  OA_EXPECT_ERROR(x[asarray({0})] += 0.5, TypeError, "in place");
  OA_EXPECT_ERROR(x[x > 4] /= 2, TypeError, "in place");
  OA_EXPECT_ERROR(x[asarray({0})] = INT64_MAX, ValueError, "does not fit");
  const Array wide = broadcast_to(x, {2, 3, 2});
  OA_EXPECT_ERROR(wide[asarray({0})] = 0, ValueError, "read-only");
  OA_EXPECT_ERROR(wide[wide > 0] = 0, ValueError, "read-only");
  EXPECT_TRUE(holds(x, {1, 2, 3, 4, 5, 6}));
}

TEST_P(IndexedWrites, OneValueUnderAMaskWaitsForNothing) {
  const Array x = asarray({1, -2, 3, -4, 5, 6}, {3, 2});
  const Array rows = asarray({true, false, true});
  const Array row = asarray({10, 20});
  const Profile profile;
  x[x < 0] = 0;
  x[rows] += row;
  EXPECT_EQ(profile.report().launches, 0);
  x[{rows, 0}] = 7;
  EXPECT_EQ(downloads(profile), 0);
  EXPECT_TRUE(holds(x, {7, 20, 3, 0, 7, 26}));
}

TEST_P(IndexedWrites, AFewElementsCostLittle) {
  const Array x = zeros({1 << 25}, int8);
  const Array indices = asarray({5, -1, 5});
  x.wait();
  const Profile profile;
  const Array old = x[indices];
  x[indices] = asarray<std::int8_t>({1, 2, 3});
  x[indices] += x[indices];
  EXPECT_LT(profile.report().peak_bytes, 1 << 20);
  for (const ProfileRow& row : profile.report().kernels) EXPECT_LT(row.bytes, 1000) << row.name;
  EXPECT_TRUE(holds(x[indices], {6, 4, 6}));
  EXPECT_TRUE(holds(old, {0, 0, 0}));
}

TEST_P(IndexedWrites, PutAlongAxis) {
  const Array x = zeros({2, 3}, int32);
  put_along_axis(x, asarray({2, 2, 0, -2}, {2, 2}), asarray({1, 2, 3, 4}, {2, 2}));
  EXPECT_TRUE(holds(x, {0, 0, 2, 3, 4, 0}));
  put_along_axis(x, asarray({1, 0, 1}, {1, 3}), 9, 0);
  EXPECT_TRUE(holds(x, {0, 9, 2, 9, 4, 9}));
  // One row meets every row of the indices.
  put_along_axis(x[slice(0, 1)], asarray({0, 1, 1, 2}, {2, 2}), asarray({5, 6, 7, 8}, {2, 2}));
  EXPECT_TRUE(holds(x, {5, 7, 8, 9, 4, 9}));
}

TEST_P(IndexedWrites, ReachSharedMemory) {
  std::vector<int> memory{0, 1, 2, 3};
  const Array x = wrap(memory);
  const Array before = x[x > 1];
  x[asarray({3, 2, 1, 0}).to(x.device())] = x;
  x[x == 3] += 4;
  EXPECT_EQ(memory, (std::vector{7, 2, 1, 0}));
  EXPECT_TRUE(holds(before, {2, 3}));
}

TEST_P(IndexedWrites, ComplexElementsMoveWhole) {
  using Values = std::vector<std::complex<float>>;
  const auto values = [](const Array& z) { return z.to_vector<std::complex<float>>(); };
  const Array z = asarray(Values{{1, 2}, {0, 0}, {0, 3}});
  const Array indices = asarray({2, 0, 2});
  EXPECT_EQ(values(take(z, indices)), (Values{{0, 3}, {1, 2}, {0, 3}}));
  EXPECT_TRUE(holds(nonzero(z)[0], {0, 2}));
  z[indices] = z;
  EXPECT_EQ(values(z), (Values{{0, 0}, {0, 0}, {0, 3}}));
  if (!exhaustive()) return;
  z[indices] += std::complex<float>(1, 1);
  z[z == 0] = 5;
  EXPECT_EQ(values(z), (Values{{1, 1}, {5, 0}, {1, 4}}));
  EXPECT_EQ(values(z[imag(z) > 0]), (Values{{1, 1}, {1, 4}}));
  EXPECT_EQ(values(take_along_axis(z, indices)), (Values{{1, 4}, {1, 1}, {1, 4}}));
  EXPECT_EQ(values(scatter_add(z, indices, z)), (Values{{6, 1}, {5, 0}, {3, 9}}));
  EXPECT_EQ(values(scatter_add(z, indices, 1)), (Values{{2, 1}, {5, 0}, {3, 4}}));
  OA_EXPECT_ERROR(real(z)[indices] = z, TypeError, "assign", "complex64");
  OA_EXPECT_ERROR(searchsorted(z, 1), TypeError, "searchsorted", "complex64");
}

OA_BACKEND_SUITE(Compaction);

TEST_P(Compaction, EveryDensityAndSize) {
  for (const std::int64_t size : cases<std::int64_t>({1000003}, threshold_sizes)) {
    const Twin x(Model::sample(float32, {size}, size, 0, 99));
    for (const int percent : {0, 1, 50, 99, 100}) {
      std::vector<Real> positions;
      std::vector<Real> values;
      for (std::int64_t i = 0; i < size; ++i) {
        if (x.model[i] >= percent) continue;
        positions.push_back(i);
        values.push_back(x.model[i]);
      }
      EXPECT_TRUE(holds(nonzero(x.array < percent)[0], positions)) << size << ", " << percent;
      EXPECT_TRUE(holds(x.array[x.array < percent], values)) << size << ", " << percent;
    }
  }
}

TEST_P(Compaction, OfPendingAndBroadcastArrays) {
  const Array table = asarray({1, 2, 3, 4, 5, 6}, {3, 2});
  EXPECT_TRUE(holds(sum(table, 1)[asarray({true, false, true})], {3, 11}));
  const Array all_true = broadcast_to(full({}, true), {300});
  EXPECT_EQ(sum(nonzero(all_true)[0]).item<int>(), 299 * 150);
  EXPECT_TRUE(holds(broadcast_to(table[{0, 1}], {300})[arange(300) % 100 == 0], {2, 2, 2}));
}

TEST_P(Compaction, AnyByteButZeroChoosesOneElement) {
  std::vector<std::uint8_t> bytes{0, 255, 0, 2};
  const Array mask = wrap_host(bytes.data(), {4}, bool_);
  EXPECT_TRUE(holds(nonzero(mask)[0], {1, 3}));
}

OA_BACKEND_SUITE(Subsets);

TEST_P(Subsets, AReductionOfOneIsOneKernel) {
  const Array x = asarray({1.0F, 2.0F, 3.0F, 4.0F});
  const Array indices = asarray({3, -3, 3});
  const auto expect_fused = [](const Array& result, Real expected) {
    const Profile profile;
    EXPECT_TRUE(holds(result, {expected}));
    EXPECT_EQ(profile.report().launches, 1);
  };
  expect_fused(sum(take(x, indices)), 10);
  expect_fused(dot(x[indices], x[indices]), 36);
  expect_fused(min(x[indices]), 2);
  expect_fused(max(take(x, indices)), 4);
}

}  // namespace
}  // namespace omniarray::test
