// Each point's squared distance to the nearest of a growing set of centres.
#pragma once

#include "dataset.hpp"
#include "kernels.hpp"

namespace omniarray::cluster {

/// Sums that differ by less than this share count as equal, and the first wins. Otherwise the order
/// of additions, and so the number of ranks, would choose between two that are equal in truth.
inline constexpr double tie_share = 1e-10;

/// What a point's chance of being drawn is in proportion to, besides its weight.
enum class Chance : std::uint8_t {
  off_centre,  ///< 1, or 0 for a point that is on a centre
  distance,
};

/// It starts with no centres. Every rank gets the same answers, however the points are shared.
class Closest {
 public:
  Closest(const Dataset& data, const std::optional<Kernels>& kernels);

  void add(const Rows& centres);
  /// Adds, and returns, the one candidate that leaves the least weighted sum of distances.
  Rows add_best(const Rows& candidates);

  /// A point for each draw in [0, 1], or none if no point has a chance.
  [[nodiscard]] Rows pick(const std::vector<double>& draws, Chance chance) const;
  /// The first of the farthest points that have weight, or none if all are on centres.
  [[nodiscard]] Rows farthest() const;

 private:
  /// (candidates, points): what each distance would become.
  [[nodiscard]] Array outcomes(const Block& block, const Array& candidates) const;
  [[nodiscard]] Array chances(std::size_t block, Chance chance) const;
  [[nodiscard]] Array distances(const Block& block) const;

  const Dataset& data_;
  const std::optional<Kernels>& kernels_;
  std::vector<Array> blocks_;  ///< kept where the points are
};

}  // namespace omniarray::cluster
