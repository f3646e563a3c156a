#include "precision.hpp"

#include <fmt/format.h>

#include <cmath>

#include "checks.hpp"

namespace omniarray::cluster {
namespace {

/// The share of the inertia that rounding to float32 may account for.
constexpr double negligible = 1e-6;

bool holds(DType real, const Array& points) {
  return all(astype(astype(points, real), points.dtype()) == points).item<bool>();
}

}  // namespace

std::optional<std::string> range_problem(const Dataset& data, const Rows& centres) {
  if (data.total_rows == 0) return std::nullopt;
  double largest = 0;
  double widest = 0;
  for (std::int64_t j = 0; j < data.columns; ++j) {
    largest = std::max({largest, -data.lowest[j], data.highest[j]});
    widest = std::max(widest, data.highest[j] - data.lowest[j]);
  }
  for (const double value : centres) largest = std::max(largest, std::abs(value));

  const auto info = finfo(data.real);
  if (!(data.total_weight <= std::sqrt(finfo(data.wide).max))) {
    return fmt::format("{}: the weights add up to {:g}: scale them down", data.caller,
                       data.total_weight);
  }
  const double terms = std::max(data.total_weight, static_cast<double>(data.total_rows));
  const double most_squared = std::min<double>(info.max, finfo(data.wide).max / terms);
  const double most = std::sqrt(most_squared / static_cast<double>(data.columns)) / 2;
  if (largest > most) {
    return fmt::format(
        "{}: coordinates reach {:g}, and squared distances would overflow {}: scale the data below "
        "{:.1e}",
        data.caller, largest, name(data.real), most);
  }
  const double least = std::sqrt(info.smallest_normal) / info.eps;
  if (widest > 0 && widest < least) {
    return fmt::format(
        "{}: coordinates differ by at most {:g}, and squared distances would underflow {}: scale "
        "the data until they differ by over {:.1e}",
        data.caller, widest, name(data.real), least);
  }
  return std::nullopt;
}

bool is_too_coarse(const Dataset& data, const Rows& centres, const Assignment& assignment) {
  const DType stored = data.kept().points.dtype();
  // Only 64-bit integers are finer than float64.
  const bool is_finer = stored == int64 || stored == uint64;
  if ((data.real == float64 && !is_finer) || data.total_rows == 0) return false;
  // With float32 points, a wide sum of 0 is exact.
  if (assignment.inertia == 0 && data.real != data.wide) return false;
  const FloatInfo info = finfo(data.real);
  double blur = 0;
  for (std::size_t at = 0; at < centres.size(); ++at) {
    const double rounding = centres[at] * info.eps / 2;
    const auto size = static_cast<double>(assignment.sizes[at / data.columns]);
    blur += size * (rounding * rounding + info.smallest_normal);
  }
  const double mean_weight = data.total_weight / static_cast<double>(data.total_rows);
  return blur * mean_weight > negligible * assignment.inertia;
}

void in_enough_precision(const Source& source, DType natural, std::optional<DType> chosen,
                         const Rows& centres, const std::function<bool(Dataset&)>& attempt) {
  check_points(source.caller, source.points, source.weights);
  const Device device = source.device();
  if (chosen) check_real(source.caller, "dtype", *chosen);
  if (chosen && !device.supports(*chosen)) {
    throw TypeError(fmt::format("{}: {} has no {}", source.caller, device.id(), name(*chosen)));
  }
  const DType widest = chosen.value_or(device.default_real());
  const bool fits_float32 = result_type(natural, float32) == float32;
  if (!chosen && fits_float32 && widest == float64) {
    Dataset data(source, float32);
    if (!range_problem(data, centres) && attempt(data)) return;
  }

  Dataset data(source, widest);
  if (const auto problem = range_problem(data, centres)) throw ValueError(*problem);
  if (attempt(data) || chosen == float32 || holds(widest, source.points)) return;
  if (widest == float64) {
    throw TypeError(
        fmt::format("{}: float64 cannot hold these integers far enough apart. Subtract each "
                    "column's least value",
                    source.caller));
  }
  throw TypeError(fmt::format(
      "{}: {} has no float64, and float32 cannot hold these points far enough apart. Use another "
      "device, subtract each column's mean, or ask for float32",
      source.caller, device.id()));
}

}  // namespace omniarray::cluster
