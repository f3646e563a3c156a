// Argument checks. `caller` is the public function's name, which starts each message.
#pragma once

#include <omniarray/array.hpp>
#include <string_view>

namespace omniarray::cluster {

/// Points are (n, d) and centres are (k, d).
void check_shapes(std::string_view caller, const Array& points, const Array& centres);

/// Points are (n, d) with d > 0, and k is from 1 to n.
void check_cluster_count(std::string_view caller, const Array& points, std::int64_t k);

void check_real(std::string_view caller, const Array& points);

/// Every coordinate of `rows` is finite, and small enough that no squared distance overflows, nor a
/// sum of `terms` of them. `noun` is what one row is called. This waits for the device.
void check_coordinates(std::string_view caller, std::string_view noun, const Array& rows,
                       std::int64_t terms);

}  // namespace omniarray::cluster
