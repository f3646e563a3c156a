// k-means in which array code assigns the points, and a native C function moves the centres.
#include <cmath>
#include <limits>
#include <omniarray/omniarray.hpp>
#include <random>

#include "common/comparison.hpp"
#include "embedded/update_centres.c.hpp"

namespace oa = omniarray;
using apps::Phase;

namespace {

constexpr int d = 8;
constexpr int k = 16;
constexpr int iterations = 10;

using Rows = std::vector<float>;  ///< of d values each

Rows first_centres(const Rows& points) { return {points.begin(), points.begin() + k * d}; }

/// The label of the centre that is nearest to a point, and its squared distance.
std::pair<int, float> nearest(const float* point, const Rows& centres) {
  std::pair<int, float> best{0, std::numeric_limits<float>::infinity()};
  for (int c = 0; c < k; ++c) {
    float square = 0;
    for (int j = 0; j < d; ++j) {
      const float delta = point[j] - centres[c * d + j];
      square += delta * delta;
    }
    if (square < best.second) best = {c, square};
  }
  return best;
}

double inertia(const Rows& points, const Rows& centres) {
  double total = 0;
  for (std::size_t i = 0; i < points.size(); i += d) total += nearest(&points[i], centres).second;
  return total;
}

apps::Timing with_native_function(const Rows& host_points, double expected_inertia) {
  const std::int64_t n = std::ssize(host_points) / d;
  apps::Stopwatch watch("native update");
  {
    const oa::NativeFunction update(std::string(embedded::update_centres_c), "update_centres",
                                    {.file_name = "update_centres.c"});
    watch.end(Phase::compile);
    const oa::Array points = oa::asarray(host_points, {n, d});
    const oa::Array centres = oa::asarray(first_centres(host_points), {k, d});
    watch.end(Phase::arrays);

    for (int iteration = 0; iteration < iterations; ++iteration) {
      const oa::Array delta = oa::expand_dims(points, 1) - centres;
      const oa::Array labels = oa::argmin(oa::sum(delta * delta, 2), 1);
      // The function reads the points from the host's vector, so a GPU only sends the labels.
      if (update(n, d, k, oa::in(host_points), labels, centres).value<int>() == 0) break;
    }
    watch.end(Phase::execution);

    const Rows result = centres.to_vector<float>();
    watch.end(Phase::read_back);
    // Rounding may give a point on a border to the other centre, which hardly changes the inertia.
    watch.verify([&] {
      return std::abs(inertia(host_points, result) - expected_inertia) <= 1e-4 * expected_inertia;
    });
  }
  return watch.finish();
}

apps::Timing with_plain_loop(const Rows& points, Rows& centres) {
  apps::Stopwatch watch;
  centres = first_centres(points);
  watch.end(Phase::arrays);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    std::array<double, k * d> sums{};
    std::array<double, k> counts{};
    for (std::size_t i = 0; i < points.size(); i += d) {
      const int label = nearest(&points[i], centres).first;
      ++counts[label];
      for (int j = 0; j < d; ++j) sums[label * d + j] += points[i + j];
    }
    const Rows before = centres;
    for (int i = 0; i < k * d; ++i) {
      if (counts[i / d] != 0) centres[i] = static_cast<float>(sums[i] / counts[i / d]);
    }
    if (centres == before) break;
  }
  watch.end(Phase::execution);
  return watch.finish();
}

apps::Results run(std::int64_t n) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  Rows middles(k * d);
  for (float& value : middles) value = 3 * normal(random);
  Rows points;
  for (std::int64_t i = 0; i < n; ++i) {
    const std::size_t blob = random() % k;
    for (int j = 0; j < d; ++j) points.push_back(middles[blob * d + j] + normal(random));
  }

  Rows centres;
  const apps::Timing plain = with_plain_loop(points, centres);
  const double expected = inertia(points, centres);
  return {"k-means of " + std::to_string(n) + " points",
          {plain, with_native_function(points, expected)},
          "inertia: " + std::to_string(expected)};
}

}  // namespace

int main(int argc, char** argv) {
  return apps::run_command({.program = "example-native-kmeans",
                            .description = "Runs k-means with a native C function as its update.",
                            .size_help = "The number of points",
                            .default_sizes = {200'000},
                            .min_size = k,
                            .max_size = 100'000'000,
                            .run = run},
                           argc, argv);
}
