#include <cmath>
#include <numbers>

#include "reference.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using oa::Array;
using oa::Shape;
using std::int64_t;

/// A float32 sum must stay this accurate at any length.
constexpr Tolerance long_sum{.relative = 1e-5};

/// `Array::copy` is lazy, so the yardstick for bandwidth is the cheapest pass that must happen.
Workload copy(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const auto check = [=](const Array& result) {
    const HostValues xs(x);
    require_elements(result, sizes, {}, [&](int64_t i) { return -xs[i]; });
  };
  return {.run = [=] { return -x; }, .check = check, .bytes = 8 * x.size()};
}

Workload axpy(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const Array y = uniform(sizes, 2);
  const auto check = [=](const Array& result) {
    const HostValues xs(x), ys(y);
    require_elements(result, sizes, {.relative = 2 * rounding},
                     [&](int64_t i) { return 2.5 * xs[i] + ys[i]; });
  };
  return {.run = [=] { return 2.5 * x + y; }, .check = check, .bytes = 12 * x.size()};
}

double where(bool condition, double a, double b) { return condition ? a : b; }

/// Abramowitz and Stegun's formula 26.2.17. Real is Array, or double for the reference.
template <class Real>
Real normal_cdf(const Real& d) {
  using std::abs, std::exp;
  const Real t = 1 / (1 + 0.2316419 * abs(d));
  const Real series =
      t *
      (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const Real tail = std::numbers::inv_sqrtpi / std::numbers::sqrt2 * exp(-0.5 * d * d) * series;
  return where(d > 0, 1 - tail, tail);
}

template <class Real>
Real call_price(const Real& spot, const Real& strike, const Real& years) {
  using std::exp, std::log, std::sqrt;
  constexpr double rate = 0.02;
  constexpr double volatility = 0.3;
  const Real spread = volatility * sqrt(years);
  const Real d1 = (log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
  return spot * normal_cdf<Real>(d1) - strike * exp(-rate * years) * normal_cdf<Real>(d1 - spread);
}

Workload black_scholes(const Shape& sizes) {
  constexpr double highest_strike = 100;
  const Array spot = uniform(sizes, 1, 5, 30);
  const Array strike = uniform(sizes, 2, 1, highest_strike);
  const Array years = uniform(sizes, 3, 0.25, 10);
  const auto check = [=](const Array& result) {
    const HostValues spots(spot), strikes(strike), times(years);
    // The price is a difference, so its error scales with the terms and not with itself.
    require_elements(result, sizes, {.absolute = 16 * rounding * highest_strike},
                     [&](int64_t i) { return call_price(spots[i], strikes[i], times[i]); });
  };
  return {.run = [=] { return call_price(spot, strike, years); },
          .check = check,
          .bytes = 16 * spot.size()};
}

Workload sum(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const auto check = [=](const Array& result) {
    const HostValues xs(x);
    const double total = sum_of(x.size(), [&](int64_t i) { return xs[i]; });
    require_elements(result, {}, long_sum, [&](int64_t) { return total; });
  };
  return {.run = [=] { return oa::sum(x); }, .check = check, .bytes = 4 * x.size()};
}

Workload sq_dist(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const Array y = uniform(sizes, 2);
  const auto check = [=](const Array& result) {
    const HostValues xs(x), ys(y);
    const double total =
        sum_of(x.size(), [&](int64_t i) { return (xs[i] - ys[i]) * (xs[i] - ys[i]); });
    require_elements(result, {}, long_sum, [&](int64_t) { return total; });
  };
  return {.run = [=] { return oa::sum((x - y) * (x - y)); }, .check = check, .bytes = 8 * x.size()};
}

Workload col_sum(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const auto check = [=](const Array& result) {
    const HostValues xs(x);
    std::vector<double> totals(sizes[1]);
    for (int64_t i = 0; i < sizes[0] * sizes[1]; ++i) totals[i % sizes[1]] += xs[i];
    require_elements(result, {sizes[1]}, long_sum, [&](int64_t j) { return totals[j]; });
  };
  return {.run = [=] { return oa::sum(x, 0); }, .check = check, .bytes = 4 * x.size()};
}

Workload softmax(const Shape& sizes) {
  const Array x = uniform(sizes, 1, -4, 4);
  const auto run = [=] {
    const Array weights = oa::exp(x - oa::max(x, 1, {.keepdims = true}));
    return weights / oa::sum(weights, 1, {.keepdims = true});
  };
  const auto check = [=](const Array& result) {
    const HostValues xs(x);
    const int64_t width = sizes[1];
    std::vector<double> totals(sizes[0]);
    for_each_part(sizes[0], [&](int64_t begin, int64_t end) {
      for (int64_t i = begin * width; i < end * width; ++i) totals[i / width] += std::exp(xs[i]);
    });
    require_elements(result, sizes, long_sum,
                     [&](int64_t i) { return std::exp(xs[i]) / totals[i / width]; });
  };
  return {.run = run, .check = check, .bytes = 8 * x.size()};
}

Workload scan(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const auto check = [=](const Array& result) {
    require_shape(result, sizes);
    const HostValues xs(x), actual(result);
    double running = 0;
    for (int64_t i = 0; i < sizes[0]; ++i) {
      running += xs[i] * xs[i];
      require_close(i, actual[i], running, long_sum);
    }
  };
  return {.run = [=] { return oa::cumulative_sum(x * x); }, .check = check, .bytes = 8 * x.size()};
}

Workload transpose_add(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const Array y = uniform(sizes, 2);
  const auto check = [=](const Array& result) {
    const HostValues xs(x), ys(y);
    const int64_t side = sizes[0];
    require_elements(result, sizes, {.relative = rounding},
                     [&](int64_t i) { return xs[i % side * side + i / side] + ys[i]; });
  };
  return {.run = [=] { return x.T() + y; }, .check = check, .bytes = 12 * x.size()};
}

Workload stencil(const Shape& sizes) {
  const Array x = uniform(sizes, 1);
  const auto run = [=] {
    const oa::Slice before = oa::slice(0, -2);
    const oa::Slice inner = oa::slice(1, -1);
    const oa::Slice after = oa::slice(2, oa::none);
    return 0.25 * (x[{before, inner}] + x[{after, inner}] + x[{inner, before}] + x[{inner, after}]);
  };
  const auto check = [=](const Array& result) {
    const HostValues xs(x);
    const int64_t side = sizes[0];
    require_elements(result, {side - 2, side - 2}, {.relative = 3 * rounding}, [&](int64_t i) {
      const int64_t at = (i / (side - 2) + 1) * side + i % (side - 2) + 1;
      return 0.25 * (xs[at - side] + xs[at + side] + xs[at - 1] + xs[at + 1]);
    });
  };
  return {.run = run, .check = check, .bytes = 8 * x.size()};
}

/// Integer is Array, or int64_t for the reference.
template <class Integer>
Integer logistic_map(Integer x) {
  for (int i = 0; i < 10; ++i) x = 22 * x * (x + 1) % 6700417;
  return x;
}

Workload logistic(const Shape& sizes) {
  const Array x = oa::arange(sizes[0]);
  x.wait();
  const auto check = [=](const Array& result) {
    require_elements(result, sizes, {},
                     [](int64_t i) { return static_cast<double>(logistic_map(i)); });
  };
  return {.run = [=] { return logistic_map(x); }, .check = check, .bytes = 16 * x.size()};
}

Workload small(const Shape& sizes) {
  constexpr int steps = 1000;
  const Array x = uniform(sizes, 1);
  const Array y = uniform(sizes, 2);
  const Array z = uniform(sizes, 3);
  const auto run = [=] {
    Array result;
    for (int step = 0; step < steps; ++step) {
      result = oa::sqrt(x * y + z) - x;
      oa::eval(result);
    }
    return result;
  };
  const auto check = [=](const Array& result) {
    const HostValues xs(x), ys(y), zs(z);
    require_elements(result, sizes, {.absolute = 8 * rounding},
                     [&](int64_t i) { return std::sqrt(xs[i] * ys[i] + zs[i]) - xs[i]; });
  };
  return {.run = run, .check = check, .bytes = 16 * x.size(), .steps = steps};
}

}  // namespace

std::vector<Row> array_rows(oa::DeviceKind kind) {
  const bool gpu = kind == oa::DeviceKind::gpu;
  const int64_t n = gpu ? 1 << 27 : 1 << 25;
  const int64_t side = gpu ? 8192 : 4096;
  return {
      {"copy", {n}, copy},
      {"axpy", {n}, axpy},
      {"black_scholes", {n}, black_scholes},
      {"sum", {n}, sum},
      {"sq_dist", {n}, sq_dist},
      {"col_sum", {n / 16, 16}, col_sum},
      {"softmax", {n / 1024, 1024}, softmax},
      {"scan", {n}, scan},
      {"transpose_add", {side, side}, transpose_add},
      {"stencil", {side, side}, stencil},
      {"logistic", {1 << 25}, logistic},
      {"small", {1000}, small},
  };
}

}  // namespace bench
