// Binary searches, nonzero, and indexing with arrays.
#include <algorithm>
#include <cmath>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/folds.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

bool sorts_before(Real a, Real b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

Model positions_of_nonzero(const Model& x, std::int64_t stride, std::int64_t extent) {
  std::vector<Real> positions;
  for (std::int64_t i = 0; i < x.size(); ++i) {
    const std::int64_t position = i / stride % extent;
    if (x[i] != 0) positions.push_back(position);
  }
  return {int64, positions};
}

OA_BACKEND_SUITE(Searching);

TEST_P(Searching, SearchsortedFindsBothSidesOfTies) {
  for (const DType dtype : cases<DType>({float32}, {bool_, int8, uint64, float64})) {
    const std::vector<Real> edges = edge_values(dtype);
    const Twin wanted(Model(dtype, edges));
    for (const std::size_t length : cases<std::size_t>({0, 100}, {1, 2, 3, 64, 70001})) {
      std::vector<Real> table(length);
      for (std::size_t i = 0; i < length; ++i) table[i] = edges[i / 2 % edges.size()];
      std::ranges::sort(table, sorts_before);
      std::vector<Real> first;
      std::vector<Real> last;
      for (const Real value : edges) {
        const auto ties = std::ranges::equal_range(table, value, sorts_before);
        first.push_back(ties.begin() - table.begin());
        last.push_back(ties.end() - table.begin());
      }
      const Array sorted = lay_out(Model(dtype, table), Layout::reversed).array;
      Batch batch;
      batch.expect("left", searchsorted(sorted, wanted.array), Model(int64, first));
      batch.expect("right", searchsorted(sorted, wanted.array, Side::right), Model(int64, last));
      batch.check();
    }
  }
  EXPECT_TRUE(matches(searchsorted(asarray({1, 2, 3}), 2.5), Model::filled(int64, {}, 2)));
  OA_EXPECT_ERROR(searchsorted(ones({2, 2}), 1), ShapeError, "searchsorted", "(2, 2)");
}

TEST_P(Searching, SearchsortedFusesWhateverTheTable) {
  for (const std::int64_t length : cases<std::int64_t>({7}, {1, 2, 1000, 100000})) {
    const Array wanted = arange(length) * 2 + 0.5;
    const Array sorted = arange(length, int32) * 2;
    EXPECT_EQ(sum(searchsorted(sorted, wanted)).item<std::int64_t>(), length * (length + 1) / 2);
  }
  const Array same = broadcast_to(full({}, 3), {std::int64_t{1} << 59});
  const Array found = searchsorted(same, asarray({2, 3}), Side::right);
  EXPECT_TRUE(holds(found, {0, 0x1p59}));
}

TEST_P(Searching, SearchsortedComparesSignedAndUnsignedExactly) {
  const Array signed_ones = asarray<std::int64_t>({-1, INT64_MAX - 1, INT64_MAX});
  const Array unsigned_ones = asarray<std::uint64_t>({INT64_MAX - 1, INT64_MAX, UINT64_MAX});
  EXPECT_TRUE(holds(searchsorted(signed_ones, unsigned_ones), {1, 2, 3}));
  EXPECT_TRUE(holds(searchsorted(unsigned_ones, signed_ones), {0, 0, 1}));
}

TEST_P(Searching, SearchsortedFollowsASorter) {
  const Array x = asarray({30, 10, 20, 10});
  const Array wanted = asarray({10, 25});
  EXPECT_TRUE(holds(searchsorted(x, wanted, Side::right, asarray({1, -1, 2, 0})), {2, 3}));
  OA_EXPECT_ERROR(searchsorted(x, wanted, Side::left, asarray({1, 3, 2, 4})).wait(), IndexError,
                  "searchsorted", "index 4");
  OA_EXPECT_ERROR(searchsorted(x, wanted, Side::left, wanted), ShapeError, "(2,)", "(4,)");
}

TEST_P(Searching, HistogramBetweenEdges) {
  const Array x = asarray<float>({-1, 0, 0.5, 1, 1, 4, 4.5, NAN}, {2, 4});
  const Array edges = asarray({0, 1, 1, 4});
  const Histogram result = histogram(x, edges);
  EXPECT_TRUE(matches(result.counts, Model(int64, {2, 0, 3})));
  EXPECT_TRUE(holds(result.edges, {0, 1, 1, 4}));
  EXPECT_TRUE(holds(histogram(x, edges, {.weights = x}).counts, {0.5, 0, 6}));
  EXPECT_TRUE(holds(histogram(x, asarray({-INFINITY, 1.0F, INFINITY})).counts, {3, 4}));
  OA_EXPECT_ERROR(histogram(x, asarray({1, 0})), ValueError, "histogram", "descend");
  OA_EXPECT_ERROR(histogram(x, asarray({1})), ShapeError, "histogram", "(1,)");
  OA_EXPECT_ERROR((histogram(x, edges, {.range = {{0, 1}}})), ValueError, "histogram", "range");
}

TEST_P(Searching, NonzeroAndMasksOnEveryLayout) {
  for (const Layout layout : all_layouts) {
    if (!sampled(7)) continue;
    SCOPED_TRACE(layout_name(layout));
    const Twin x = lay_out(Model::sample(int8, {130, 257}, 1, -1, 1), layout);
    const std::vector<Array> positions = nonzero(x.array);
    ASSERT_EQ(positions.size(), 2);
    EXPECT_TRUE(matches(positions[0], positions_of_nonzero(x.model, 257, 130)));
    EXPECT_TRUE(matches(positions[1], positions_of_nonzero(x.model, 1, 257)));
    const Model flat = x.model.reshape({x.model.size()});
    EXPECT_TRUE(matches(x.array[x.array != 0],
                        expected_take(flat, positions_of_nonzero(flat, 1, flat.size()), 0)));
  }
}

TEST_P(Searching, NonzeroAtTheExtremes) {
  EXPECT_TRUE(holds(nonzero(asarray({not_a_number, -0.0, 0x1p-1074}))[0], {0, 2}));
  EXPECT_TRUE(holds(nonzero(asarray({1.0, 0.0}))[0], {0}));
  EXPECT_TRUE(holds(nonzero(asarray({0.0, 0.0}))[0], {}));
  EXPECT_TRUE(holds(nonzero(zeros({2, 0}))[1], {}));
  OA_EXPECT_ERROR(nonzero(ones({})), ShapeError, "nonzero");
}

TEST_P(Searching, ArraysIndexTheFirstAxes) {
  const Array x = asarray({1, 2, 3, 4, 5, 6}, {3, 2});
  const Array mask = asarray({true, false, true});
  EXPECT_TRUE(matches(x[mask], Model(int32, {2, 2}, {1, 2, 5, 6})));
  EXPECT_TRUE(matches(x[asarray({-1, 0})], Model(int32, {2, 2}, {5, 6, 1, 2})));
  EXPECT_EQ(x[full({}, true)].shape(), (Shape{1, 3, 2}));
  EXPECT_EQ(x[zeros({3}, bool_)].shape(), (Shape{0, 2}));

  OA_EXPECT_ERROR(x[asarray({3, 0})].wait(), IndexError, "index", "3");
  OA_EXPECT_ERROR(x[asarray({true, false})], IndexError, "index", "(2,)", "(3, 2)");
  OA_EXPECT_ERROR(x[ones({2}, float32)], TypeError, "index", "float32");
}

}  // namespace
}  // namespace omniarray::test
