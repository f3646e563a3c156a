#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <omniarray/cluster.hpp>
#include <stdexcept>

#include "reference.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using oa::Array;
using oa::Shape;
using std::int64_t;

Workload pair_distance(const Shape& sizes) {
  const Array x = uniform(sizes, 1, 0, 1, oa::float64);
  const int64_t m = sizes[0];
  const auto pairs = static_cast<double>(m * (m - 1));
  const auto run = [=] {
    const Array delta = oa::expand_dims(x, 1) - x;
    return oa::sum(oa::sqrt(oa::sum(delta * delta, 2))) / pairs;
  };
  const auto check = [=](const Array& result) {
    const auto xs = x.to_vector<double>();
    const double total = sum_of(m, [&](int64_t i) {
      double row = 0;
      for (int64_t j = 0; j < m; ++j) {
        row += std::hypot(xs[3 * i] - xs[3 * j], xs[3 * i + 1] - xs[3 * j + 1],
                          xs[3 * i + 2] - xs[3 * j + 2]);
      }
      return row;
    });
    require_elements(result, {}, {.relative = 1e-11}, [&](int64_t) { return total / pairs; });
  };
  return {.run = run, .check = check, .bytes = 8 * x.size()};
}

/// Finds nearest centres in float64.
class Assigner {
 public:
  Assigner(const Array& points, const Array& centres)
      : points_(points), centres_(centres), d_(points.shape(1)), k_(centres.shape(0)) {}

  [[nodiscard]] double coordinate(int64_t point, int64_t j) const {
    return points_[point * d_ + j];
  }

  /// Fills `found` with the nearest centre, and then any that float32 cannot tell from it.
  void find(int64_t point, std::vector<double>& distances, std::vector<int64_t>& found) const {
    // Each of two distances has up to d + 2 roundings.
    const double slack = 1 + 2 * static_cast<double>(d_ + 2) * rounding;
    distances.resize(k_);
    int64_t best = 0;
    for (int64_t c = 0; c < k_; ++c) {
      double distance = 0;
      for (int64_t j = 0; j < d_; ++j) {
        const double delta = coordinate(point, j) - centres_[c * d_ + j];
        distance += delta * delta;
      }
      distances[c] = distance;
      if (distance < distances[best]) best = c;
    }
    found.assign(1, best);
    for (int64_t c = 0; c < k_; ++c) {
      if (c != best && distances[c] <= distances[best] * slack) found.push_back(c);
    }
  }

 private:
  HostValues points_;
  HostValues centres_;
  int64_t d_;
  int64_t k_;
};

void check_labels(const Array& points, const Array& centres, const Array& result) {
  require_shape(result, {points.shape(0)});
  const Assigner assigner(points, centres);
  const auto labels = result.to_vector<int64_t>();
  for_each_part(points.shape(0), [&](int64_t begin, int64_t end) {
    std::vector<double> distances;
    std::vector<int64_t> found;
    for (int64_t i = begin; i < end; ++i) {
      assigner.find(i, distances, found);
      if (std::ranges::find(found, labels[i]) == found.end()) {
        throw std::runtime_error(
            fmt::format("wrong result: label {} is {}, not {}", i, labels[i], found[0]));
      }
    }
  });
}

/// For points in the unit cube: `result` is one Lloyd iteration on from `centres`.
void check_step(const Array& points, const Array& centres, const Array& result) {
  require_shape(result, centres.shape());
  const int64_t k = centres.shape(0);
  const int64_t d = centres.shape(1);
  const Assigner assigner(points, centres);
  std::vector<int64_t> labels(points.shape(0));
  std::vector<double> near_ties(k);
  std::mutex near_ties_mutex;
  for_each_part(points.shape(0), [&](int64_t begin, int64_t end) {
    std::vector<double> distances;
    std::vector<int64_t> found;
    for (int64_t i = begin; i < end; ++i) {
      assigner.find(i, distances, found);
      labels[i] = found[0];
      if (found.size() == 1) continue;
      const std::lock_guard lock(near_ties_mutex);
      for (const int64_t c : found) ++near_ties[c];
    }
  });

  std::vector<double> sums(k * d);
  std::vector<double> counts(k);
  for (int64_t i = 0; i < std::ssize(labels); ++i) {
    ++counts[labels[i]];
    for (int64_t j = 0; j < d; ++j) sums[labels[i] * d + j] += assigner.coordinate(i, j);
  }
  const HostValues before(centres), actual(result);
  for (int64_t i = 0; i < k * d; ++i) {
    const double count = counts[i / d];
    // A near tie may go either way, and each moves a mean by up to one over the count.
    require_close(i, actual[i], count > 0 ? sums[i] / count : before[i],
                  {.relative = 1e-5, .absolute = near_ties[i / d] / std::max(count, 1.0)});
  }
}

Workload nearest(const Shape& sizes) {
  const Array points = uniform({sizes[0], sizes[1]}, 1);
  const Array centres = uniform({sizes[2], sizes[1]}, 2);
  return {.run = [=] { return oa::cluster::nearest_centre(points, centres); },
          .check = [=](const Array& result) { check_labels(points, centres, result); },
          .bytes = 4 * points.size() + 8 * sizes[0]};
}

Workload kmeans(const Shape& sizes) {
  constexpr int steps = 20;
  const Array points = uniform({sizes[0], sizes[1]}, 1);
  const Array start = uniform({sizes[2], sizes[1]}, 2);
  const auto iterate = [=](int count) {
    Array centres = start;
    for (int i = 0; i < count; ++i) {
      centres = oa::cluster::lloyd_step(points, centres).centres;
      oa::eval(centres);
    }
    return centres;
  };
  // One near tie sends float32 and float64 down different paths, so only a single step compares.
  return {.run = [=] { return iterate(steps); },
          .check = [=](const Array& result) { check_step(points, iterate(steps - 1), result); },
          .bytes = 4 * points.size(),
          .steps = steps};
}

}  // namespace

std::vector<Row> pairwise_rows(oa::DeviceKind kind) {
  const bool gpu = kind == oa::DeviceKind::gpu;
  // Points, dimensions, centres.
  const Shape narrow{gpu ? 16'000'000 : 2'000'000, 2, 16};
  const Shape medium{gpu ? 4'000'000 : 500'000, 16, 64};
  const Shape wide{gpu ? 1'000'000 : 100'000, 128, gpu ? 1024 : 256};
  return {
      {"pair_distance", {gpu ? 16384 : 4096, 3}, pair_distance},
      {"nearest_narrow", narrow, nearest},
      {"nearest_medium", medium, nearest},
      {"kmeans_narrow", narrow, kmeans},
      {"kmeans_medium", medium, kmeans},
      {"kmeans_wide", wide, kmeans},
  };
}

}  // namespace bench
