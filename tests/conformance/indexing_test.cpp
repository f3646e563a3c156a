// take and scatter_add, and who sees an index that is out of range.
#include <thread>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/folds.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

// Valid indices into an axis of this extent, negative ones included.
Model indices_into(std::int64_t extent, const Shape& shape, DType dtype = int64) {
  return Model::sample(dtype, shape, 3, -static_cast<int>(extent), static_cast<int>(extent) - 1);
}

void check_take(const Twin& x, const Twin& indices, int axis) {
  EXPECT_TRUE(
      matches(take(x.array, indices.array, axis), expected_take(x.model, indices.model, axis)))
      << "along axis " << axis << " with " << name(indices.model.dtype()) << " indices";
}

void check_scatter_add(const Twin& x, const Twin& indices, const Twin& values) {
  EXPECT_TRUE(matches(scatter_add(x.array, indices.array, values.array),
                      expected_scatter_add(x.model, indices.model, values.model)))
      << "adding " << describe(values.model.dtype(), values.model.shape());
  EXPECT_TRUE(matches(x.array, x.model));
}

OA_BACKEND_SUITE(Take);

TEST_P(Take, EachAxisOfEveryLayout) {
  for (const Layout layout : all_layouts) {
    SCOPED_TRACE(layout_name(layout));
    const Twin x = lay_out(Model::sample(float32, {6, 35, 9}, 1, -999, 999), layout);
    for (const int axis : {0, 1, 2}) {
      for (const Shape& shape : std::vector<Shape>{{40}, {}, {3, 5}, {0}}) {
        if (sampled(13)) check_take(x, Twin(indices_into(x.model.shape()[axis], shape)), axis);
      }
    }
  }
}

TEST_P(Take, IndicesThatAreKnownToBeZeroMayBeNarrow) {
  for (const DType dtype : {int8, int32}) {
    const Array indices = zeros({1000}, dtype);
    eval(indices);
    EXPECT_EQ(sum(take(asarray({7, 8}), indices)).item<int>(), 7000);
    EXPECT_EQ(sum(take(ones({3, 200}, int32), indices, 0)).item<int>(), 200'000);
    EXPECT_TRUE(holds(scatter_add(asarray({1, 2}), indices, 1), {1001, 2}));
  }
}

TEST_P(Take, EveryTypeOfIndex) {
  const Twin x(Model::sample(int16, {300}, 1, -999, 999));
  for (const DType dtype : cases<DType>({int8, uint64}, {uint8, int16, uint16, int32, uint32})) {
    check_take(x, lay_out(indices_into(300, {70001}, dtype), Layout::stepped), 0);
  }
}

TEST_P(Take, FlattensInRowMajorOrderWithoutAnAxis) {
  const Array x = reshape(arange(6), {2, 3}).T();
  EXPECT_TRUE(holds(take(x, asarray({1, 2, -1})), {3, 1, 5}));
}

TEST_P(Take, FromAndWithPendingArrays) {
  const Array x = arange(10) * 10;
  EXPECT_TRUE(holds(take(x, take(asarray({4, 5, 6}), arange(3) - 1) + 1), {70, 50, 60}));
  EXPECT_TRUE(holds(sum(take(x, asarray({1, 1, -1}))), {110}));
}

OA_BACKEND_SUITE(ScatterAdd);

TEST_P(ScatterAdd, FewAndManyBins) {
  for (const std::int64_t bins : cases<std::int64_t>({3, 1000003}, {1, 64, 257, 4097, 65537})) {
    const Twin x(Model::sample(float32, {bins}, 1));
    for (const std::int64_t items : cases<std::int64_t>({33, 200003}, {0, 1, 1025})) {
      check_scatter_add(x, Twin(indices_into(bins, {items})),
                        Twin(Model::sample(float32, {items}, 2)));
    }
  }
}

TEST_P(ScatterAdd, EveryTypeOfNumber) {
  for (const DType dtype :
       cases<DType>({int8, int64}, {uint8, int16, uint16, int32, uint32, uint64, float64})) {
    for (const std::int64_t bins : cases<std::int64_t>({5}, {70001})) {
      check_scatter_add(Twin(Model::sample(dtype, {bins}, 1)),
                        Twin(indices_into(bins, {9001}, int32)),
                        Twin(Model::sample(dtype, {9001}, 2, -100, 100)));
    }
  }
}

TEST_P(ScatterAdd, RowsOfEveryLayout) {
  for (const Shape& shape : std::vector<Shape>{{7, 3}, {300, 100}, {5, 2, 3}, {70001, 2}, {4, 1}}) {
    for (const Layout layout : all_layouts) {
      if (!sampled(7)) continue;
      SCOPED_TRACE(layout_name(layout));
      Shape items = shape;
      items[0] = 2003;
      check_scatter_add(lay_out(Model::sample(float64, shape, 1), layout),
                        lay_out(indices_into(shape[0], {2003}), layout),
                        lay_out(Model::sample(float64, items, 2), layout));
    }
  }
}

TEST_P(ScatterAdd, ValuesBroadcast) {
  const Array keys = asarray({2, 0, 2, -1});
  EXPECT_TRUE(holds(scatter_add(zeros({3}, int64), keys, 1), {1, 0, 3}));
  EXPECT_TRUE(
      holds(scatter_add(zeros({3, 2}, int32), keys, asarray({1, 10})), {1, 10, 0, 0, 3, 30}));
}

TEST_P(ScatterAdd, OfAnotherSumWithTheSameKeys) {
  const Array x = asarray({1, 10});
  const Array keys = asarray({1, 1});
  EXPECT_TRUE(holds(scatter_add(x, keys, scatter_add(x, keys, x)), {1, 32}));
}

TEST_P(ScatterAdd, ToZerosThatWereWrittenOrAreWrittenLater) {
  const Array keys = asarray({2, 0, 2, -1});
  const Array x = zeros({3}, int64);
  const Array first = scatter_add(x, keys, 1);
  x[1] = 5;
  first[0] = 9;
  EXPECT_TRUE(holds(scatter_add(x, keys, 1), {1, 5, 3}));
  EXPECT_TRUE(holds(first, {9, 0, 3}));
}

TEST_P(ScatterAdd, ANaNStaysInItsBin) {
  const Array sums =
      scatter_add(zeros({4}), asarray({0, 1, 2, 0}), asarray({1.0, not_a_number, infinity, 2.0}));
  EXPECT_TRUE(holds(sums, {3, not_a_number, infinity, 0}));
}

TEST_P(ScatterAdd, LongFloat32SumsStayAccurate) {
  constexpr std::int64_t items = 2000003;
  const Twin keys(Model::filled(int32, {items}, 1));
  const Twin values(Model::filled(float32, {items}, 0.1F));
  for (const std::int64_t bins : {3, 1000003}) {
    const Twin x(Model::filled(float32, {bins}, 0));
    EXPECT_TRUE(matches(scatter_add(x.array, keys.array, values.array),
                        expected_scatter_add(x.model, keys.model, values.model), accurate_sum));
  }
}

OA_BACKEND_SUITE(IndexErrors);

Array table() { return asarray({10, 20, 30}); }
Array take_at(std::int64_t index) { return take(table(), asarray<std::int64_t>({0, index})); }

TEST_P(IndexErrors, NameTheOperationAndTheIndex) {
  for (const std::int64_t index :
       {std::int64_t{3}, std::int64_t{-4}, std::int64_t{1} << 32, INT64_MAX, INT64_MIN}) {
    const Array taken = take_at(index);
    OA_EXPECT_ERROR(taken.wait(), IndexError, "take", std::to_string(index));
    const Array added = scatter_add(table(), asarray<std::int64_t>({0, index}), 1);
    OA_EXPECT_ERROR(added.to_vector<int>(), IndexError, "scatter_add", std::to_string(index));
  }
}

TEST_P(IndexErrors, AHugeUnsignedIndexIsNotANegativeOne) {
  OA_EXPECT_ERROR(take(table(), asarray<std::uint64_t>({UINT64_MAX})).wait(), IndexError, "take");
}

TEST_P(IndexErrors, AnEmptyAxisHasNoValidIndex) {
  OA_EXPECT_ERROR(take(zeros({0}), asarray({0})).wait(), IndexError, "take");
  OA_EXPECT_ERROR(scatter_add(zeros({0}), asarray({0}), 1).wait(), IndexError, "scatter_add");
}

TEST_P(IndexErrors, OneBadIndexAmongManyIsFound) {
  std::vector<std::int64_t> indices(300007, 1);
  indices.back() = 3;
  OA_EXPECT_ERROR(take(table(), asarray(indices)).wait(), IndexError, "take");
  OA_EXPECT_ERROR(scatter_add(table(), asarray(indices), 1).wait(), IndexError, "scatter_add");
}

TEST_P(IndexErrors, ReachEveryDependantEveryTime) {
  const Array bad = take_at(7);
  const Array fused = sum(bad + 1);
  OA_EXPECT_ERROR(fused.item<int>(), IndexError, "take");
  for (int attempt = 0; attempt < 2; ++attempt) OA_EXPECT_ERROR(bad.wait(), IndexError, "take");
  OA_EXPECT_ERROR((bad * 2).wait(), IndexError, "take");
  OA_EXPECT_ERROR(bad[0].item<int>(), IndexError, "take");
  OA_EXPECT_ERROR(bad.copy().wait(), IndexError, "take");
  OA_EXPECT_ERROR(bad.descriptor(), IndexError, "take");
  OA_EXPECT_ERROR(bad.to(Device("serial")).wait(), IndexError, "take");
}

TEST_P(IndexErrors, ReachAnArrayThatTheResultIsWrittenTo) {
  const Array target = table();
  const Array earlier = target + 1;
  target[slice(0, 2)] = take_at(7);
  OA_EXPECT_ERROR(target.wait(), IndexError, "take");
  EXPECT_TRUE(holds(earlier, {11, 21, 31}));
}

TEST_P(IndexErrors, SpareArraysThatShareTheKernel) {
  const Array indices = asarray<std::int64_t>({0, 7});
  const Array bad = take(table(), indices);
  const Array good = take(table(), indices % 3);
  const Array plain = indices + 1;
  eval(bad, good, plain);
  EXPECT_NO_THROW(synchronize());
  EXPECT_TRUE(holds(good, {10, 20}));
  EXPECT_TRUE(holds(plain, {1, 8}));
  OA_EXPECT_ERROR(bad.wait(), IndexError, "take");
}

// A position is known to be valid for an axis as long as the one it came from, and no shorter.
TEST_P(IndexErrors, AreFoundInPositions) {
  const Array positions = argmax(asarray({1, 2, 3, 4, 4, 3, 2, 1}, {2, 4}), 1);
  OA_EXPECT_ERROR(take(table(), positions).wait(), IndexError, "take");
  OA_EXPECT_ERROR(scatter_add(table(), positions, 1).wait(), IndexError, "scatter_add");
}

TEST_P(IndexErrors, AreFoundInValidIndicesThatWereThenWritten) {
  for (const Array& indices : {zeros({2}, int64), argmin(asarray({1, 2, 4, 3}, {2, 2}), 1)}) {
    const Array earlier = take(table(), indices);
    earlier.wait();
    indices[1] = 7;
    OA_EXPECT_ERROR(take(table(), indices).wait(), IndexError, "take");
  }
}

TEST_P(IndexErrors, SurviveALongChainOfChecks) {
  const Array indices = asarray<std::int64_t>({1, 0});
  Array x = take_at(7);
  for (int i = 0; i < 100; ++i) {
    x = take(x, indices);
    eval(x);
  }
  OA_EXPECT_ERROR(x.wait(), IndexError, "take", "7");
}

TEST_P(IndexErrors, DieWithTheirArray) {
  eval(take_at(7));
  EXPECT_TRUE(holds(take_at(2), {10, 30}));
}

TEST_P(IndexErrors, StayInTheThreadThatMadeThem) {
  constexpr int rounds = 100;
  const std::jthread failing([&] {
    const DeviceScope scope(device());
    for (int i = 0; i < rounds; ++i) OA_EXPECT_ERROR(take_at(7).wait(), IndexError, "take");
  });
  for (int i = 0; i < rounds; ++i) {
    EXPECT_NO_THROW(EXPECT_TRUE(holds(take_at(2), {10, 30})));
    EXPECT_NO_THROW(synchronize());
  }
}

}  // namespace
}  // namespace omniarray::test
