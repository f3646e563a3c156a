// An eager array with NumPy's meaning, in plain loops. It shares no logic with the library.
#pragma once

#include <memory>
#include <omniarray/array.hpp>
#include <optional>
#include <vector>

#include "support/numbers.hpp"

namespace omniarray::test {

std::int64_t element_count(const Shape& shape);

/// The shape to which two compatible shapes broadcast.
Shape broadcast_shapes(const Shape& a, const Shape& b);

/// Copying the handle aliases, as for Array. A view lists the storage cell of each of its elements,
/// so the model has no stride arithmetic to get wrong. Arguments must be valid.
class Model {
 public:
  /// `values` are in row-major order.
  Model(DType dtype, Shape shape, std::vector<Real> values);
  /// With one axis.
  Model(DType dtype, const std::vector<Real>& values);
  static Model filled(DType dtype, const Shape& shape, Real value);
  /// Seeded whole numbers from `low` to `high`, less those that the type cannot hold.
  static Model sample(DType dtype, const Shape& shape, std::uint64_t seed, int low = -9,
                      int high = 9);
  /// Seeded reals from `low` to `high` that use every bit of the type.
  static Model noise(DType dtype, const Shape& shape, std::uint64_t seed, Real low = -1,
                     Real high = 1);
  /// The plain number, with the type that it takes beside an array of type `other`.
  static Model scalar(Scalar value, DType other);

  static Model download(const Array& array);
  /// A new contiguous array on the default device.
  [[nodiscard]] Array upload() const;

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] int ndim() const { return static_cast<int>(shape_.size()); }
  [[nodiscard]] std::int64_t size() const { return std::ssize(*cells_); }
  /// Element `i` in row-major order.
  Real operator[](std::int64_t i) const { return (*storage_)[(*cells_)[i]]; }
  [[nodiscard]] std::vector<Real> values() const;
  [[nodiscard]] bool shares_storage(const Model& other) const { return storage_ == other.storage_; }

  /// Views. `at` takes no ellipsis, and `reshape` copies where no strides describe the result.
  [[nodiscard]] Model at(const std::vector<Index>& indices) const;
  [[nodiscard]] Model permute_dims(const std::vector<int>& axes) const;
  [[nodiscard]] Model broadcast_to(const Shape& shape) const;
  [[nodiscard]] Model reshape(const Shape& shape) const;

  [[nodiscard]] Model copy() const { return {dtype_, shape_, values()}; }
  [[nodiscard]] Model astype(DType dtype) const;
  void assign(const Model& source) const;

 private:
  /// For each axis of a view, how far each position moves in this array's row-major order.
  using Steps = std::vector<std::vector<std::int64_t>>;
  [[nodiscard]] Model view(std::int64_t first, const Steps& steps) const;
  [[nodiscard]] std::vector<std::int64_t> whole_axis(int axis) const;

  DType dtype_;
  Shape shape_;
  std::shared_ptr<std::vector<Real>> storage_;
  std::shared_ptr<const std::vector<std::int64_t>> cells_;
};

}  // namespace omniarray::test
