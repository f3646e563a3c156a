#include "checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>
#include <omniarray/omniarray.hpp>

namespace omniarray::cluster {
namespace {

double largest_value(DType dtype) {
  return dtype == float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

}  // namespace

void check_shapes(std::string_view caller, const Array& points, const Array& centres) {
  if (points.ndim() != 2 || centres.ndim() != 2 || points.shape(1) != centres.shape(1)) {
    throw ShapeError(
        fmt::format("{}: points and centres must be (n, d) and (k, d), not ({}) and ({})", caller,
                    fmt::join(points.shape(), ", "), fmt::join(centres.shape(), ", ")));
  }
}

void check_cluster_count(std::string_view caller, const Array& points, std::int64_t k) {
  if (points.ndim() != 2 || points.shape(1) == 0) {
    throw ShapeError(fmt::format("{}: points must be (n, d) with d at least 1, not ({})", caller,
                                 fmt::join(points.shape(), ", ")));
  }
  if (k < 1) throw ValueError(fmt::format("{}: k must be at least 1, not {}", caller, k));
  if (k > points.shape(0)) {
    throw ValueError(fmt::format("{}: k = {} is more than the number of points, {}", caller, k,
                                 points.shape(0)));
  }
}

void check_real(std::string_view caller, const Array& points) {
  if (!is_floating(points.dtype())) {
    throw TypeError(fmt::format("{}: points must be float32 or float64, not {}: use astype", caller,
                                name(points.dtype())));
  }
}

void check_coordinates(std::string_view caller, std::string_view noun, const Array& rows,
                       std::int64_t terms) {
  const std::int64_t columns = rows.shape(1);
  const double largest_distance =
      std::min(largest_value(rows.dtype()),
               largest_value(rows.device().default_real()) / static_cast<double>(terms));
  const double limit = std::sqrt(largest_distance / static_cast<double>(columns)) / 2;
  if (max(abs(rows)).item<double>() <= limit) return;

  const auto position = argmax(abs(rows)).item<std::int64_t>();
  const std::int64_t row = position / columns;
  const std::int64_t column = position % columns;
  const auto value = rows[{row, column}].item<double>();
  const std::string where = fmt::format("{}: coordinate {} of {} {}", caller, column, noun, row);
  if (!std::isfinite(value)) {
    throw ValueError(fmt::format("{} is {}: every coordinate must be finite", where,
                                 std::isnan(value) ? "NaN" : "infinite"));
  }
  throw ValueError(fmt::format(
      "{} is {:g}, and squared distances would overflow {}: scale the data below {:.1e}", where,
      value, name(rows.dtype()), limit));
}

}  // namespace omniarray::cluster
