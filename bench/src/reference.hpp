// Tools for float64 references, which use plain loops and none of the library's arithmetic.
#pragma once

#include <cstdint>
#include <functional>
#include <omniarray/array.hpp>
#include <vector>

namespace bench {

/// The error of one correctly rounded float32 operation, relative to its result.
inline constexpr double rounding = 0x1p-24;

/// Calls `body(begin, end)` on parts of [0, count), on all cores, and passes on what it throws.
void for_each_part(std::int64_t count, const std::function<void(std::int64_t, std::int64_t)>& body);

/// The sum of `term(i)` over [0, count).
double sum_of(std::int64_t count, const std::function<double(std::int64_t)>& term);

struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// Throws unless `actual`, the result's element `index`, is close to `expected`.
void require_close(std::int64_t index, double actual, double expected, Tolerance tolerance);

/// Throws unless `result` has this shape.
void require_shape(const omniarray::Array& result, const omniarray::Shape& shape);

/// Throws unless `result` has this shape, and each element i is close to `expected(i)`.
void require_elements(const omniarray::Array& result, const omniarray::Shape& shape,
                      Tolerance tolerance, const std::function<double(std::int64_t)>& expected);

/// A host copy of a float32 array, read as float64.
class HostValues {
 public:
  explicit HostValues(const omniarray::Array& array) : values_(array.to_vector<float>()) {}
  double operator[](std::int64_t index) const { return values_[index]; }

 private:
  std::vector<float> values_;
};

}  // namespace bench
