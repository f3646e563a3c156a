#include "grid_work.hpp"

#include <cmath>
#include <numbers>

#include "../src/workload.hpp"
#include "embedded/black_scholes.cl.hpp"
#include "embedded/histogram.cl.hpp"
#include "embedded/modular.cl.hpp"
#include "embedded/nbody.cl.hpp"
#include "embedded/product.cl.hpp"
#include "embedded/reduction.cl.hpp"
#include "embedded/saxpy.cl.hpp"
#include "embedded/sparse.cl.hpp"
#include "embedded/stencil.cl.hpp"
#include "embedded/transpose.cl.hpp"

namespace bench {
namespace {

using std::int64_t;

constexpr int line = 256;  // work-items in a group with one dimension
constexpr int tile = 16;

oa::Grid in_lines(int64_t n) { return oa::Grid(n).in_groups(line); }
oa::Grid in_tiles(int64_t n) { return oa::Grid(n, n).in_groups(tile, tile); }

oa::Array integers(int64_t n, int64_t limit, oa::DType dtype) {
  return oa::random::Generator(7).integers(0, limit, {n}, dtype);
}

std::vector<float> host(const oa::Array& array) { return array.to_vector<float>(); }

GridWork saxpy(int64_t size) {
  const int64_t n = size - 3;  // so that the guard matters
  const oa::Array x = uniform({n}, 1);
  const oa::Array y = oa::zeros_like(x);
  return {in_lines(size), {0.5, x, y, n}, y, {[x = host(x)](int64_t i) { return 0.5 * x[i]; }}};
}

GridWork five_point(int64_t n) {
  const oa::Array old = uniform({n, n}, 1);
  const oa::Array next = oa::zeros_like(old);
  const auto value = [n, u = host(old)](int64_t i) {
    if (i < n || i >= n * (n - 1) || i % n == 0 || i % n == n - 1) return 0.0;
    return 0.5 * u[i] + 0.125 * (double{u[i - 1]} + u[i + 1] + u[i - n] + u[i + n]);
  };
  return {in_tiles(n), {old, next, n, n}, next, {value, 1e-6}};
}

GridWork product(int64_t n) {
  const oa::Array a = uniform({n, n}, 1, -1, 1);
  const oa::Array b = uniform({n, n}, 2, -1, 1);
  const oa::Array c = oa::zeros_like(a);
  const auto value = [n, a = host(a), b = host(b)](int64_t i) {
    double sum = 0;
    for (int64_t k = 0; k < n; ++k) sum += double{a[i / n * n + k]} * b[k * n + i % n];
    return sum;
  };
  return {in_tiles(n), {a, b, c, n, n, n}, c, {value, 1e-3}};
}

GridWork black_scholes(int64_t n) {
  static constexpr double rate = 0.02;
  static constexpr double volatility = 0.3;
  const oa::Array spot = uniform({n}, 1, 5, 30);
  const oa::Array strike = uniform({n}, 2, 1, 100);
  const oa::Array years = uniform({n}, 3, 0.25, 10);
  const oa::Array call = oa::zeros_like(spot);
  const auto value = [s = host(spot), k = host(strike), t = host(years)](int64_t i) {
    const auto below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
    const double spread = volatility * std::sqrt(t[i]);
    const double present = k[i] * std::exp(-rate * t[i]);
    const double d1 = std::log(s[i] / present) / spread + spread / 2;
    return s[i] * below(d1) - present * below(d1 - spread);
  };
  return {in_lines(n),
          {spot, strike, years, call, oa::zeros_like(spot), rate, volatility},
          call,
          {value, 1e-4}};
}

GridWork forces(int64_t n) {
  static constexpr double softening = 0.25;
  const oa::Array bodies = uniform({n, 4}, 1);
  const oa::Array accelerations = oa::zeros_like(bodies);
  const auto value = [n, b = host(bodies)](int64_t i) {
    double sum = 0;
    for (int64_t j = 0; j < n; ++j) {
      double r[4] = {};
      for (int k = 0; k < 3; ++k) r[k] = b[4 * j + k] - b[i / 4 * 4 + k];
      const double squared = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + softening;
      sum += b[4 * j + 3] * r[i % 4] / (squared * std::sqrt(squared));
    }
    return sum;
  };
  return {in_lines(n), {bodies, accelerations, n, softening}, accelerations, {value, 1e-5 * n}};
}

GridWork tiled_forces(int64_t n) {
  GridWork work = forces(n);
  work.arguments.push_back(oa::local_memory<float>(4 * line));
  return work;
}

GridWork modular_rounds(int64_t n) {
  static constexpr int64_t mu = 22;
  static constexpr int64_t p = 6700417;
  static constexpr int rounds = 10;
  const oa::Array start = integers(n, p, oa::int64);
  const oa::Array end = oa::zeros_like(start);
  const auto value = [start = start.to_vector<int64_t>()](int64_t i) {
    int64_t x = start[i];
    for (int r = 0; r < rounds; ++r) x = mu * x * (x + 1) % p;
    return static_cast<double>(x);
  };
  return {in_lines(n), {start, end, mu, p, rounds}, end, {value}};
}

GridWork histogram(int64_t n) {
  const oa::Array bytes = integers(n, 256, oa::uint8);
  const oa::Array bins = oa::zeros({256}, oa::uint32);
  std::vector<double> counts(256);
  for (const std::uint8_t byte : bytes.to_vector<std::uint8_t>()) ++counts[byte];
  return {in_lines(n), {bytes, bins, n}, bins, {[counts](int64_t i) { return counts[i]; }}};
}

GridWork local_histogram(int64_t n) {
  GridWork work = histogram(n);
  work.grid = in_lines(n / 32);
  return work;
}

GridWork row_product(int64_t rows) {
  std::vector<int> starts = {0};
  for (int64_t row = 0; row < rows; ++row) starts.push_back(starts.back() + 8 + row * 7 % 17);
  const oa::Array columns = integers(starts.back(), rows, oa::int32);
  const oa::Array values = uniform({starts.back()}, 1);
  const oa::Array x = uniform({rows}, 2);
  const oa::Array y = oa::zeros_like(x);
  const auto value = [starts, at = columns.to_vector<int>(), a = host(values),
                      x = host(x)](int64_t row) {
    double sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += double{a[k]} * x[at[k]];
    return sum;
  };
  return {in_lines(rows), {oa::asarray(starts), columns, values, x, y, rows}, y, {value, 1e-4}};
}

GridWork transpose(int64_t n) {
  const oa::Array input = uniform({n, n}, 1);
  const oa::Array output = oa::zeros_like(input);
  const auto value = [n, a = host(input)](int64_t i) { return a[i % n * n + i / n]; };
  return {in_tiles(n), {input, output, n, n}, output, {value}};
}

GridWork tree_sum(int64_t n) {
  const oa::Array values = uniform({n}, 1);
  const oa::Array sums = oa::zeros({n / line}, oa::float32);
  const auto value = [x = host(values)](int64_t group) {
    double sum = 0;
    for (int k = 0; k < line; ++k) sum += x[group * line + k];
    return sum;
  };
  return {in_lines(n), {values, sums, oa::local_memory<float>(line), n}, sums, {value, 1e-4}};
}

}  // namespace

std::vector<GridRow> grid_rows() {
  using namespace embedded;
  return {
      {"saxpy", saxpy_cl, false, 1 << 22, 1 << 26, saxpy},
      {"five_point", stencil_cl, false, 2000, 8192, five_point},
      {"naive_product", product_cl, false, 384, 2048, product},
      {"black_scholes", black_scholes_cl, false, 1 << 19, 1 << 25, black_scholes},
      {"direct_forces", nbody_cl, false, 2048, 1 << 16, forces},
      {"modular_rounds", modular_cl, false, 1 << 18, 1 << 25, modular_rounds},
      {"global_histogram", histogram_cl, false, 1 << 19, 1 << 24, histogram},
      {"row_product", sparse_cl, false, 1 << 17, 1 << 21, row_product},
      {"transpose", transpose_cl, true, 1200, 8192, transpose},
      {"tiled_product", product_cl, true, 384, 2048, product},
      {"tree_sum", reduction_cl, true, 1 << 20, 1 << 26, tree_sum},
      {"local_histogram", histogram_cl, true, 1 << 20, 1 << 26, local_histogram},
      {"tiled_forces", nbody_cl, true, 2048, 1 << 16, tiled_forces},
  };
}

}  // namespace bench
