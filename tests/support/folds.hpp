// Every reduction, scan and indexed operation of the library, beside what it should compute.
// Floats are combined in long double and left unrounded.
#pragma once

#include <omniarray/axes.hpp>
#include <span>
#include <string_view>

#include "support/model.hpp"

namespace omniarray::test {

struct Reduction {
  std::string_view name;
  Array (*call)(const Array& x, const Axes& axes, bool keepdims);
  DType (*result_type)(DType);
  /// Of the elements of one result, in row-major order.
  Real (*value)(std::span<const Real> elements, DType result);

  Array operator()(const Array& x, const Axes& axes = {}, bool keepdims = false) const {
    return call(x, axes, keepdims);
  }
  Model operator()(const Model& x, const Axes& axes = {}, bool keepdims = false) const;

  /// Whether it takes one axis or all, and no other set.
  [[nodiscard]] bool is_positional() const { return name.starts_with("arg"); }
  [[nodiscard]] bool needs_elements() const {
    return name.ends_with("min") || name.ends_with("max");
  }
};

const std::vector<Reduction>& reductions();
const Reduction& reduction(std::string_view name);

Model expected_cumulative_sum(const Model& x, int axis);
Model expected_cumulative_prod(const Model& x, int axis);
Model expected_take(const Model& x, const Model& indices, int axis);
Model expected_scatter_add(const Model& x, const Model& indices, const Model& values);
Model expected_concat(const Model& a, const Model& b, int axis);

}  // namespace omniarray::test
