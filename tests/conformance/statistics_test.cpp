// What is built on reductions, scans and keyed sums.
#include <algorithm>
#include <cmath>

#include "support/backends.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

// Of a matrix along axis 1.
Model running(const char* combiner, const Model& x) {
  std::vector<Real> values = x.values();
  for (std::int64_t i = 0; i < x.size(); ++i) {
    if (i % x.shape()[1] == 0) continue;
    values[i] = function(combiner).value(values[i - 1], values[i], x.dtype());
  }
  return {x.dtype(), x.shape(), std::move(values)};
}

OA_BACKEND_SUITE(Statistics);

TEST_P(Statistics, OnEveryLayout) {
  for (const Layout layout : all_layouts) {
    if (!sampled(7)) continue;
    SCOPED_TRACE(layout_name(layout));
    const Twin x = lay_out(Model::sample(float32, {5, 67}, 1), layout);
    const Twin y(Model::sample(float32, {67}, 2));
    const Model& m = x.model;
    const Reduction& add = reduction("sum");
    EXPECT_TRUE(matches(count_nonzero(x.array, 1), add(m.astype(bool_), 1)));
    EXPECT_TRUE(matches(vecdot(x.array, y.array), add(function("multiply")(m, y.model), 1)));
    EXPECT_TRUE(matches(vecdot(x.array.T(), y.array, 0), add(function("multiply")(m, y.model), 1)));
    const Model variance = reduction("var")(m, 1);
    EXPECT_TRUE(matches(oa::std(x.array, 1), function("sqrt")(variance, variance), {.ulps = 8}));
    EXPECT_TRUE(matches(diff(x.array, {.axis = 0}),
                        function("subtract")(m.at({slice(1, none)}), m.at({slice(0, -1)}))));
    EXPECT_TRUE(matches(
        cumulative_sum(x.array, -1, {.include_initial = true}),
        expected_concat(Model::filled(float32, {5, 1}, 0), expected_cumulative_sum(m, 1), 1)));
  }
}

TEST_P(Statistics, RunningExtremes) {
  for (const DType dtype : cases<DType>({float32}, {bool_, int8, int64, uint16, uint64, float64})) {
    const Model values = Model::sample(dtype, {2, 40001}, 1, -30000, 30000);
    if (kind_of(dtype) == Kind::real)
      values.at({1, 20000}).assign(Model::filled(dtype, {}, not_a_number));
    const Twin x(values);
    EXPECT_TRUE(matches(cumulative_min(x.array, 1), running("minimum", values))) << name(dtype);
    EXPECT_TRUE(matches(cumulative_max(x.array, 1), running("maximum", values))) << name(dtype);
    if (!exhaustive()) continue;
    EXPECT_TRUE(matches(cumulative_max(x.array.T().copy(), 0).T(), running("maximum", values)));
  }
  OA_EXPECT_ERROR(cumulative_max(ones({2, 2})), AxisError, "cumulative_max");
}

TEST_P(Statistics, OverNoElements) {
  const Array nothing = zeros({0}, int8);
  EXPECT_TRUE(matches(cumulative_prod(nothing, {}, {.include_initial = true}),
                      Model::filled(int64, {1}, 1)));
  EXPECT_TRUE(holds(cumulative_min(nothing), {}));
  EXPECT_TRUE(holds(count_nonzero(nothing), {0}));
  EXPECT_TRUE(matches(dot(nothing, nothing), Model::filled(int8, {}, 0)));
  EXPECT_TRUE(holds(oa::std(nothing), {not_a_number}));
  EXPECT_TRUE(holds(diff(nothing), {}));
  EXPECT_TRUE(holds(bincount(nothing), {}));
  EXPECT_TRUE(holds(bincount(nothing, {.minlength = 2}), {0, 0}));
  EXPECT_TRUE(holds(histogram(nothing, 2).counts, {0, 0}));
}

TEST_P(Statistics, DotKeepsThePromotedType) {
  const Array x = asarray<std::int8_t>({100, 1});
  EXPECT_TRUE(matches(dot(x, x), Model::filled(int8, {}, 17)));
  OA_EXPECT_ERROR(dot(x, ones({2, 2})), ShapeError, "dot", "(2, 2)");
  OA_EXPECT_ERROR(vecdot(x, ones({1})), ShapeError, "vecdot", "(1,)");
  OA_EXPECT_ERROR(vecdot(ones({2, 4}), ones({3, 4})), ShapeError, "vecdot");
  OA_EXPECT_ERROR(oa::std(x, 1), AxisError, "std");
}

TEST_P(Statistics, Diff) {
  const Array x = asarray({1, 2, 4, 7, 0});
  EXPECT_TRUE(holds(diff(x, {.n = 2}), {1, 1, -10}));
  EXPECT_TRUE(holds(diff(x, {.n = INT32_MAX}), {}));
  EXPECT_TRUE(holds(diff(x, {.prepend = zeros({}, int32), .append = asarray({5, 5})}),
                    {1, 1, 2, 3, -7, 5, 0}));
  EXPECT_TRUE(matches(diff(asarray({true, true, false})), Model(bool_, {0, 1})));
  OA_EXPECT_ERROR(diff(x, {.n = -1}), ValueError, "diff", "-1");
  OA_EXPECT_ERROR(diff(x, {.append = ones({2, 2})}), ShapeError, "diff", "(2, 2)");
  OA_EXPECT_ERROR(diff(ones({})), AxisError, "diff");
}

TEST_P(Statistics, Bincount) {
  for (const Layout layout : all_layouts) {
    if (!sampled(7)) continue;
    const Twin x = lay_out(Model::sample(uint8, {5000}, 1, 0, 40), layout);
    const Twin weights(Model::sample(int32, {5000}, 2));
    const auto bins = static_cast<std::int64_t>(reduction("max")(x.model)[0]) + 1;
    EXPECT_TRUE(matches(bincount(x.array, {.minlength = 1}),
                        expected_scatter_add(Model::filled(int64, {bins}, 0), x.model,
                                             Model::filled(int64, {}, 1))));
    EXPECT_TRUE(
        matches(bincount(x.array, {.weights = weights.array, .minlength = 50}),
                expected_scatter_add(Model::filled(float64, {50}, 0), x.model, weights.model)));
  }
  OA_EXPECT_ERROR(bincount(asarray({3, -1})), ValueError, "bincount", "-1");
  OA_EXPECT_ERROR(bincount(ones({2}, float32)), TypeError, "bincount", "float32");
  OA_EXPECT_ERROR(bincount(ones({2, 2}, int8)), ShapeError, "bincount");
  OA_EXPECT_ERROR(bincount(ones({2}, int8), {.weights = ones({1})}), ShapeError, "bincount",
                  "weights");
}

TEST_P(Statistics, HistogramAgreesWithItsEdges) {
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    const std::vector<Real> edges =
        Model::download(linspace(-0.7, 0.9, 38, {.dtype = dtype})).values();
    std::vector<Real> values = Model::noise(dtype, {3000}, 1).values();
    values.insert(values.end(), {not_a_number, infinity, -infinity});
    for (const Real edge : edges) {
      values.push_back(edge);
      values.push_back(function("nextafter").value(edge, -1, dtype));
    }
    std::vector<Real> counts(37);
    for (const Real value : values) {
      if (!(value >= edges.front() && value <= edges.back())) continue;
      ++counts[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
    }
    const Histogram result = histogram(Model(dtype, values).upload(), 37, {.range = {{-0.7, 0.9}}});
    EXPECT_TRUE(matches(result.edges, Model(dtype, edges)));
    EXPECT_TRUE(matches(result.counts, Model(int64, counts)));
  }
}

TEST_P(Statistics, HistogramFindsItsRange) {
  const Array x = asarray({1, 2, 1, 5}, {2, 2});
  const Histogram weighted = histogram(x, 2, {.weights = asarray<float>({1, 2, 4, 8}, {2, 2})});
  EXPECT_TRUE(matches(weighted.counts, Model(float32, {7, 8})));
  EXPECT_TRUE(matches(weighted.edges, Model(float64, {1, 3, 5})));
  EXPECT_TRUE(holds(histogram(x[{slice(), 0}], 1).edges, {0.5, 1.5}));
  OA_EXPECT_ERROR(histogram(x, 0), ValueError, "histogram");
  OA_EXPECT_ERROR(histogram(x, 2, {.range = {{1, 0}}}), ValueError, "histogram", "[1, 0]");
  OA_EXPECT_ERROR(histogram(x, 9, {.range = {{1, 1 + 0x1p-52}}}), ValueError, "histogram",
                  "distinct");
  OA_EXPECT_ERROR(histogram(asarray({1.0, not_a_number})), ValueError, "histogram", "finite");
}

}  // namespace
}  // namespace omniarray::test
