#include "support/workloads.hpp"

#include <omniarray/omniarray.hpp>

#include "support/checks.hpp"

namespace omniarray::test {

Array squared_distances(const Array& points, const Array& centres) {
  const Array delta = expand_dims(points, 1) - centres;
  return sum(delta * delta, 2);
}

Array nearest_centre(const Array& points, const Array& centres) {
  return argmin(squared_distances(points, centres), 1);
}

std::vector<NamedResult> order_sensitive_results(DType dtype) {
  constexpr std::int64_t rows = 50021;
  constexpr std::int64_t columns = 7;
  const Array table = Model::noise(dtype, {rows, columns}, 1).upload();
  const Array x = reshape(table, {-1});
  const Array few_keys = Model::sample(int32, {rows}, 2, 0, 9).upload();
  const Array many_keys = Model::sample(int32, {rows * columns}, 3, 0, 99999).upload();
  const Array stepped = x[slice(1, none, 3)];

  std::vector<NamedResult> results;
  const auto record = [&](const char* name, const Array& array) {
    results.push_back({name, bytes_of(array)});
  };
  record("sum", sum(x));
  record("sum of products", sum(x[slice(1, none)] * x[slice(none, -1)]));
  record("sums of columns", sum(table, 0));
  record("nested sums", sum(min(squared_distances(table, table[slice(0, 5)]), 1)));
  record("scan", cumulative_sum(x));
  record("scans of columns", cumulative_sum(table, 0));
  record("keyed sum, few bins", scatter_add(zeros({10, columns}, dtype), few_keys, table));
  record("keyed sum, many bins", scatter_add(zeros({100000}, dtype), many_keys, x));
  record("maths", exp(stepped * 9) * sin(stepped * 1e4) + log(abs(stepped)) * tanh(stepped) +
                      pow(abs(stepped), stepped) * cos(stepped) * tan(stepped));
  return results;
}

}  // namespace omniarray::test
