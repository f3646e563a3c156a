// Adding up each cluster's points, so that the order of additions does not show.
//
// Means that differed in their last bit would break ties differently, and a fit would depend on the
// ranks, the blocks and the bounds. Float32 points leave float64 sums bits to spare. Any other term
// is split in two: a coarse part, on a grid on which sums are exact, and a rest so small that the
// rounding of its sums is far below the total's last bit.
#pragma once

#include "dataset.hpp"

namespace omniarray::cluster {

/// In one or two parts, which can be added to another's entry by entry.
using Totals = std::vector<double>;

/// For each cluster, the weighted sum of its points' offsets, (k, d); and then each one's weight.
std::vector<double> merged(const Dataset& data, std::int64_t k, Totals totals);

class Tally {
 public:
  Tally(const Dataset& data, std::int64_t k);

  /// Starts one kernel, which takes in the work behind `labels`.
  void add(const Block& block, const Array& labels);
  /// What has been added since the last call.
  Totals take_totals();

 private:
  const Dataset& data_;
  std::int64_t k_;
  /// Adding and subtracting these rounds a column's terms, or a weight, to its grid.
  std::optional<Array> column_shifts_;
  double weight_shift_ = 0;
  std::vector<Array> parts_;  ///< sums and weights; then the rest of each, where there is one
};

}  // namespace omniarray::cluster
