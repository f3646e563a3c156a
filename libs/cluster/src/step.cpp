#include <omniarray/cluster.hpp>

#include "checks.hpp"
#include "distance.hpp"

namespace omniarray::cluster {

Array nearest_centre(const Array& points, const Array& centres) {
  check_shapes("nearest_centre", points, centres);
  return argmin(squared_distance(expand_dims(points, 1), centres), 1);
}

LloydStep lloyd_step(const Array& points, const Array& centres) {
  check_shapes("lloyd_step", points, centres);
  check_real("lloyd_step", "points", points.dtype());
  const Device device = points.device();
  // Both sums are keyed by one array, so they fuse with the argmin and no label is stored.
  const Array labels = nearest_centre(points, centres);
  const Array sums = scatter_add(zeros(centres.shape(), points.dtype(), device), labels, points);
  const Array sizes = scatter_add(zeros({centres.shape(0)}, int64, device), labels, 1);
  const Array divisor = astype(expand_dims(sizes, 1), points.dtype());
  return {.centres = where(divisor > 0, sums / divisor, centres), .sizes = sizes};
}

}  // namespace omniarray::cluster
