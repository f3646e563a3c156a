// k-means clustering, on whichever device holds the points.
#pragma once

#include <cstdint>
#include <omniarray/array.hpp>
#include <omniarray/random.hpp>
#include <optional>
#include <vector>

namespace omniarray::cluster {

/// For (n, d) points and (k, d) centres: the int64 index of each point's nearest centre. Ties go
/// to the lower index. The result is lazy, and computing it stores no (n, k) table.
OA_API Array nearest_centre(const Array& points, const Array& centres);

/// What one Lloyd iteration gives.
struct LloydStep {
  Array centres;  ///< (k, d): each cluster's mean, or its old centre if it has no points
  Array sizes;    ///< (k), int64: how many points were nearest to each old centre
};

/// One Lloyd iteration on real points. Both results are lazy; evaluated together, they cost one
/// pass over the points.
OA_API LloydStep lloyd_step(const Array& points, const Array& centres);

/// Picks k of the finite, real (n, d) points as starting centres, by greedy k-means++.
OA_API Array kmeans_plus_plus(const Array& points, std::int64_t k, random::Generator& generator);

struct KMeansOptions {
  /// How many k-means++ starts to try. The first with the least inertia wins.
  int restarts = 1;
  /// For each start.
  int max_iterations = 300;
  /// Stop once the squared moves of the centres add up to no more than this share of the mean
  /// variance of the columns. With 0, stop when no centre moves.
  double tolerance = 0;
  std::uint64_t seed = 0;
  /// (k, d) centres to start from in place of k-means++. `restarts` must then be 1.
  std::optional<Array> start = {};
};

struct KMeansResult {
  Array centres;                    ///< (k, d), in the type of the points
  Array labels;                     ///< (n), int64; lazy, so they cost nothing unless read
  std::vector<std::int64_t> sizes;  ///< the number of points in each cluster
  /// The clusters that have points. Fewer than k, with an inertia of 0, means that only this many
  /// of the points are distinct.
  std::int64_t distinct = 0;
  double inertia = 0;                ///< the sum of squared distances to the nearest centre
  int iterations = 0;                ///< of the winning start
  bool converged = false;            ///< false if max_iterations stopped the winning start
  double seconds_per_iteration = 0;  ///< the median over all starts, which leaves out compiling
};

/// Clusters (n, d) points by Lloyd's algorithm. Integers are taken to the device's default real
/// type. The same arguments on the same device give the same bits. Throws ValueError for k outside
/// 1 to n, and for a coordinate that is not finite or whose square would overflow.
OA_API KMeansResult kmeans(const Array& points, std::int64_t k, const KMeansOptions& options = {});

}  // namespace omniarray::cluster
