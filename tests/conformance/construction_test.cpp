// Ranges, diagonals, grids and facts about types.
#include <cmath>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

// `x` where `keeps(column - row)`, and 0 elsewhere.
Model banded(const Model& x, const std::function<bool(std::int64_t)>& keeps) {
  const std::int64_t rows = x.shape()[x.ndim() - 2];
  const std::int64_t columns = x.shape().back();
  std::vector<Real> values = x.values();
  for (std::int64_t i = 0; i < x.size(); ++i) {
    if (!keeps(i % columns - i / columns % rows)) values[i] = 0;
  }
  return {x.dtype(), x.shape(), std::move(values)};
}

OA_BACKEND_SUITE(Construction);

TEST_P(Construction, EmptyArraysCanBeFilled) {
  const Array x = empty({2, 2}, int16);
  fill(x, 3);
  fill(x[1], -1);
  EXPECT_TRUE(matches(x, Model(int16, {2, 2}, {3, 3, -1, -1})));
  EXPECT_EQ(describe(empty_like(x).dtype(), empty_like(x).shape()), "int16 (2, 2)");
  OA_EXPECT_ERROR(empty({-1}), ShapeError, "empty");
}

TEST_P(Construction, Linspace) {
  EXPECT_TRUE(matches(linspace(2, 3, 5), Model(float64, {2, 2.25, 2.5, 2.75, 3})));
  EXPECT_TRUE(holds(linspace(1, 0, 4, {.endpoint = false}), {1, 0.75, 0.5, 0.25}));
  EXPECT_TRUE(matches(linspace(-2, 1, 5, {.dtype = int8}), Model(int8, {-2, -2, -1, 0, 1})));
  EXPECT_TRUE(holds(linspace(5, 9, 1), {5}));
  EXPECT_TRUE(holds(linspace(5, 9, 0), {}));
  // 49 steps of 1/49 fall short of 1.
  EXPECT_EQ(linspace(0, 1, 50).to_vector<double>().back(), 1);
  EXPECT_TRUE(holds(linspace(0, 0x1p-1074, 4), {0, 0, 0x1p-1074, 0x1p-1074}));
  OA_EXPECT_ERROR(linspace(0, 1, -1), ShapeError, "linspace", "-1");
}

TEST_P(Construction, Eye) {
  EXPECT_TRUE(matches(eye(2), Model(float64, {2, 2}, {1, 0, 0, 1})));
  for (const std::int64_t k : {INT64_MIN, -3L, -2L, 0L, 1L, 4L, 5L, INT64_MAX}) {
    EXPECT_TRUE(matches(eye(3, {.columns = 5, .k = k, .dtype = bool_}),
                        banded(Model::filled(bool_, {3, 5}, 1), [&](auto d) { return d == k; })))
        << k;
  }
  EXPECT_EQ(eye(0, {.columns = 3}).shape(), (Shape{0, 3}));
  OA_EXPECT_ERROR(eye(-1), ShapeError, "eye");
}

TEST_P(Construction, Triangles) {
  for (const Layout layout : all_layouts) {
    if (!sampled(5)) continue;
    const Twin x = lay_out(Model::sample(int8, {2, 5, 33}, 1), layout);
    Batch batch;
    for (const std::int64_t k : {INT64_MIN, -2L, 0L, 7L, INT64_MAX}) {
      batch.expect("tril", tril(x.array, k), banded(x.model, [&](auto d) { return d <= k; }));
      batch.expect("triu", triu(x.array, k), banded(x.model, [&](auto d) { return d >= k; }));
      batch.check();
    }
  }
  EXPECT_TRUE(holds(tril(full({2, 2}, infinity)), {infinity, 0, infinity, infinity}));
  EXPECT_EQ(triu(zeros({0, 3}, bool_)).dtype(), bool_);
  OA_EXPECT_ERROR(tril(ones({3})), ShapeError, "tril", "(3,)");
}

TEST_P(Construction, Meshgrid) {
  const Array x = asarray({1, 2, 3});
  const Array y = asarray({7.0, 8.0});
  const std::vector<Array> xy = meshgrid({x, y});
  EXPECT_TRUE(matches(xy[0], Model(int32, {2, 3}, {1, 2, 3, 1, 2, 3})));
  EXPECT_TRUE(matches(xy[1], Model(float64, {2, 3}, {7, 7, 7, 8, 8, 8})));
  EXPECT_TRUE(
      matches(meshgrid({x, y}, MeshIndexing::ij)[0], Model(int32, {3, 2}, {1, 1, 2, 2, 3, 3})));
  EXPECT_EQ(meshgrid({x, y, zeros({0})})[2].shape(), (Shape{2, 3, 0}));
  EXPECT_TRUE(meshgrid({}).empty());
  meshgrid({x})[0].assign(0);
  EXPECT_TRUE(holds(x, {1, 2, 3}));
}

TEST_P(Construction, FactsAboutTypes) {
  for (const DType dtype : all_dtypes) {
    SCOPED_TRACE(name(dtype));
    const Kind kind = kind_of(dtype);
    const bool is_integer = kind == Kind::signed_integer || kind == Kind::unsigned_integer;
    EXPECT_EQ(isdtype(dtype, DTypeKind::boolean), kind == Kind::boolean);
    EXPECT_EQ(isdtype(dtype, DTypeKind::signed_integer), kind == Kind::signed_integer);
    EXPECT_EQ(isdtype(dtype, DTypeKind::unsigned_integer), kind == Kind::unsigned_integer);
    EXPECT_EQ(isdtype(dtype, DTypeKind::integral), is_integer);
    EXPECT_EQ(isdtype(dtype, DTypeKind::real_floating), kind == Kind::real);
    EXPECT_EQ(isdtype(dtype, DTypeKind::numeric), kind != Kind::boolean);
    for (const DType to : all_dtypes) EXPECT_EQ(can_cast(dtype, to), promoted(dtype, to) == to);
    const auto expect_limits = [&](auto info) {
      EXPECT_EQ(info.bits, bits_of(dtype));
      EXPECT_EQ(info.min, lowest(dtype));
      EXPECT_EQ(info.max, highest(dtype));
    };
    if (is_integer) expect_limits(iinfo(dtype));
    if (kind == Kind::real) expect_limits(finfo(dtype));
  }
  EXPECT_EQ(finfo(float32).eps, 0x1p-23);
  EXPECT_EQ(finfo(float64).smallest_normal, 0x1p-1022);
  OA_EXPECT_ERROR(finfo(int32), TypeError, "finfo", "int32");
  OA_EXPECT_ERROR(iinfo(bool_), TypeError, "iinfo", "bool");
}

TEST_P(Construction, AnyNonzeroByteIsTrueWhereverItIs) {
  for (const int at : {0, 1023, 1024, 2499}) {
    std::vector<std::byte> bytes(2500);
    bytes[at] = std::byte{2};
    const Array x = from_bytes(bytes, {2500}, bool_);
    bytes[at] = std::byte{1};
    EXPECT_EQ(bytes_of(x), bytes) << at;
  }
}

TEST_P(Construction, RandomNumbersInARange) {
  const Model unit = Model::download(random::Generator(1).uniform({1000}));
  const Model normal = Model::download(random::Generator(1).normal({1000}));
  std::vector<Real> stretched;
  std::vector<Real> shifted;
  for (std::int64_t i = 0; i < 1000; ++i) {
    stretched.push_back(unit[i] * 8 - 3);
    shifted.push_back(normal[i] * 4 + 10);
  }
  EXPECT_TRUE(matches(random::Generator(1).uniform(-3, 5, {1000}), Model(float64, stretched)));
  EXPECT_TRUE(
      matches(random::Generator(1).normal(10, 4, {1000}), Model(float64, shifted), {.ulps = 1}));

  random::Generator generator(2);
  // Half of these would round to the upper end.
  EXPECT_TRUE(
      matches(generator.uniform(1, 1 + 0x1p-23, {99}, float32), Model::filled(float32, {99}, 1)));
  OA_EXPECT_ERROR(generator.uniform(2, 1, {3}), ValueError, "uniform", "[2, 1)");
  OA_EXPECT_ERROR(generator.uniform(0, 1e300, {3}, float32), ValueError, "uniform", "finite");
  OA_EXPECT_ERROR(generator.normal(0, -1, {3}), ValueError, "normal", "-1");
}

}  // namespace
}  // namespace omniarray::test
