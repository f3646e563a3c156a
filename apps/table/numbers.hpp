// The memory that a table's numbers go into.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace table {

/// The shortest decimal, of 7 to 9 digits, that rounds to `value`: 5.1 for 5.1F.
double restored(float value);

/// Rounds `values` into `rounded`. Gives whether `restored` would bring all of them back.
bool round_to_float32(std::span<const double> values, std::vector<float>& rounded);

/// A sequence of float32 or float64 values. Neither growing nor widening it makes a second copy.
class Numbers {
 public:
  explicit Numbers(bool wide = true) : wide_(wide) {}

  /// Whether the values are float64.
  [[nodiscard]] bool is_wide() const { return wide_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Aligned to a page. It holds until the next change.
  [[nodiscard]] void* data() const { return memory_.get(); }
  [[nodiscard]] double operator[](std::size_t index) const;

  /// The values must be of the type that this holds.
  void append(std::span<const std::byte> values);
  /// Turns each float32 value into its `restored` one.
  void widen();

 private:
  struct Unmap {
    void operator()(std::byte* address) const;
    std::size_t bytes;
  };

  void reserve(std::size_t bytes);

  std::unique_ptr<std::byte, Unmap> memory_{nullptr, Unmap{0}};
  std::size_t size_ = 0;
  bool wide_;
};

}  // namespace table
