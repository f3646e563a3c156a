// The half of a Lloyd iteration that reads the points.
#pragma once

#include <memory>

#include "dataset.hpp"
#include "kernels.hpp"
#include "tally.hpp"

namespace omniarray::cluster {

/// Gives each point the label that `nearest_centre` does.
class Assigner {
 public:
  Assigner() = default;
  Assigner(const Assigner&) = delete;
  Assigner& operator=(const Assigner&) = delete;
  virtual ~Assigner() = default;

  /// What the next two refer to.
  virtual void set_centres(const Rows& centres) = 0;
  /// Of this rank's points.
  virtual Totals totals() = 0;
  virtual Array labels(const Block& block) = 0;
};

/// Computes every distance, and stores nothing for a point.
std::unique_ptr<Assigner> direct_assigner(const Dataset& data, std::int64_t k);
/// Keeps bounds from one set of centres to the next, and computes only what they leave open.
std::unique_ptr<Assigner> bounded_assigner(const Dataset& data, const Kernels& kernels,
                                           std::int64_t k);

/// Whether it has room for enough bounds to beat the direct one.
bool bounds_pay(const Dataset& data, std::int64_t k);

/// Sizes and inertia over all ranks, and this rank's labels if there is a place for them.
Assignment assess(const Dataset& data, Assigner& assigner, const Rows& centres,
                  std::optional<Device> labels_place);

}  // namespace omniarray::cluster
