// The plane along which points vary most.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace kmeans {

class PrincipalPlane {
 public:
  /// `rows` holds whole rows of `width` values, at least one.
  PrincipalPlane(std::span<const double> rows, std::size_t width);

  /// Each row's two coordinates, end to end.
  [[nodiscard]] std::vector<double> project(std::span<const double> rows) const;
  /// The part of the variance that lies along axis 0 or 1.
  [[nodiscard]] double share(int axis) const { return shares_[axis]; }

 private:
  std::vector<double> mean_;
  std::array<std::vector<double>, 2> axes_;
  std::array<double, 2> shares_{};
};

}  // namespace kmeans
