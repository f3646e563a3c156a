// Standardising: from the table's units to those in which distances are measured, and back.
#pragma once

#include <span>
#include <vector>

namespace kmeans {

/// One entry for each column. Without entries it changes nothing.
struct Scaling {
  std::vector<double> offset;
  std::vector<double> scale;

  /// On whole rows, in place.
  template <class T>
  void apply(std::span<T> rows) const {
    for (std::size_t start = 0; !scale.empty() && start < rows.size(); start += scale.size()) {
      for (std::size_t i = 0; i < scale.size(); ++i) {
        rows[start + i] = static_cast<T>((rows[start + i] - offset[i]) / scale[i]);
      }
    }
  }

  [[nodiscard]] std::vector<double> undone(std::vector<double> rows) const {
    for (std::size_t i = 0; !scale.empty() && i < rows.size(); ++i) {
      rows[i] = rows[i] * scale[i % scale.size()] + offset[i % scale.size()];
    }
    return rows;
  }
};

}  // namespace kmeans
