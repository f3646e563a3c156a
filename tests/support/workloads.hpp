// Computations that several tests share.
#pragma once

#include <omniarray/array.hpp>
#include <string>
#include <vector>

namespace omniarray::test {

/// The (n, k) table for (n, d) points and (k, d) centres.
Array squared_distances(const Array& points, const Array& centres);
Array nearest_centre(const Array& points, const Array& centres);

struct NamedResult {
  std::string name;
  std::vector<std::byte> bytes;
};

/// Sums, scans and keyed sums of seeded reals, whose last bits depend on the order of the work, and
/// maths functions, whose last bits depend on the library. They run on the default device.
std::vector<NamedResult> order_sensitive_results(DType dtype);

}  // namespace omniarray::test
