#include "checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>
#include <omniarray/omniarray.hpp>

namespace omniarray::cluster {
namespace {

void check_not_complex(std::string_view caller, std::string_view noun, const Array& x) {
  if (is_complex(x.dtype())) {
    throw TypeError(fmt::format("{}: {} must be real, not {}", caller, noun, name(x.dtype())));
  }
}

}  // namespace

void check_shapes(std::string_view caller, const Array& points, const Array& centres) {
  if (points.ndim() != 2 || centres.ndim() != 2 || points.shape(1) != centres.shape(1)) {
    throw ShapeError(
        fmt::format("{}: points and centres must be (n, d) and (k, d), not ({}) and ({})", caller,
                    fmt::join(points.shape(), ", "), fmt::join(centres.shape(), ", ")));
  }
  check_not_complex(caller, "points", points);
  check_not_complex(caller, "centres", centres);
}

void check_points(std::string_view caller, const Array& points,
                  const std::optional<Array>& weights) {
  if (points.ndim() != 2 || points.shape(1) == 0) {
    throw ShapeError(fmt::format("{}: points must be (n, d) with d at least 1, not ({})", caller,
                                 fmt::join(points.shape(), ", ")));
  }
  check_not_complex(caller, "points", points);
  if (!weights) return;
  if (weights->shape() != Shape{points.shape(0)}) {
    throw ShapeError(fmt::format("{}: {} points need one weight each, not weights of shape ({})",
                                 caller, points.shape(0), fmt::join(weights->shape(), ", ")));
  }
  check_not_complex(caller, "weights", *weights);
}

void check_real(std::string_view caller, std::string_view noun, DType dtype) {
  if (dtype != float32 && dtype != float64) {
    throw TypeError(
        fmt::format("{}: {} must be float32 or float64, not {}", caller, noun, name(dtype)));
  }
}

void check_centres(std::string_view caller, const Array& points, const Array& centres) {
  check_shapes(caller, points, centres);
  if (centres.shape(0) == 0) throw ShapeError(fmt::format("{}: there are no centres", caller));
  check_finite(caller, "centre", centres, 0);
}

void check_finite(std::string_view caller, std::string_view noun, const Array& rows,
                  std::int64_t first) {
  const auto position = argmin(isfinite(rows)).item<std::int64_t>();
  const std::int64_t row = position / rows.shape(1);
  const std::int64_t column = position % rows.shape(1);
  const auto value = rows[{row, column}].item<double>();
  if (std::isfinite(value)) return;
  throw ValueError(fmt::format("{}: coordinate {} of {} {} is {}: every coordinate must be finite",
                               caller, column, noun, first + row,
                               std::isnan(value) ? "NaN" : "infinite"));
}

void check_options(std::string_view caller, const Array& points, std::int64_t k,
                   const KMeansOptions& options) {
  if (k < 1) throw ValueError(fmt::format("{}: k must be at least 1, not {}", caller, k));
  if (constexpr auto most = std::numeric_limits<std::int32_t>::max(); k > most) {
    throw ValueError(fmt::format("{}: k must be at most {}, not {}", caller, most, k));
  }
  if (options.restarts < 1 || options.max_iterations < 1) {
    throw ValueError(
        fmt::format("{}: restarts and max_iterations must be at least 1, not {} and {}", caller,
                    options.restarts, options.max_iterations));
  }
  if (!std::isfinite(options.tolerance) || options.tolerance < 0) {
    throw ValueError(fmt::format("{}: tolerance must be finite and at least 0, not {}", caller,
                                 options.tolerance));
  }
  if (options.variance_cap &&
      !(*options.variance_cap > 0 && std::isfinite(*options.variance_cap))) {
    throw ValueError(fmt::format("{}: variance_cap must be finite and above 0, not {}", caller,
                                 *options.variance_cap));
  }
  if (!options.start) return;
  if (options.restarts != 1) {
    throw ValueError(
        fmt::format("{}: {} restarts from given centres would all be the same: leave restarts at 1",
                    caller, options.restarts));
  }
  check_centres(caller, points, *options.start);
  if (options.start->shape(0) != k) {
    throw ShapeError(fmt::format("{}: k = {}, but there are {} starting centres", caller, k,
                                 options.start->shape(0)));
  }
}

}  // namespace omniarray::cluster
