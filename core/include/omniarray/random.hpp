// Random numbers, made on the device and fused like any elementwise work.
#pragma once

#include <atomic>
#include <cstdint>
#include <omniarray/array.hpp>

namespace omniarray::random {

/// A Philox4x32-10 stream. Each element drawn takes the next counter, so a seed gives the same
/// bits, uniforms and integers on every backend. Threads may share a generator.
class OA_API Generator {
 public:
  explicit Generator(std::uint64_t seed) : seed_(seed) {}
  Generator(const Generator& other) : seed_(other.seed_), counter_(other.counter_.load()) {}
  Generator& operator=(const Generator&) = delete;
  ~Generator() = default;

  /// uint64 values: the first two words of each block, the first one low.
  Array bits(const Shape& shape, std::optional<Device> device = {});
  /// Reals in [0, 1), from the top 24 or 53 bits.
  Array uniform(const Shape& shape, std::optional<DType> dtype = {},
                std::optional<Device> device = {});
  /// Reals in [low, high), after both are rounded to the type.
  Array uniform(double low, double high, const Shape& shape, std::optional<DType> dtype = {},
                std::optional<Device> device = {});
  /// Standard normal reals, by the Box-Muller method. Each takes two counters.
  Array normal(const Shape& shape, std::optional<DType> dtype = {},
               std::optional<Device> device = {});
  /// Normal reals with this mean and standard deviation.
  Array normal(double mean, double deviation, const Shape& shape, std::optional<DType> dtype = {},
               std::optional<Device> device = {});
  /// Integers in [low, high), with a relative bias below (high - low) / 2^64.
  Array integers(std::int64_t low, std::int64_t high, const Shape& shape, DType dtype = int64,
                 std::optional<Device> device = {});

  /// Write to every element of `target`, which may be a view, what the functions above draw for its
  /// shape, type and device.
  void fill_uniform(const Array& target, double low = 0, double high = 1);
  void fill_normal(const Array& target, double mean = 0, double deviation = 1);
  void fill_integers(const Array& target, std::int64_t low, std::int64_t high);

 private:
  std::uint64_t seed_;
  std::atomic<std::uint64_t> counter_ = 0;
};

}  // namespace omniarray::random
