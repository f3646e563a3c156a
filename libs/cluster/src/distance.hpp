#pragma once

#include <omniarray/omniarray.hpp>

namespace omniarray::cluster {

/// Squared distances along the last axis; the other axes broadcast. The expanded form
/// |a|^2 - 2ab + |b|^2 is avoided because it cancels on data far from the origin.
inline Array squared_distance(const Array& a, const Array& b) {
  const Array delta = a - b;
  return sum(delta * delta, -1);
}

/// (n): each point's squared distance to its nearest centre.
inline Array distance_to_nearest(const Array& points, const Array& centres) {
  return min(squared_distance(expand_dims(points, 1), centres), 1);
}

}  // namespace omniarray::cluster
