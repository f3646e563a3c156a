#include "projection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace kmeans {
namespace {

/// An axis that needs more has a rival with nearly the same variance, which is as good a view.
constexpr int most_iterations = 100;

double dot(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(std::span<double> sum, double factor, std::span<const double> term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

/// Gives the length that it had.
double normalise(std::span<double> vector) {
  const double length = std::sqrt(dot(vector, vector));
  for (double& value : vector) value = length > 0 ? value / length : 0;
  return length;
}

/// By power iteration, which needs no (width, width) matrix.
std::vector<double> leading_axis(std::span<const double> rows, std::size_t width) {
  std::mt19937 random;
  std::vector<double> axis(width);
  for (double& value : axis) value = std::normal_distribution()(random);
  normalise(axis);
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    std::vector<double> next(width);
    for (std::size_t start = 0; start < rows.size(); start += width) {
      const auto row = rows.subspan(start, width);
      add_multiple(next, dot(row, axis), row);
    }
    const bool settled = normalise(next) == 0 || dot(next, axis) > 1 - 1e-10;
    axis = next;
    if (settled) break;
  }
  // Either sign would do; this one is scikit-learn's.
  if (std::ranges::max(axis, {}, [](double value) { return std::abs(value); }) < 0) {
    for (double& value : axis) value = -value;
  }
  return axis;
}

}  // namespace

PrincipalPlane::PrincipalPlane(std::span<const double> rows, std::size_t width) : mean_(width) {
  const double share_of_row = static_cast<double>(width) / static_cast<double>(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) mean_[i % width] += rows[i] * share_of_row;
  std::vector<double> rest(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rest[i] = rows[i] - mean_[i % width];
  normalise(rest);
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    // What is left of points on a line is rounding, whose axis would be arbitrary.
    axes_[index] = dot(rest, rest) > 1e-20 ? leading_axis(rest, width) : std::vector<double>(width);
    for (std::size_t start = 0; start < rest.size(); start += width) {
      const auto row = std::span(rest).subspan(start, width);
      const double along = dot(row, axes_[index]);
      shares_[index] += along * along;
      add_multiple(row, -along, axes_[index]);
    }
  }
}

std::vector<double> PrincipalPlane::project(std::span<const double> rows) const {
  std::vector<double> coordinates;
  for (std::size_t start = 0; start < rows.size(); start += mean_.size()) {
    std::vector row(rows.begin() + start, rows.begin() + start + mean_.size());
    add_multiple(row, -1, mean_);
    for (const auto& axis : axes_) coordinates.push_back(dot(row, axis));
  }
  return coordinates;
}

}  // namespace kmeans
