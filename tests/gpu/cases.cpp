// Unless a case is about rounding, its inputs are small whole numbers, which sum exactly in any
// order. Sizes are odd, so that tiles, batches and shares all end short.
#include "cases.hpp"

#include <cmath>
#include <omniarray/omniarray.hpp>

#include "support/folds.hpp"
#include "support/workloads.hpp"

namespace omniarray::test {
namespace {

using Run = std::function<Expectations()>;

Model tabulate(DType dtype, const Shape& shape, const std::function<Real(std::int64_t)>& element) {
  std::vector<Real> values(element_count(shape));
  for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = element(i);
  return {dtype, shape, std::move(values)};
}

Model distances(const Model& points, const Model& centres) {
  const std::int64_t k = centres.shape()[0];
  const std::int64_t d = centres.shape()[1];
  return tabulate(points.dtype(), {points.shape()[0], k}, [&](std::int64_t n) {
    Real total = 0;
    for (std::int64_t j = 0; j < d; ++j) {
      const Real delta = points[n / k * d + j] - centres[n % k * d + j];
      total += delta * delta;
    }
    return total;
  });
}

// x[first] + x[second], for views of one shape.
Run add_views(DType dtype, const Shape& shape, const std::vector<Index>& first,
              const std::vector<Index>& second) {
  return [=]() -> Expectations {
    const Model x = Model::sample(dtype, shape, 1);
    const Model a = x.at(first);
    const Model b = x.at(second);
    const Array array = x.upload();
    return {{array.at(first) + array.at(second),
             tabulate(dtype, a.shape(), [&](std::int64_t i) { return a[i] + b[i]; })}};
  };
}

Run add_transpose(std::int64_t rows, std::int64_t columns) {
  return [=]() -> Expectations {
    const Model x = Model::sample(float32, {columns, rows}, 1);
    const Model y = Model::sample(float32, {rows, columns}, 2);
    const Model turned = x.permute_dims({1, 0});
    return {{x.upload().T() + y.upload(),
             tabulate(float32, y.shape(), [&](std::int64_t i) { return turned[i] + y[i]; })}};
  };
}

Run reduce(const std::vector<std::string>& names, DType dtype, const Shape& shape,
           const Axes& axes) {
  return [=]() -> Expectations {
    const Model x = Model::sample(dtype, shape, 1, -99, 99);
    const Array array = x.upload();
    Expectations all;
    for (const std::string& name : names) {
      all.push_back({reduction(name)(array, axes), reduction(name)(x, axes)});
    }
    return all;
  };
}

Run nearest(std::int64_t n, std::int64_t d, std::int64_t k) {
  return [=]() -> Expectations {
    const Model points = Model::sample(float32, {n, d}, 1);
    const Model centres = Model::sample(float32, {k, d}, 2);
    return {{nearest_centre(points.upload(), centres.upload()),
             reduction("argmin")(distances(points, centres), 1)}};
  };
}

Expectations all_pairs() {
  const Model points = Model::sample(float64, {1027, 3}, 1);
  const Array array = points.upload();
  const Model table = distances(points, points);
  return {{sum(squared_distances(array, array)), reduction("sum")(table)},
          {argmax(squared_distances(array, array)), reduction("argmax")(table)}};
}

Run scan(DType dtype, const Shape& shape, int axis) {
  return [=]() -> Expectations {
    const Model x = Model::sample(dtype, shape, 1);
    return {{cumulative_sum(x.upload(), axis), expected_cumulative_sum(x, axis)}};
  };
}

Expectation keyed(const Array& keys, const Model& key_model, const Array& values,
                  const Model& value_model, std::int64_t bins, Tolerance tolerance = {}) {
  Shape shape = value_model.shape();
  shape[0] = bins;
  const DType dtype = value_model.dtype();
  return {scatter_add(zeros(shape, dtype), keys, values),
          expected_scatter_add(Model::filled(dtype, shape, 0), key_model, value_model), tolerance};
}

// The sums, counts and inertias of clusters: the last needs a result of the loop that finds keys.
Run cluster(std::int64_t n, std::int64_t d, std::int64_t k) {
  return [=]() -> Expectations {
    const Model points = Model::sample(float32, {n, d}, 1);
    const Model centres = Model::sample(float32, {k, d}, 2);
    const Model table = distances(points, centres);
    const Model labels = reduction("argmin")(table, 1);
    const Array x = points.upload();
    const Array lazy_table = squared_distances(x, centres.upload());
    const Array keys = argmin(lazy_table, 1);
    return {keyed(keys, labels, x, points, k),
            keyed(keys, labels, ones({n}, int64), Model::filled(int64, {n}, 1), k),
            keyed(keys, labels, min(lazy_table, 1), reduction("min")(table, 1), k)};
  };
}

// Each bin has a scale of its own, from subnormal to nearly the largest, and three hold infinities.
Run scatter_scales(DType dtype, std::int64_t bins) {
  return [=]() -> Expectations {
    constexpr std::int64_t n = 30011;
    const int reach = dtype == float32 ? 130 : 1030;
    const Model noise = Model::noise(dtype, {n}, 1, 1, 2);
    const Model keys = tabulate(int32, {n}, [&](std::int64_t i) { return i % 3 ? i % bins : 5; });
    const Model values = tabulate(dtype, {n}, [&](std::int64_t i) {
                           if (i == 1 || i == 4) return Real{infinity};
                           if (i == 2 || i == 4 + 3 * bins) return -Real{infinity};
                           const int scale = static_cast<int>(keys[i]) * 37 % (2 * reach - 20);
                           return std::ldexp(noise[i], scale - reach) * (scale % 2 ? -1 : 1);
                         }).astype(dtype);
    return {keyed(keys.upload(), keys, values.upload(), values, bins, {.ulps = 8})};
  };
}

Run scatter_integers(DType dtype, std::int64_t bins, std::int64_t columns) {
  return [=]() -> Expectations {
    constexpr std::int64_t n = 9001;
    const Model keys = Model::sample(int64, {n}, 1, 0, static_cast<int>(bins) - 1);
    const Model values = Model::sample(dtype, {n, columns}, 2, -99, 99);
    return {keyed(keys.upload(), keys, values.upload(), values, bins)};
  };
}

Run last_writes(std::int64_t n, std::int64_t rows, std::int64_t columns) {
  return [=]() -> Expectations {
    const Model keys = Model::sample(int64, {n}, 1, 0, static_cast<int>(rows) - 1);
    const Model values = Model::sample(float32, {n, columns}, 2, -99, 99);
    const Model expected = Model::filled(float32, {rows, columns}, 0);
    for (std::int64_t i = 0; i < n; ++i)
      expected.at({static_cast<std::int64_t>(keys[i])}).assign(values.at({i}));
    const Array x = zeros({rows, columns}, float32);
    x[keys.upload()] = values.upload();
    return {{x, expected}};
  };
}

}  // namespace

void evaluate(const Expectations& expectations) {
  std::vector<Array> arrays(expectations.size());
  std::ranges::transform(expectations, arrays.begin(), &Expectation::array);
  eval(arrays);
}

const std::vector<ScheduleCase>& schedule_cases() {
  const Slice all = slice();
  const Slice head = slice(0, -1);
  const Slice tail = slice(1, none);
  static const std::vector<ScheduleCase> cases{
      {"FewElements", "map", add_views(float32, {100}, {head}, {tail})},
      {"Packs", "map", add_views(float32, {70003}, {all}, {all})},
      {"PacksOfBytes", "map", add_views(int8, {70003}, {all}, {all})},
      {"Unaligned", "map", add_views(float32, {37, 1103}, {head, tail}, {tail, head})},
      {"ShortRows", "map", add_views(int16, {9001, 4}, {all, head}, {all, tail})},
      {"Transpose", "map", add_transpose(260, 132)},
      {"OddTranspose", "map", add_transpose(261, 131)},
      {"LastWrites", "map", last_writes(70001, 9001, 4)},
      {"FewLongColumns", "map", reduce({"sum", "argmin"}, float32, {43, 5004}, 0)},
      {"NearestInRegisters", "map", nearest(70001, 2, 11)},
      {"NearestInBlocks", "map", nearest(2503, 44, 35)},
      {"NearestOfFewPoints", "reduce", nearest(5, 3, 3001)},
      {"Everything", "reduce", reduce({"sum", "argmax", "min"}, float32, {200003}, all_axes)},
      {"Rows", "reduce", reduce({"sum", "argmin"}, float64, {301, 100}, 1)},
      {"OddRows", "reduce", reduce({"max"}, int8, {301, 101}, 1)},
      {"ThreeColumns", "reduce", reduce({"sum", "argmax"}, float32, {70001, 3}, 0)},
      {"ManyColumns", "reduce", reduce({"sum"}, int32, {301, 333}, 0)},
      {"OuterAxes", "reduce", reduce({"sum"}, float32, {67, 5, 130}, {0, 2})},
      {"AllPairs", "reduce", all_pairs},
      {"OneLongScan", "scan", scan(float32, {200003}, 0)},
      {"ScanOfRows", "scan", scan(float64, {301, 100}, 1)},
      {"ScanOfThreeColumns", "scan", scan(int32, {70001, 3}, 0)},
      {"FewClusters", "keyed_tables", cluster(70001, 2, 7)},
      {"WideClusters", "keyed_tables", cluster(9001, 16, 64)},
      {"TablesOfScales", "keyed_tables", scatter_scales(float32, 61)},
      {"TablesOfBytes", "keyed_tables", scatter_integers(int8, 5, 201)},
      {"ManyClusters", "keyed_atomic", cluster(4501, 3, 1100)},
      {"Float32Scales", "keyed_atomic", scatter_scales(float32, 2003)},
      {"Float64Scales", "keyed_atomic", scatter_scales(float64, 2003)},
      {"ManyIntegerBins", "keyed_atomic", scatter_integers(int32, 30000, 5)},
  };
  return cases;
}

}  // namespace omniarray::test
