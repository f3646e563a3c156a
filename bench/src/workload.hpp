// What a benchmark row is.
#pragma once

#include <cstdint>
#include <functional>
#include <omniarray/omniarray.hpp>
#include <string>
#include <vector>

namespace bench {

namespace oa = omniarray;

/// A workload whose inputs are on the device.
struct Workload {
  /// The timed code. The harness waits for its result.
  std::function<oa::Array()> run;
  /// Compares a result with plain loops in float64, and throws if they differ.
  std::function<void(const oa::Array&)> check;
  /// The least memory traffic of one step: each input read once, and each output written once.
  std::int64_t bytes = 0;
  /// How many steps one run holds. Times are for one step.
  int steps = 1;
};

/// A workload that has not yet taken any memory.
struct Row {
  std::string name;
  /// These end the benchmark's name, which is where compare.py reads them.
  oa::Shape sizes;
  Workload (*prepare)(const oa::Shape& sizes);
};

/// Elementwise work, reductions and scans, at sizes that suit the kind of device.
std::vector<Row> array_rows(oa::DeviceKind kind);
/// Work on pairs of points.
std::vector<Row> pairwise_rows(oa::DeviceKind kind);

/// Evaluated reals in [low, high). Each seed gives other values.
inline oa::Array uniform(const oa::Shape& shape, std::uint64_t seed, double low = 0,
                         double high = 1, oa::DType dtype = oa::float32) {
  oa::Array values = oa::random::Generator(seed).uniform(shape, dtype) * (high - low) + low;
  values.wait();
  return values;
}

}  // namespace bench
