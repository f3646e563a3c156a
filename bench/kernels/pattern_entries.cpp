// Contests between a pattern kernel and built-in operations, by the time from call to result.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "../src/workload.hpp"
#include "contest.hpp"

namespace bench {
namespace {

using std::int64_t;
using Action = std::function<oa::Array()>;

Contender contender(const Action& action, const Oracle& oracle,
                    const std::function<void()>& reset) {
  const auto run = [action] {
    const auto start = std::chrono::steady_clock::now();
    action().wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  return {run, [=] {
            reset();
            check(action(), oracle);
          }};
}

Contest contest(
    const Action& pattern, const Action& built_in, const Oracle& oracle,
    const std::function<void()>& reset = [] {}) {
  return {contender(pattern, oracle, reset), {contender(built_in, oracle, reset)}};
}

/// z = 2 x + y.
Contest axpy_of(const oa::Array& x, const oa::Array& y) {
  const oa::ElementwiseKernel kernel("float a, const float* x, const float* y, float* z",
                                     "z[i] = a * x[i] + y[i];");
  const oa::Array z = oa::zeros_like(x);
  const auto value = [x = x.to_vector<float>(), y = y.to_vector<float>()](int64_t i) {
    return 2.0 * x[i] + y[i];
  };
  return contest(
      [=] {
        kernel(2, x, y, z);
        return oa::Array(z);
      },
      [=] { return 2 * x + y; }, {value, 1e-6});
}

Contest axpy(int64_t n) { return axpy_of(uniform({n}, 1), uniform({n}, 2)); }

Contest strided_axpy(int64_t n) {
  return axpy_of(uniform({2 * n}, 1)[oa::slice(0, oa::none, 2)], oa::flip(uniform({n}, 2)));
}

Contest sin_in_place(int64_t n) {
  const oa::ElementwiseKernel kernel("float* a", "a[i] = sin(a[i]);");
  const oa::Array start = uniform({n}, 1);
  const oa::Array a = oa::zeros_like(start);
  return contest(
      [=] {
        kernel(a);
        return oa::Array(a);
      },
      [=] {
        a.assign(oa::sin(a));
        return oa::Array(a);
      },
      {[x = start.to_vector<float>()](int64_t i) { return std::sin(double{x[i]}); }, 1e-6},
      [=] { a.assign(start); });
}

Contest dot(int64_t n) {
  const oa::ReductionKernel kernel({.parameters = "const float* x, const float* y",
                                    .type = "float",
                                    .neutral = "0",
                                    .map = "x[i] * y[i]",
                                    .reduce = "a + b"});
  const oa::Array x = uniform({n}, 1);
  const oa::Array y = uniform({n}, 2);
  const std::vector<double> left = x.to_vector<double>();
  const double total =
      std::inner_product(left.begin(), left.end(), y.to_vector<float>().begin(), 0.0);
  return contest([=] { return kernel(x, y); }, [=] { return oa::sum(x * y); },
                 {[=](int64_t) { return total; }, 1e-5 * total});
}

Contest max(int64_t n) {
  const oa::ReductionKernel kernel({.parameters = "const float* x",
                                    .type = "float",
                                    .neutral = "-INFINITY",
                                    .map = "x[i]",
                                    .reduce = "fmax(a, b)"});
  const oa::Array x = uniform({n}, 1);
  const double greatest = std::ranges::max(x.to_vector<float>());
  return contest([=] { return kernel(x); }, [=] { return oa::max(x); },
                 {[=](int64_t) { return greatest; }});
}

Contest cumulative_sum(int64_t n) {
  const oa::ScanKernel kernel({.type = "float", .neutral = "0", .combine = "a + b"});
  const oa::Array x = uniform({n}, 1);
  const oa::Array sums = oa::zeros_like(x);
  std::vector<double> totals = x.to_vector<double>();
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  return contest(
      [=] {
        kernel(x, sums);
        return oa::Array(sums);
      },
      [=] { return oa::cumulative_sum(x); },
      {[=](int64_t i) { return totals[i]; }, 1e-5 * totals.back()});
}

}  // namespace

std::vector<Entry> pattern_entries() {
  const int64_t large = oa::default_device().info().kind == oa::DeviceKind::gpu ? 1 << 26 : 1 << 23;
  const std::pair<const char*, Contest (*)(int64_t)> rows[] = {{"axpy", axpy},
                                                               {"sin_in_place", sin_in_place},
                                                               {"strided_axpy", strided_axpy},
                                                               {"dot", dot},
                                                               {"max", max},
                                                               {"cumulative_sum", cumulative_sum}};
  std::vector<Entry> all;
  for (const int64_t n : {large, int64_t{1000}}) {
    for (const auto& row : rows) {
      all.push_back({fmt::format("{}/{}", row.first, n), [=] { return row.second(n); }});
    }
  }
  return all;
}

}  // namespace bench
