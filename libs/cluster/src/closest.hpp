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
  explicit Closest(const Dataset& data);

  /// Skips distances from now on. At most k centres may then be added, one at a time.
  void use(const Kernels& kernels, std::int64_t k);

  void add(const Rows& centres);
  /// Adds, and returns, the one candidate that leaves the least weighted sum of distances.
  Rows add_best(const Rows& candidates);

  /// A point for each draw in [0, 1], or none if no point has a chance.
  [[nodiscard]] Rows pick(const std::vector<double>& draws, Chance chance) const;
  /// The first of the farthest points that have weight, or none if all are on centres.
  [[nodiscard]] Rows farthest() const;

 private:
  /// What the triangle inequality needs.
  struct Pruning {
    const Kernels& kernels;
    Array centres;  ///< (k, d), of which `count` are filled
    std::int64_t count = 0;
    std::vector<Array> owners;  ///< for each block, which centre each point is closest to
  };

  /// For each candidate, what a block's distances would become. This starts their kernel.
  using Outcomes = std::function<std::vector<Array>(const Block&)>;
  [[nodiscard]] Outcomes outcomes_of(const Array& candidates) const;
  /// These two record the next centre: its effect on each block, and then the centre itself.
  void lower(std::size_t block, const Array& distances);
  void note(const Array& centre);
  [[nodiscard]] Array chances(std::size_t block, Chance chance) const;
  [[nodiscard]] Array distances(const Block& block) const;

  const Dataset& data_;
  std::optional<Pruning> pruning_;
  std::vector<Array> blocks_;  ///< kept where the points are
};

}  // namespace omniarray::cluster
