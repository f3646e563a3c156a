// Each kind of work over ladders of sizes, and over every layout, fused and step by step.
//
// Backends choose kernels by thresholds that depend on the device, so no list of them would do. The
// ladders have sizes on both sides of any threshold in their range, and right beside those that are
// powers of two.
#include <fmt/core.h>

#include "support/backends.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

/// 1, 2, 3, 4, 5, 7, 8, 9, 15 and so on.
std::vector<std::int64_t> ladder(std::int64_t limit) {
  std::vector<std::int64_t> sizes = {1, 2};
  for (std::int64_t power = 4; power <= limit; power *= 2) {
    sizes.insert(sizes.end(), {power - 1, power, power + 1});
  }
  return sizes;
}

class Thresholds : public BackendTest {
 protected:
  /// A rung against each of a few other extents, both ways round. Only
  /// OMNIARRAY_TEST_EXHAUSTIVE=1 climbs to the sizes that fill a GPU.
  std::vector<Shape> shapes(int period) {
    const bool is_tall = environment_number("OMNIARRAY_TEST_EXHAUSTIVE") == 1;
    const std::int64_t limit = is_tall ? 1 << 22 : 1 << 16;
    std::vector<Shape> all;
    for (const std::int64_t other : {1, 3, 37, 1100}) {
      for (const std::int64_t rung : ladder(limit / other)) {
        for (const Shape& shape : {Shape{rung, other}, Shape{other, rung}}) {
          if (sampled(period)) all.push_back(shape);
        }
      }
    }
    return all;
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Thresholds);

TEST_P(Thresholds, OfMapsReductionsAndScans) {
  for (const Shape& shape : shapes(67)) {
    SCOPED_TRACE(describe(float32, shape));
    const Twin x(Model::sample(float32, shape, 1, -3, 3));
    const Twin row(Model::sample(float32, {shape[1]}, 2));
    EXPECT_TRUE(matches(x.array - row.array, function("subtract")(x.model, row.model)));
    for (const int axis : {0, 1}) {
      EXPECT_TRUE(matches(sum(x.array, axis), reduction("sum")(x.model, axis)));
      EXPECT_TRUE(matches(cumulative_sum(x.array, axis), expected_cumulative_sum(x.model, axis)));
    }
  }
}

TEST_P(Thresholds, OfKeyedSums) {
  for (const Shape& shape : shapes(67)) {
    const std::int64_t items = shape[0];
    const std::int64_t bins = shape[1];
    SCOPED_TRACE(fmt::format("{} items in {} bins", items, bins));
    const Twin keys(Model::sample(int32, {items}, 1, 0, bins - 1));
    const Twin values(Model::sample(float32, {items}, 2, -3, 3));
    const Model start = Model::filled(float32, {bins}, 0);
    EXPECT_TRUE(matches(scatter_add(zeros({bins}, float32), keys.array, values.array),
                        expected_scatter_add(start, keys.model, values.model)));
  }
}

TEST_P(Thresholds, OfNestedReductions) {
  const auto check = [](std::int64_t points, std::int64_t centres, std::int64_t width) {
    const Twin x = Twin(Model::sample(float32, {points, width}, 1)).at({slice(), newaxis});
    const Twin c(Model::sample(float32, {centres, width}, 2));
    const Model products = function("multiply")(x.model, c.model);
    EXPECT_TRUE(matches(argmin(sum(x.array * c.array, 2), 1),
                        reduction("argmin")(reduction("sum")(products, 2), 1)))
        << points << " points, " << centres << " centres, width " << width;
  };
  for (const std::int64_t rung : ladder(4096)) {
    if (sampled(41)) check(rung, 5, 3);
    if (sampled(41)) check(9, rung, 3);
    if (sampled(41)) check(rung < 100 ? 300 : 9, 5, rung);
  }
}

/// The same values, as work that has yet to run.
Array pending(const Array& x) { return maximum(x, x); }

class EveryLayout : public BackendTest {
 protected:
  /// Calls `check` with each layout of a matrix, of one element and of none.
  void for_each(int period, const std::function<void(const Shape&, Layout)>& check) {
    for (const Shape& shape : {Shape{5, 19}, Shape{1, 1}, Shape{0, 3}}) {
      for (const Layout layout : all_layouts) {
        SCOPED_TRACE(fmt::format("{} {}", layout_name(layout), describe(float32, shape)));
        if (sampled(period)) check(shape, layout);
      }
    }
  }
};
OA_INSTANTIATE_FOR_BACKENDS(EveryLayout);

TEST_P(EveryLayout, OfEachFunctionGivesTheSameBitsFusedOrNot) {
  for (const Function& f : functions()) {
    SCOPED_TRACE(f.name);
    const bool takes_floats = f.accepts(float32, float32);
    const auto values = [&](const Shape& shape, int seed) {
      return takes_floats ? Model::noise(float32, shape, seed, 0.125, 3)
                          : Model::sample(int32, shape, seed);
    };
    for_each(397, [&](const Shape& shape, Layout layout) {
      const Twin a = lay_out(values(shape, 1), layout);
      const Twin b = lay_out(values(shape, 2), layout);
      const Model expected = f(a.model, b.model);
      Tolerance tolerance = f.tolerance(expected.dtype());
      if (!device().info().exact_float32) tolerance.ulps = std::max(tolerance.ulps, 3.0);
      const Array alone = f(a.array, b.array);
      EXPECT_TRUE(matches(alone, expected, tolerance));
      EXPECT_TRUE(matches(pending(f(pending(a.array), pending(b.array))), Model::download(alone)));
    });
  }
}

TEST_P(EveryLayout, OfEachReductionAndScanIsRightFusedOrNot) {
  for (const int axis : {0, 1}) {
    for (const Reduction& r : reductions()) {
      SCOPED_TRACE(fmt::format("{} along axis {}", r.name, axis));
      const bool divides = r.name == "mean" || r.name == "var";
      for_each(127, [&](const Shape& shape, Layout layout) {
        if (shape[axis] == 0 && r.needs_elements()) return;
        const Twin x = lay_out(Model::sample(float32, shape, 1, -2, 2), layout);
        for (const Array& result : {r(x.array, axis), pending(r(pending(x.array), axis))}) {
          EXPECT_TRUE(matches(result, r(x.model, axis),
                              divides ? Tolerance{.ulps = 64, .absolute = 1e-12} : Tolerance{}));
        }
      });
    }
    for_each(127, [&](const Shape& shape, Layout layout) {
      const Twin x = lay_out(Model::sample(float32, shape, 1), layout);
      for (const Array& input : {x.array, pending(x.array)}) {
        EXPECT_TRUE(matches(cumulative_sum(input, axis), expected_cumulative_sum(x.model, axis)));
      }
    });
  }
}

}  // namespace
}  // namespace omniarray::test
