#include "statistics.hpp"

#include <cmath>

#include "checks.hpp"
#include "precision.hpp"

namespace omniarray::cluster {
namespace {

/// The order of a sum leaves these leading bits of a deviation alone.
constexpr int stable_bits = 33;

}  // namespace

ColumnStatistics statistics_of(const Dataset& data) {
  const auto count = static_cast<double>(data.total_rows);
  std::vector<double> mean =
      data.total(data.columns, [&](const Block& b) { return sum(data.offsets(b.points), 0); });
  for (double& value : mean) value /= count;
  const Array centre = reals_on(data.device, mean, data.wide);
  std::vector<double> deviation = data.total(data.columns, [&](const Block& b) {
    return sum(square(data.offsets(b.points) - centre), 0);
  });

  for (std::int64_t j = 0; j < data.columns; ++j) {
    deviation[j] = std::sqrt(deviation[j] / count);
    if (deviation[j] > 0) {
      const double step = std::ldexp(1.0, std::ilogb(deviation[j]) - stable_bits);
      deviation[j] = std::round(deviation[j] / step) * step;
      mean[j] = std::round(mean[j] / step) * step;
    }
    mean[j] += data.origin[j];
  }
  return {.mean = std::move(mean), .deviation = std::move(deviation)};
}

ColumnStatistics column_statistics(const Array& points, const Placement& placement) {
  const std::optional<Array> no_weights;
  const Source source{"column_statistics", points, no_weights, placement};
  check_points(source.caller, points, no_weights);
  const Dataset data(source, source.device().default_real());
  if (data.total_rows == 0) throw ValueError("column_statistics: there are no points");
  if (const auto problem = range_problem(data, {})) throw ValueError(*problem);
  return statistics_of(data);
}

}  // namespace omniarray::cluster
