// Reductions and scans. Most inputs are small whole numbers, on which every order of summing is
// exact, so a dropped or repeated element cannot hide in a tolerance.
#include <fmt/format.h>

#include <cmath>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/folds.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

const std::vector<Shape> shapes = {{70001, 3}, {3, 70001}, {257, 300}, {5, 33, 4, 17}, {1, 9, 1}};

// Factors of 1 and -1, and a 2 at three places, so that products neither vanish nor overflow.
Model factors(DType dtype, const Shape& shape) {
  std::vector<Real> values = Model::sample(dtype, shape, 1, -1, 0).values();
  for (Real& value : values) value = value < 0 ? -1 : 1;
  for (const std::size_t i : {std::size_t{0}, values.size() / 2, values.size() - 1}) {
    values[i] = dtype == bool_ ? i != 0 : 2;
  }
  return {dtype, shape, values};
}

// Values on which the result of `r` depends on position or on many elements.
Model input_for(const Reduction& r, DType dtype, const Shape& shape) {
  if (r.name == "prod") return factors(dtype, shape);
  if (r.needs_elements()) return Model::sample(dtype, shape, 1, -30000, 30000);
  if (r.name != "any" && r.name != "all") return Model::sample(dtype, shape, 1);
  std::vector<Real> values(element_count(shape), r.name == "all");
  values.back() = r.name == "any";
  return {dtype, shape, values};
}

void check_reduction(const Reduction& r, const Twin& x, const Axes& axes, bool keepdims = false) {
  const Tolerance tolerance = r.name == "var"    ? accurate_sum
                              : r.name == "mean" ? Tolerance{.ulps = 1}
                                                 : Tolerance{};
  EXPECT_TRUE(matches(r(x.array, axes, keepdims), r(x.model, axes, keepdims), tolerance))
      << r.name << " of " << describe(x.model.dtype(), x.model.shape()) << " over "
      << (axes.list ? fmt::format("{}", fmt::join(*axes.list, ", ")) : "all axes");
}

void check_cumulative_sum(const Twin& x, int axis) {
  EXPECT_TRUE(matches(cumulative_sum(x.array, axis), expected_cumulative_sum(x.model, axis)))
      << "along axis " << axis;
}

OA_BACKEND_SUITE(Reductions);

TEST_P(Reductions, EveryKindOnEveryType) {
  for (const Reduction& r : reductions()) {
    for (const DType dtype : all_dtypes) {
      if (sampled(9)) check_reduction(r, Twin(input_for(r, dtype, {7, 300})), 1);
    }
  }
}

TEST_P(Reductions, ExtremesAndSumsAtTheEndsOfEachType) {
  for (const DType dtype : all_dtypes) {
    const bool real = kind_of(dtype) == Kind::real;
    const Real low = real ? -infinity : lowest(dtype);
    const Real high = real ? infinity : highest(dtype);
    const Twin x(Model(dtype, {3, 1}, {low, high, 1}).broadcast_to({3, 300}).copy());
    for (const char* r : {"sum", "min", "max", "argmin", "argmax"}) {
      if (sampled(12)) check_reduction(reduction(r), x, 1);
    }
  }
}

TEST_P(Reductions, SizesAroundThresholds) {
  for (const char* name : cases<const char*>({"sum", "argmax"}, {"prod", "min", "all"})) {
    const Reduction& r = reduction(name);
    for (const std::int64_t size : threshold_sizes) {
      check_reduction(r, Twin(input_for(r, float32, {size})), all_axes);
    }
  }
}

TEST_P(Reductions, RowsAndColumnsAroundThresholds) {
  for (const std::int64_t size : threshold_sizes) {
    if (size > 5000 || !sampled(4)) continue;
    const Twin x(Model::sample(float32, {37, size}, 1));
    for (const int axis : {0, 1}) check_reduction(reduction("sum"), x, axis);
  }
}

TEST_P(Reductions, EachAxisOfTallWideAndDeepShapes) {
  for (const Shape& shape : shapes) {
    for (const Reduction& r : reductions()) {
      for (int axis = 0; axis < std::ssize(shape); ++axis) {
        if (sampled(9)) check_reduction(r, Twin(input_for(r, float32, shape)), axis, axis == 1);
      }
    }
  }
}

TEST_P(Reductions, EverySetOfAxes) {
  const Twin x(Model::sample(int32, {5, 33, 4, 17}, 1));
  for (int set = 0; set < 16; ++set) {
    std::vector<int> axes;
    for (int axis = 3; axis >= 0; --axis) {
      if ((set >> axis & 1) != 0) axes.push_back(axis - 4);
    }
    if (sampled(5)) check_reduction(reduction("sum"), x, axes, set % 2 == 0);
  }
}

TEST_P(Reductions, EveryLayout) {
  for (const Layout layout : all_layouts) {
    SCOPED_TRACE(layout_name(layout));
    for (const Shape& shape : std::vector<Shape>{{35, 67}, {300, 257}}) {
      // Ties abound, so a position must count in row-major order, not in the order of memory.
      const Twin x = lay_out(Model::sample(float64, shape, 1, -200, 200), layout);
      for (const char* r : {"sum", "argmin"}) {
        for (const Axes& axes : {Axes(0), Axes(1), all_axes}) {
          if (sampled(11)) check_reduction(reduction(r), x, axes);
        }
      }
    }
  }
}

TEST_P(Reductions, TheFirstNaNOrTheFirstTieWinsAcrossChunks) {
  constexpr std::int64_t size = 200003;
  for (const Real special : {Real{not_a_number}, Real{-5}, Real{5}}) {
    for (const std::int64_t first : std::vector<std::int64_t>{0, 63, 4097, 131072, size - 1}) {
      std::vector<Real> values(size, 1);
      for (std::int64_t i = first; i < size; i += 4093) values[i] = special;
      const Twin x(Model(float32, values));
      for (const char* r : cases<const char*>({"argmax", "max"}, {"argmin", "min"})) {
        check_reduction(reduction(r), x, all_axes);
      }
    }
  }
}

TEST_P(Reductions, NaNWins) {
  const Array x = asarray<float>({3, NAN, 1, 5});
  EXPECT_TRUE(holds(argmin(x), {1}));
  EXPECT_TRUE(holds(argmax(x), {1}));
  EXPECT_TRUE(holds(max(asarray<float>({1, 2, 3, NAN, 5, 6}, {2, 3}), 0), {not_a_number, 5, 6}));
}

TEST_P(Reductions, OnlyExtremesNeedElements) {
  const Twin x(Model::filled(float32, {0, 3}, 0));
  for (const Reduction& r : reductions()) {
    check_reduction(r, x, 1);
    if (r.needs_elements()) {
      OA_EXPECT_ERROR(r(x.array, 0), ShapeError, std::string(r.name));
      OA_EXPECT_ERROR(r(x.array), ShapeError, std::string(r.name));
    } else {
      check_reduction(r, x, 0);
    }
  }
}

TEST_P(Reductions, OfASingleElement) {
  for (const Reduction& r : reductions()) {
    if (sampled(4)) check_reduction(r, Twin(Model::filled(int8, {}, 3)), all_axes);
  }
}

TEST_P(Reductions, Options) {
  const Array x = asarray<std::int8_t>({100, 100, 100, 4});
  EXPECT_TRUE(matches(sum(x, all_axes, {.dtype = int8}), Model::filled(int8, {}, 48)));
  EXPECT_TRUE(
      matches(sum(asarray({1.75, 2.75}), 0, {.dtype = int32}), Model::filled(int32, {}, 3)));
  EXPECT_TRUE(holds(var(x, all_axes, {.correction = 1}), {2304}));
}

TEST_P(Reductions, LongFloat32SumsStayAccurateAlongAnyAxis) {
  for (const Model& values :
       {Model::noise(float32, {2000006}, 1, 0, 1), Model::filled(float32, {2000006}, 0.1F)}) {
    const Twin x(values);
    const Twin tall = x.reshape({1000003, 2});
    const Reduction& total = reduction("sum");
    EXPECT_TRUE(matches(sum(x.array), total(x.model), accurate_sum));
    EXPECT_TRUE(matches(sum(tall.array, 0), total(tall.model, 0), accurate_sum));
    EXPECT_TRUE(
        matches(cumulative_sum(x.array), expected_cumulative_sum(x.model, 0), accurate_sum));
    EXPECT_TRUE(matches(cumulative_sum(tall.array, 0), expected_cumulative_sum(tall.model, 0),
                        accurate_sum));
  }
}

TEST_P(Reductions, VarianceDoesNotCancel) {
  const Twin x(Model::sample(float32, {1024}, 1, 9990, 10010));
  check_reduction(reduction("var"), x, all_axes);
}

OA_BACKEND_SUITE(Scans);

TEST_P(Scans, EveryType) {
  for (const DType dtype : all_dtypes) {
    if (!sampled(5)) continue;
    check_cumulative_sum(Twin(Model::sample(dtype, {3, 1100}, 1)), 1);
    const Twin x(factors(dtype, {70001}));
    EXPECT_TRUE(matches(cumulative_prod(x.array), expected_cumulative_prod(x.model, 0)));
  }
}

TEST_P(Scans, SizesAroundThresholds) {
  for (const DType dtype : cases<DType>({float32}, {int64})) {
    for (const std::int64_t size : threshold_sizes) {
      check_cumulative_sum(Twin(Model::sample(dtype, {size}, 1)), 0);
    }
  }
}

TEST_P(Scans, EachAxisOfEveryShapeAndLayout) {
  for (const Shape& shape : shapes) {
    for (const Layout layout : all_layouts) {
      SCOPED_TRACE(layout_name(layout));
      for (int axis = 0; axis < std::ssize(shape); ++axis) {
        if (sampled(11))
          check_cumulative_sum(lay_out(Model::sample(int32, shape, 1), layout), axis);
      }
    }
  }
}

TEST_P(Scans, ANaNReachesOnlyLaterElements) {
  const Model values = Model::sample(float32, {70001}, 1);
  values.at({69000}).assign(Model::scalar(not_a_number, float32));
  check_cumulative_sum(Twin(values), 0);
}

TEST_P(Scans, WrapInTheTypeAskedFor) {
  const Twin x(Model::sample(int32, {70001}, 1, 0, 300));
  EXPECT_TRUE(matches(cumulative_sum(x.array, -1, {.dtype = int8}),
                      expected_cumulative_sum(x.model, 0).astype(int8)));
}

TEST_P(Scans, AlongAnAxisOfOneElementOfAnOffsetView) {
  const Array x = reshape(arange(1, 11), {1, 10})[{slice(), slice(3, none)}];
  EXPECT_TRUE(holds(cumulative_sum(x, 0), {4, 5, 6, 7, 8, 9, 10}));
}

}  // namespace
}  // namespace omniarray::test
