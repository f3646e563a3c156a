// oa-pairdist: the mean distance between points, as array code and by a kernel.
#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <omniarray/omniarray.hpp>
#include <random>

#include "common/comparison.hpp"
#include "embedded/pairdist.cl.hpp"

namespace oa = omniarray;
using apps::Phase;

namespace {

constexpr int group = 64;
/// Of float32 results, relative to the plain loop's float64.
constexpr double tolerance = 2e-6;

struct Problem {
  std::int64_t n;
  std::vector<float> points;  ///< n rows of 3
  double mean = 0;

  [[nodiscard]] double pairs() const { return 0.5 * static_cast<double>(n * (n - 1)); }
  [[nodiscard]] bool is_near(double value) const {
    return std::abs(value - mean) <= tolerance * mean;
  }
};

std::vector<float> points_in_unit_cube(std::int64_t n) {
  std::mt19937 random(1);
  std::vector<float> points(3 * n);
  for (float& value : points) value = static_cast<float>(random() >> 8) * 0x1p-24F;
  return points;
}

apps::Timing with_plain_loop(Problem& problem) {
  apps::Stopwatch watch;
  {
    const std::vector<double> points(problem.points.begin(), problem.points.end());
    watch.end(Phase::arrays);
    double total = 0;
    for (std::int64_t i = 0; i < problem.n; ++i) {
      double row = 0;
      for (std::int64_t j = i + 1; j < problem.n; ++j) {
        const double dx = points[3 * i] - points[3 * j];
        const double dy = points[3 * i + 1] - points[3 * j + 1];
        const double dz = points[3 * i + 2] - points[3 * j + 2];
        row += std::sqrt(dx * dx + dy * dy + dz * dz);
      }
      total += row;
    }
    problem.mean = total / problem.pairs();
    watch.end(Phase::execution);
  }
  return watch.finish();
}

/// Times `sum_pairs`, from the upload of the points to the check of the mean, which it returns.
double time_mean(const Problem& problem, apps::Stopwatch& watch,
                 const std::function<oa::Array(const oa::Array&)>& sum_pairs) {
  const oa::Array points = oa::asarray(problem.points, {problem.n, 3});
  watch.end(Phase::arrays);
  const oa::Array total = sum_pairs(points);
  total.wait();
  watch.end(Phase::execution);
  const double mean = total.item<float>() / problem.pairs();
  watch.end(Phase::read_back);
  watch.verify([&] { return problem.is_near(mean); });
  return mean;
}

apps::Timing with_arrays(const Problem& problem, double& mean) {
  apps::Stopwatch watch("array code");
  mean = time_mean(problem, watch, [](const oa::Array& points) {
    const oa::Array delta = oa::expand_dims(points, 1) - points;  // (n, n, 3): never stored
    return oa::sum(oa::sqrt(oa::sum(delta * delta, 2))) / 2;      // each pair is there twice
  });
  return watch.finish();
}

apps::Timing with_kernel(const Problem& problem, double& mean) {
  apps::Stopwatch watch("custom kernel");
  {
    const oa::GridKernel kernel(std::string(embedded::pairdist_cl), {.file_name = "pairdist.cl"});
    // Some drivers finish compiling at the first launch, so there is one with nothing to do.
    kernel(oa::Grid(group).in_groups(group), 0, nullptr, nullptr);
    watch.end(Phase::compile);

    mean = time_mean(problem, watch, [&](const oa::Array& points) {
      const oa::Array sums = oa::zeros({problem.n}, oa::float32);
      kernel(oa::Grid((problem.n + group - 1) / group * group).in_groups(group), problem.n,
             points.T().copy(), oa::out(sums));
      return oa::sum(sums);
    });
  }
  return watch.finish();
}

/// The most memory that this process has held, with its drivers.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024 / 1e6;
}

apps::Results run(std::int64_t n) {
  Problem problem{n, points_in_unit_cube(n)};
  double by_arrays = 0;
  double by_kernel = 0;
  return {
      fmt::format("The mean distance between {} float32 points in the unit cube", n),
      {with_plain_loop(problem), with_arrays(problem, by_arrays), with_kernel(problem, by_kernel)},
      fmt::format("mean distance: {:.8f} (array code {:.8f}, custom kernel {:.8f})\n"
                  "peak memory of the process: {:.1f} MB",
                  problem.mean, by_arrays, by_kernel, peak_megabytes())};
}

}  // namespace

int main(int argc, char** argv) {
  return apps::run_command(
      {.program = "oa-pairdist",
       .description = "Averages the distances of all pairs of points with array code and a kernel.",
       .size_help = "The number of points",
       .default_sizes = {20'000},
       .min_size = 2,
       .max_size = 10'000'000,
       .run = run},
      argc, argv);
}
