// Views, aliases and writes: laziness must not show.
#include "support/backends.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

static_assert(!std::is_assignable_v<Array&, int>, "`named = 0` must not compile");
static_assert(std::is_assignable_v<Array, int>, "`x[0] = 0` must");

const Slice backwards = slice(none, none, -1);

OA_BACKEND_SUITE(Views);

TEST_P(Views, SlicesClipAsInPython) {
  const Twin x(Model(int32, {0, 1, 2, 3, 4, 5, 6}));
  const std::vector<std::optional<std::int64_t>> bounds = {none, -9, -7, -3, -1, 0, 2, 6, 7, 9};
  for (const auto& start : bounds) {
    for (const auto& stop : bounds) {
      for (const std::int64_t step : {1, 2, 9, -1, -3}) {
        if (!sampled(7)) continue;
        const Twin view = x.at({slice(start, stop, step)});
        EXPECT_TRUE(matches(view.array, view.model))
            << testing::PrintToString(start) << ":" << testing::PrintToString(stop) << ":" << step;
      }
    }
  }
  EXPECT_TRUE(holds(x.array[slice(INT64_MIN, INT64_MAX, INT64_MAX)], {0}));
  EXPECT_TRUE(holds(x.array[slice(INT64_MAX, INT64_MIN, INT64_MIN)], {6}));
}

// Python's own answers, since the model clips by the same rule as the library.
TEST_P(Views, SlicesGiveWhatPythonGives) {
  const Array x = asarray({0, 1, 2, 3, 4, 5, 6});
  EXPECT_TRUE(holds(x[slice(-9, 9, 1)], {0, 1, 2, 3, 4, 5, 6}));
  EXPECT_TRUE(holds(x[slice(-3, none, 1)], {4, 5, 6}));
  EXPECT_TRUE(holds(x[slice(2, -1, 2)], {2, 4}));
  EXPECT_TRUE(holds(x[slice(7, none, 1)], {}));
  EXPECT_TRUE(holds(x[slice(6, 2, 1)], {}));
  EXPECT_TRUE(holds(x[slice(none, none, -1)], {6, 5, 4, 3, 2, 1, 0}));
  EXPECT_TRUE(holds(x[slice(9, -9, -3)], {6, 3, 0}));
  EXPECT_TRUE(holds(x[slice(-1, 0, -3)], {6, 3}));
  EXPECT_TRUE(holds(x[slice(none, -7, -3)], {6, 3}));
  EXPECT_TRUE(holds(x[slice(-9, none, -1)], {}));
  EXPECT_TRUE(holds(x[slice(2, 6, -1)], {}));
}

TEST_P(Views, ShapeFunctions) {
  const Array x = zeros({2, 1, 3, 4});
  EXPECT_EQ((x[{ellipsis, 0}].shape()), (Shape{2, 1, 3}));
  EXPECT_EQ((x[{-1, ellipsis, newaxis, slice(1, 3)}].shape()), (Shape{1, 3, 1, 2}));
  EXPECT_EQ(x.T().shape(), (Shape{4, 3, 1, 2}));
  EXPECT_EQ(permute_dims(x, {2, 0, -1, 1}).shape(), (Shape{3, 2, 4, 1}));
  EXPECT_EQ(expand_dims(x, -1).shape(), (Shape{2, 1, 3, 4, 1}));
  EXPECT_EQ(squeeze(x).shape(), (Shape{2, 3, 4}));
  EXPECT_EQ(reshape(x, {-1, 6}).shape(), (Shape{4, 6}));
  EXPECT_EQ(x.shape(-2), 3);
  EXPECT_EQ(x.ndim(), 4);
  EXPECT_EQ(x.size(), 24);
}

TEST_P(Views, EveryKindWritesThrough) {
  const Array x = zeros({2, 3}, int32);
  x.T()[{2, 0}] = 1;
  flip(x)[{0, 0}] = 2;
  flip(x, 1)[{1, 1}] = 3;
  reshape(x, {6})[3] = 4;
  squeeze(expand_dims(x, 1), 1)[{0, 0}] = 5;
  EXPECT_TRUE(holds(x, {5, 0, 1, 4, 3, 2}));
}

TEST_P(Views, ReshapeCopiesOnlyWhenItMust) {
  const Array x = asarray({0, 1, 2, 3, 4, 5, 6, 7}, {2, 4});
  const Array flattened = reshape(x.T(), {8});
  flattened[0] = 50;
  reshape(x[{slice(), slice(none, none, 2)}], {4})[3] = 60;
  EXPECT_TRUE(holds(x, {0, 1, 2, 3, 4, 5, 60, 7}));
  EXPECT_TRUE(holds(flattened, {50, 4, 1, 5, 2, 6, 3, 7}));
}

TEST_P(Views, HandlesAliasAndCopiesDetach) {
  const Array x = asarray({1, 2, 3});
  Array alias = x;
  const Array copy = x.copy();
  const Array cast = astype(x, int32);
  alias[0] = 10;
  copy[1] = 20;
  cast[2] = 30;
  alias = copy;
  EXPECT_TRUE(holds(x, {10, 2, 3}));
  EXPECT_TRUE(holds(alias, {1, 20, 3}));
  EXPECT_TRUE(holds(cast, {1, 2, 30}));
}

TEST_P(Views, AResultThatChangesNothingIsStillANewArray) {
  const Array x = asarray<std::int64_t>({1, 2}, {1, 2});
  for (const Array& result : {x + 0, floor(x), pow(x, 1), sum(x, 0), max(x, std::vector<int>{}),
                              cumulative_sum(x, 0), stack({x})}) {
    result.assign(9);
    EXPECT_TRUE(holds(result, {9, 9}));
    EXPECT_TRUE(holds(x, {1, 2}));
  }
}

TEST_P(Views, AReshapeOfASortedArrayWritesThrough) {
  const Array x = asarray<std::int64_t>({4, 1, 3, 2}, {2, 2});
  const Array values = sort(x, 0);
  const Array positions = argsort(x, 0);
  for (const Array& result : {values, positions}) reshape(result, {4})[1] = 9;
  EXPECT_TRUE(holds(values, {3, 9, 4, 2}));
  EXPECT_TRUE(holds(positions, {1, 9, 0, 1}));
}

TEST_P(Views, EqualExpressionsDoNotShareStorage) {
  const Array x = asarray({1, 2});
  const Array a = x + 1;
  const Array b = x + 1;
  eval(a, b, a);
  a[0] = 9;
  EXPECT_TRUE(holds(a, {9, 3}));
  EXPECT_TRUE(holds(b, {2, 3}));
}

OA_BACKEND_SUITE(Writes);

TEST_P(Writes, DoNotReachEarlierResults) {
  for (const std::int64_t size : {6, 100000}) {
    for (const Slice& window : {slice(), slice(2, 3), backwards}) {
      const Twin x(Model::sample(int32, {size}, 1));
      const Array y = x.array + 1;
      const Model old = function("add")(x.model, Model::scalar(1, int32));
      x.array[window] = 50;
      x.model.at({window}).assign(Model::scalar(50, int32));
      EXPECT_TRUE(matches(y, old));
      EXPECT_TRUE(matches(x.array, x.model));
    }
  }
}

TEST_P(Writes, ToAPendingArrayReachItsViewsButNotItsInputs) {
  const Array x = asarray({1, 2, 3});
  const Array y = x * 2;
  const Array view = y[slice(1, none)];
  const Array earlier = y + 1;
  y[1] = 50;
  EXPECT_TRUE(holds(view, {50, 6}));
  EXPECT_TRUE(holds(earlier, {3, 5, 7}));
  EXPECT_TRUE(holds(x, {1, 2, 3}));
}

TEST_P(Writes, AddingTheTranspose) {
  const Array x = reshape(arange(10000), {100, 100});
  x += x.T();
  EXPECT_EQ(sum(x).item<std::int64_t>(), 99990000);
}

TEST_P(Writes, AddingAShiftedView) {
  const Array a = asarray(std::vector<float>(20000, 1));
  a[slice(1, none)] += a[slice(none, -1)];
  EXPECT_TRUE(matches(a[slice(1, none)], Model::filled(float32, {19999}, 2)));
}

TEST_P(Writes, ThroughAReversedView) {
  const Array x = arange(6);
  const Array z = zeros({6});
  z[backwards] += 2 * x[backwards];
  EXPECT_TRUE(holds(z, {0, 2, 4, 6, 8, 10}));
}

TEST_P(Writes, AnOverlappingSourceActsAsACopy) {
  const std::vector<std::pair<std::vector<Index>, std::vector<Index>>> overlaps = {
      {{slice(1, none)}, {slice(none, -1)}},
      {{slice(), slice(none, -1)}, {slice(), slice(1, none)}},
      {{slice()}, {backwards, backwards}},
      {{slice()}, {3}},
      {{slice()}, {0, 0}},
      {{slice(), 2}, {5}},
      {{slice(0, 8, 2)}, {slice(0, 4)}},
      {{slice(0, none, 2)}, {slice(1, none, 2)}}};
  for (const std::int64_t side : {300, 8}) {
    for (const auto& [to, from] : overlaps) {
      if (!sampled(3)) continue;
      const Twin x(Model::sample(int32, {side, side}, 1, -999, 999));
      x.array.at(to) -= x.array.at(from);
      x.model.at(to).assign(function("subtract")(x.model.at(to), x.model.at(from)));
      EXPECT_TRUE(matches(x.array, x.model));
    }
  }
}

// Longer than a block, within which every load may come before the first store.
TEST_P(Writes, ASourceThatSharesOneElementActsAsACopy) {
  const std::vector<Slice> low = {slice(0, 2000), slice(1999, none, -1)};
  const std::vector<Slice> high = {slice(1999, none), slice(none, 1998, -1)};
  for (const Slice& a : low) {
    for (const Slice& b : high) {
      for (const auto& [to, from] : {std::pair(a, b), std::pair(b, a)}) {
        const Twin x(Model::sample(int32, {3999}, 1, -999, 999));
        x.array[to] = x.array[from];
        x.model.at({to}).assign(x.model.at({from}));
        EXPECT_TRUE(matches(x.array, x.model));
      }
    }
  }
}

TEST_P(Writes, OfAResultGatheredOrReducedFromTheTarget) {
  const Array x = asarray<std::int64_t>({2, 0, 3, 1});
  x.assign(take(x, x));
  EXPECT_TRUE(holds(x, {3, 2, 1, 0}));
  x -= sum(x);
  EXPECT_TRUE(holds(x, {-3, -4, -5, -6}));
  x[backwards] = cumulative_sum(x);
  EXPECT_TRUE(holds(x, {-18, -12, -7, -3}));
}

TEST_P(Writes, EveryCompoundAssignment) {
  const Array x = asarray({100, -7});
  x += 5;
  x -= asarray({1, 2});
  x *= 3;
  x %= 100;
  x <<= 2;
  x |= 3;
  x &= 0xFE;
  x ^= 0x10;
  x >>= 1;
  EXPECT_TRUE(holds(x, {17, 57}));
  const Array real = asarray<float>({1, 3});
  real /= asarray({4.0, 2.0});
  EXPECT_TRUE(matches(real, Model(float32, {0.25, 1.5})));
}

TEST_P(Writes, CastToTheTargetsType) {
  const Array x = zeros({3}, uint8);
  x.assign(asarray({300.0, -5.0, 2.75}));
  EXPECT_TRUE(holds(x, {255, 0, 2}));
}

TEST_P(Writes, ThroughABroadcastViewAreErrors) {
  const Array x = asarray({1, 2, 3});
  const Array wide = broadcast_to(x, {2, 3});
  OA_EXPECT_ERROR(wide.assign(0), ValueError, "read-only");
  OA_EXPECT_ERROR(wide += 1, ValueError, "read-only");
  OA_EXPECT_ERROR(wide[0] = 0, ValueError, "read-only");
  x[1] = 7;
  EXPECT_TRUE(holds(wide, {1, 7, 3, 1, 7, 3}));
}

}  // namespace
}  // namespace omniarray::test
