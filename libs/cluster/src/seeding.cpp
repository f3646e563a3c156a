#include <cmath>
#include <omniarray/cluster.hpp>

#include "checks.hpp"
#include "distance.hpp"
#include "sampling.hpp"

namespace omniarray::cluster {

Array kmeans_plus_plus(const Array& points, std::int64_t k, random::Generator& generator) {
  check_cluster_count("kmeans_plus_plus", points, k);
  check_real("kmeans_plus_plus", points);
  const Device device = points.device();
  // Backends add in different orders. In the widest type that seldom changes which point is picked.
  const DType wide = device.default_real();
  // As many candidates for each centre as scikit-learn tries, so that results compare.
  const auto trials = 2 + static_cast<std::int64_t>(std::log(static_cast<double>(k)));

  const Array first = take(points, generator.integers(0, points.shape(0), {}, int64, device), 0);
  const Array draws = generator.uniform({k, trials}, wide, device);
  Array centres = zeros({k, points.shape(1)}, points.dtype(), device);
  eval(first, draws);
  centres[0] = first;

  Array closest = squared_distance(points, first);
  for (std::int64_t i = 1; i < k; ++i) {
    eval(closest);
    const Array candidates = take(points, pick_by_weight(closest, draws[i]), 0);
    eval(candidates);
    const Array outcomes = minimum(closest, squared_distance(expand_dims(candidates, 1), points));
    const Array best = take(candidates, argmin(sum(outcomes, 1, {.dtype = wide})), 0);
    eval(best);
    centres[i] = best;
    closest = minimum(closest, squared_distance(points, best));
  }
  return centres;
}

}  // namespace omniarray::cluster
