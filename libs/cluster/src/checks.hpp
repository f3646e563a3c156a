// Argument checks. `caller` is the public function's name, which starts each message.
#pragma once

#include <omniarray/cluster.hpp>
#include <string_view>

namespace omniarray::cluster {

/// Points are (n, d) and centres are (k, d).
void check_shapes(std::string_view caller, const Array& points, const Array& centres);

/// Points are (n, d) with d > 0, and any weights are (n). Neither is complex.
void check_points(std::string_view caller, const Array& points,
                  const std::optional<Array>& weights);

/// `noun` says what has this type, which must be float32 or float64.
void check_real(std::string_view caller, std::string_view noun, DType dtype);

/// There is at least one centre, and all are finite. This waits for the device.
void check_centres(std::string_view caller, const Array& points, const Array& centres);

/// Throws for the first coordinate that is not finite. `noun` is what one of `rows` is called, and
/// `first` is the number of the first.
void check_finite(std::string_view caller, std::string_view noun, const Array& rows,
                  std::int64_t first);

void check_options(std::string_view caller, const Array& points, std::int64_t k,
                   const KMeansOptions& options);

}  // namespace omniarray::cluster
