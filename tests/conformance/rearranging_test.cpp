// Moving axes, and rolling, repeating and picking entries.
#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/folds.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

// The entries `source(0)`, ... `source(count - 1)` along an axis.
Model picked(const Model& x, int axis, std::int64_t count,
             const std::function<std::int64_t(std::int64_t)>& source) {
  std::vector<Real> indices(count);
  for (std::int64_t i = 0; i < count; ++i) indices[i] = source(i);
  return expected_take(x, Model(int64, indices), axis);
}

OA_BACKEND_SUITE(Rearranging);

TEST_P(Rearranging, MovedAxesAreViews) {
  const Twin x(Model::sample(int32, {2, 3, 4}, 1));
  EXPECT_TRUE(matches(moveaxis(x.array, 0, -1), x.model.permute_dims({1, 2, 0})));
  EXPECT_TRUE(matches(moveaxis(x.array, {0, 1}, {-1, 1}), x.model.permute_dims({2, 1, 0})));
  EXPECT_TRUE(matches(matrix_transpose(x.array), x.model.permute_dims({0, 2, 1})));
  const std::vector<Array> slabs = unstack(matrix_transpose(x.array), -1);
  ASSERT_EQ(slabs.size(), 3);
  slabs[1].assign(50);
  x.model.at({slice(), 1}).assign(Model::filled(int32, {}, 50));
  EXPECT_TRUE(matches(x.array, x.model));
  EXPECT_TRUE(unstack(zeros({0, 2})).empty());

  OA_EXPECT_ERROR(moveaxis(x.array, {0, 1}, 2), AxisError, "moveaxis", "2 axes");
  OA_EXPECT_ERROR(moveaxis(x.array, {0, 1}, {2, -1}), AxisError, "moveaxis", "twice");
  OA_EXPECT_ERROR(matrix_transpose(ones({3})), ShapeError, "matrix_transpose");
  OA_EXPECT_ERROR(unstack(ones({})), AxisError, "unstack");
}

TEST_P(Rearranging, Broadcasting) {
  EXPECT_EQ(oa::broadcast_shapes({{3, 1}, {0}, {2, 1, 1}}), (Shape{2, 3, 0}));
  EXPECT_EQ(oa::broadcast_shapes({}), Shape{});
  const std::vector<Array> both = broadcast_arrays({asarray({1, 2}, {2, 1}), asarray({5, 6})});
  EXPECT_TRUE(matches(both[0], Model(int32, {2, 2}, {1, 1, 2, 2})));
  EXPECT_TRUE(matches(both[1], Model(int32, {2, 2}, {5, 6, 5, 6})));
  OA_EXPECT_ERROR(oa::broadcast_shapes({{2}, {3}}), ShapeError, "broadcast_shapes", "(2,)", "(3,)");
  OA_EXPECT_ERROR(broadcast_arrays({ones({2}), ones({3})}), ShapeError, "broadcast_arrays");
}

TEST_P(Rearranging, RollRepeatAndTileOnEveryLayout) {
  for (const Layout layout : all_layouts) {
    for (const int axis : {0, 1}) {
      if (!sampled(7)) continue;
      SCOPED_TRACE(layout_name(layout));
      const Twin x = lay_out(Model::sample(int16, {5, 67}, 1), layout);
      const std::int64_t n = x.model.shape()[axis];
      for (const std::int64_t shift : {INT64_MIN, -1L, 3L, n, 1000L}) {
        EXPECT_TRUE(matches(roll(x.array, shift, axis - 2), picked(x.model, axis, n, [&](auto i) {
                              return (i + n - shift % n) % n;
                            })));
      }
      EXPECT_TRUE(matches(repeat(x.array, 3, axis),
                          picked(x.model, axis, 3 * n, [](auto i) { return i / 3; })));
      EXPECT_TRUE(matches(tile(x.array, axis == 0 ? Shape{2, 1} : Shape{2}),
                          picked(x.model, axis, 2 * n, [&](auto i) { return i % n; })));
    }
  }
}

TEST_P(Rearranging, RollOfLongRows) {
  for (const std::int64_t n : {65535, 65536}) {
    const Twin x(Model::sample(int16, {2, n}, 1));
    EXPECT_TRUE(
        matches(roll(x.array, -5, 1), picked(x.model, 1, n, [&](auto i) { return (i + 5) % n; })));
  }
}

TEST_P(Rearranging, RollFlattensOrTakesSeveralAxes) {
  const Array x = asarray({0, 1, 2, 3, 4, 5}, {2, 3});
  EXPECT_TRUE(matches(roll(x, 1), Model(int32, {2, 3}, {5, 0, 1, 2, 3, 4})));
  EXPECT_TRUE(holds(roll(x, {1, -1}, {0, 1}), {4, 5, 3, 1, 2, 0}));
  EXPECT_EQ(roll(zeros({0, 2}), 1, 0).shape(), (Shape{0, 2}));
  OA_EXPECT_ERROR(roll(x, 1, 2), AxisError, "roll");
  OA_EXPECT_ERROR(roll(x, {1, 2, 3}, {0, 1}), ValueError, "roll", "3 shifts");
}

TEST_P(Rearranging, RepeatAndTileTakeAnyCounts) {
  const Array x = asarray({1, 2, 3, 4}, {2, 2});
  EXPECT_TRUE(matches(repeat(x, asarray({0, 3, 0, 1})), Model(int32, {2, 2, 2, 4})));
  EXPECT_TRUE(matches(repeat(x, asarray({2, 0}), 1), Model(int32, {2, 2}, {1, 1, 3, 3})));
  EXPECT_TRUE(holds(repeat(x, asarray({2})), {1, 1, 2, 2, 3, 3, 4, 4}));
  EXPECT_EQ(repeat(x, asarray({0, 0}), 0).shape(), (Shape{0, 2}));
  EXPECT_EQ(repeat(x, 0, 1).shape(), (Shape{2, 0}));
  EXPECT_TRUE(matches(tile(x[0], {2, 1, 2}), Model(int32, {2, 1, 4}, {1, 2, 1, 2, 1, 2, 1, 2})));
  EXPECT_EQ(tile(x, {0}).shape(), (Shape{2, 0}));

  OA_EXPECT_ERROR(repeat(x, -1), ValueError, "repeat", "-1");
  OA_EXPECT_ERROR(repeat(x, asarray({1, -2}), 0), ValueError, "repeat", "-2");
  OA_EXPECT_ERROR(repeat(x, asarray({1, 2, 3}), 0), ShapeError, "repeat", "(3,)");
  OA_EXPECT_ERROR(repeat(x, asarray({1.0, 2.0}), 0), TypeError, "repeat");
  OA_EXPECT_ERROR(repeat(x, INT64_MAX), ShapeError, "repeat", "too many");
  OA_EXPECT_ERROR(tile(x, {-1}), ValueError, "tile", "-1");
  OA_EXPECT_ERROR(tile(x, {1L << 40, 1L << 40}), ShapeError, "tile", "too many");
}

TEST_P(Rearranging, CopiesStayCopiesWhenNothingMoves) {
  const Array x = asarray({1, 2});
  for (const Array& copy : {roll(x, 0), repeat(x, 1), tile(x, {}), diff(x, {.n = 0})}) {
    copy[0] = 9;
    EXPECT_TRUE(holds(copy, {9, 2}));
  }
  EXPECT_TRUE(holds(x, {1, 2}));
}

TEST_P(Rearranging, TakeAlongAxis) {
  for (const Layout layout : all_layouts) {
    if (!sampled(4)) continue;
    const Twin x = lay_out(Model::sample(float32, {7, 9}, 1), layout);
    const Twin indices = lay_out(Model::sample(int8, {7, 40}, 2, -9, 8), layout);
    std::vector<Real> values(indices.model.size());
    for (std::int64_t i = 0; i < indices.model.size(); ++i) {
      values[i] = x.model[i / 40 * 9 + (static_cast<int>(indices.model[i]) + 9) % 9];
    }
    const Model expected(float32, {7, 40}, values);
    EXPECT_TRUE(matches(take_along_axis(x.array, indices.array), expected));
    EXPECT_TRUE(matches(take_along_axis(x.array.T(), indices.array.T(), 0).T(), expected));
  }
  const Array x = asarray({1, 2, 3, 4}, {2, 2});
  EXPECT_TRUE(holds(take_along_axis(x, asarray({1, 1, 0}, {1, 3})), {2, 2, 1, 4, 4, 3}));
  EXPECT_EQ(take_along_axis(x, zeros({2, 0}, int64)).shape(), (Shape{2, 0}));
  OA_EXPECT_ERROR(take_along_axis(x, asarray({1, 2, 0}, {1, 3})).wait(), IndexError,
                  "take_along_axis");
  OA_EXPECT_ERROR(take_along_axis(x, asarray({0})), ShapeError, "take_along_axis", "(1,)");
  OA_EXPECT_ERROR(take_along_axis(x, zeros({3, 1}, int64)), ShapeError, "take_along_axis");
}

}  // namespace
}  // namespace omniarray::test
