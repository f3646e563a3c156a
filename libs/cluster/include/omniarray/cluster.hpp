// k-means clustering, on one device or over many processes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <omniarray/array.hpp>
#include <omniarray/communicator.hpp>
#include <omniarray/errors.hpp>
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

/// Where the work is done. Results come back to the device that holds the points.
struct Placement {
  /// By default the points' own. Points that are elsewhere are copied here if they fit, and are
  /// otherwise streamed through it in every pass.
  std::optional<Device> device = {};
  /// The most bytes to use there for points that are elsewhere. 0 stands for the device's memory.
  std::uint64_t memory_limit = 0;
  /// With this, the points are those of all the ranks, in order of rank. Every rank makes the same
  /// call with its own rows, which may be none, and gets the labels of those.
  Communicator* ranks = nullptr;
};

/// Where to keep points that `device` will cluster: itself if it works in the host's memory, and
/// otherwise a device that does.
OA_API Device holder_for(Device device);

/// The ranks of the launcher, such as mpirun, that started this process; without one, this process
/// alone. It loads omniarray::mpi only in the first case, so its caller need not link MPI. Call it
/// once, before any device is used.
OA_API std::unique_ptr<Communicator> join_launcher();

/// How starting centres are picked from the points.
enum class Seeding : std::uint8_t {
  kmeans_plus_plus,  ///< greedy, with 2 + ln k candidates for each centre
  random,            ///< with a chance in proportion to their weights
};

/// How far a fit has come.
struct Progress {
  int start = 0;            ///< counted from 0
  std::int64_t seeded = 0;  ///< centres picked so far, of k
  int iterations = 0;       ///< finished in this start; 0 while it is seeding
};

/// Thrown when the progress callback returns false.
struct OA_API Cancelled : Error {
  using Error::Error;
};

struct KMeansOptions {
  /// How many starts to try. The first with the least inertia wins.
  int restarts = 1;
  /// For each start.
  int max_iterations = 300;
  /// Stop once the squared moves of the centres add up to no more than this share of the mean
  /// variance of the columns. With 0, stop when no centre moves.
  double tolerance = 0;
  std::uint64_t seed = 0;
  Seeding seeding = Seeding::kmeans_plus_plus;
  /// (k, d) centres to start from, in place of seeding. `restarts` must then be 1.
  std::optional<Array> start = {};
  /// (n) finite numbers, none below 0. A point of weight 2 counts as two points.
  std::optional<Array> weights = {};
  /// float32 or float64: the type of centres and distances. By default it is float32 if that holds
  /// every value of the points' type and proves fine enough for the clusters, and else float64.
  std::optional<DType> dtype = {};
  /// Whether to skip distances that bounds rule out. The labels are the same either way. By
  /// default, where it pays. It needs custom kernels, and points that are not streamed.
  std::optional<bool> use_bounds = {};
  /// False saves the memory of the labels.
  bool keep_labels = true;
  Placement placement = {};
  /// Called on the calling thread after each centre is seeded and each iteration. False cancels.
  std::function<bool(const Progress&)> progress = {};
  /// If set, the variance in `tolerance` counts as at most this many times that within clusters, so
  /// that one outlier cannot end a fit early. scikit-learn has no such cap.
  std::optional<double> variance_cap = {};
};

/// Points, assigned to centres.
struct Assignment {
  Array labels;                     ///< (n), int32: each point's nearest centre
  std::vector<std::int64_t> sizes;  ///< the number of points in each cluster, over all ranks
  double inertia = 0;               ///< the weighted sum of squared distances to the nearest centre
  bool streamed = false;            ///< whether this rank's points did not fit on the device
};

struct KMeansResult : Assignment {
  Array centres;  ///< (k, d), in the type that was used
  /// The clusters that have points. Fewer than k, with an inertia of 0, means that only this many
  /// of the points are distinct.
  std::int64_t distinct = 0;
  int iterations = 0;                ///< of the winning start
  bool converged = false;            ///< false if max_iterations stopped the winning start
  double seconds_per_iteration = 0;  ///< the median over all starts, which leaves out compiling
};

/// Clusters (n, d) real or integer points by Lloyd's algorithm. They are used as they are stored,
/// and never changed. The same arguments on the same device give the same bits. Throws ValueError
/// for k outside 1 to n, and for a coordinate that is not finite or whose square would overflow.
OA_API KMeansResult kmeans(const Array& points, std::int64_t k, const KMeansOptions& options = {});

/// The (k, d) centres from which the first start of `kmeans` would set out.
OA_API Array starting_centres(const Array& points, std::int64_t k,
                              const KMeansOptions& options = {});

struct PredictOptions {
  std::optional<Array> weights = {};  ///< for the inertia
  std::optional<DType> dtype = {};    ///< by default, one that holds both points and centres
  Placement placement = {};
};

/// Assigns (n, d) points to (k, d) centres, with the checks of `kmeans`.
OA_API Assignment predict(const Array& points, const Array& centres,
                          const PredictOptions& options = {});

/// One entry for each column.
struct ColumnStatistics {
  std::vector<double> mean;
  std::vector<double> deviation;  ///< of the population; exactly 0 for a constant column
};

/// For standardising. Both are rounded at about 1e-10 of the deviation, so that they do not depend
/// on how the points are shared among ranks.
OA_API ColumnStatistics column_statistics(const Array& points, const Placement& placement = {});

}  // namespace omniarray::cluster
