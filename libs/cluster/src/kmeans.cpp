#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <omniarray/cluster.hpp>

#include "checks.hpp"
#include "distance.hpp"

namespace omniarray::cluster {
namespace {

using Clock = std::chrono::steady_clock;

void check_options(const KMeansOptions& options) {
  if (options.restarts < 1 || options.max_iterations < 1) {
    throw ValueError(
        fmt::format("kmeans: restarts and max_iterations must be at least 1, not {} and {}",
                    options.restarts, options.max_iterations));
  }
  if (!std::isfinite(options.tolerance) || options.tolerance < 0) {
    throw ValueError(
        fmt::format("kmeans: tolerance must be finite and at least 0, not {}", options.tolerance));
  }
  if (options.start && options.restarts != 1) {
    throw ValueError(fmt::format(
        "kmeans: {} restarts from given centres would all be the same: leave restarts at 1",
        options.restarts));
  }
}

Array checked_start(const Array& points, std::int64_t k, const Array& start) {
  check_shapes("kmeans", points, start);
  if (start.shape(0) != k) {
    throw ShapeError(
        fmt::format("kmeans: k = {}, but there are {} starting centres", k, start.shape(0)));
  }
  Array centres = astype(start, points.dtype());
  check_coordinates("kmeans", "starting centre", centres, points.shape(0));
  return centres;
}

/// The sum of the centres' squared moves, or NaN if a cluster is empty: one number, so that an
/// iteration costs one read.
Array movement(const Array& centres, const LloydStep& step) {
  return sum(where(expand_dims(step.sizes, 1) > 0, square(step.centres - centres),
                   std::numeric_limits<double>::quiet_NaN()));
}

/// Moves each empty cluster's centre to the point that is then farthest from any centre. Gives
/// nothing if every point is on a centre already. The others stay where they are: the mean of equal
/// points can be off by a rounding, and chasing that error would never end.
std::optional<Array> relocate_empty(const Array& points, const Array& centres, const Array& sizes) {
  Array closest = distance_to_nearest(points, centres);
  eval(closest);
  if (max(closest).item<double>() == 0) return std::nullopt;

  Array moved = centres.copy();
  const auto counts = sizes.to_vector<std::int64_t>();
  for (std::size_t cluster = 0; cluster < counts.size(); ++cluster) {
    if (counts[cluster] != 0) continue;
    const Array farthest = take(points, argmax(closest), 0);
    closest = minimum(closest, squared_distance(points, farthest));
    eval(farthest, closest);
    moved[cluster] = farthest;
  }
  return moved;
}

/// Iterates from one start, and appends each iteration's time to `seconds`.
KMeansResult run_lloyd(const Array& points, const Array& start, int max_iterations,
                       double least_movement, std::vector<double>& seconds) {
  KMeansResult run{.centres = start};
  while (!run.converged && run.iterations < max_iterations) {
    const auto began = Clock::now();
    const LloydStep step = lloyd_step(points, run.centres);
    const Array pending_movement = movement(run.centres, step);
    eval(step.centres, step.sizes, pending_movement);
    const auto moved = pending_movement.item<double>();
    seconds.push_back(std::chrono::duration<double>(Clock::now() - began).count());
    ++run.iterations;

    if (!std::isnan(moved)) {
      run.centres = step.centres;
      run.converged = moved <= least_movement;
    } else if (const auto relocated = relocate_empty(points, run.centres, step.sizes)) {
      run.centres = *relocated;
    } else {
      run.converged = true;
    }
  }
  const DType wide = points.device().default_real();
  run.inertia = sum(distance_to_nearest(points, run.centres), 0, {.dtype = wide}).item<double>();
  return run;
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

KMeansResult kmeans(const Array& points, std::int64_t k, const KMeansOptions& options) {
  check_cluster_count("kmeans", points, k);
  check_options(options);
  const DType wide = points.device().default_real();
  const Array x = is_floating(points.dtype()) ? points : astype(points, wide);
  eval(x);
  check_coordinates("kmeans", "point", x, x.shape(0));
  const double least_movement =
      options.tolerance > 0 ? options.tolerance * mean(var(astype(x, wide), 0)).item<double>() : 0;

  random::Generator generator(options.seed);
  std::vector<double> seconds;
  KMeansResult best;
  for (int attempt = 0; attempt < options.restarts; ++attempt) {
    const Array start =
        options.start ? checked_start(x, k, *options.start) : kmeans_plus_plus(x, k, generator);
    KMeansResult run = run_lloyd(x, start, options.max_iterations, least_movement, seconds);
    if (attempt == 0 || run.inertia < best.inertia) best = std::move(run);
  }

  best.sizes = lloyd_step(x, best.centres).sizes.to_vector<std::int64_t>();
  best.distinct = k - std::ranges::count(best.sizes, 0);
  best.labels = nearest_centre(x, best.centres);
  best.seconds_per_iteration = median(std::move(seconds));
  return best;
}

}  // namespace omniarray::cluster
