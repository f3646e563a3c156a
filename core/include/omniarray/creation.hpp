// Making arrays. Without a device they go to default_device(). Without a type, reals take the
// device's default_real() and integers take int64.
#pragma once

#include <initializer_list>
#include <omniarray/array.hpp>
#include <ranges>
#include <vector>

namespace omniarray {

/// Copies row-major elements from the host. `bytes` must be exactly as many as the shape needs.
OA_API Array from_bytes(std::span<const std::byte> bytes, const Shape& shape, DType dtype,
                        std::optional<Device> device = {});

/// Copies a vector, a span or another contiguous range. Without a shape the result has one axis.
template <std::ranges::contiguous_range Range>
  requires Element<std::ranges::range_value_t<Range>>
Array asarray(const Range& values, const std::optional<Shape>& shape = {},
              std::optional<Device> device = {}) {
  return from_bytes(std::as_bytes(std::span(values)),
                    shape.value_or(Shape{std::ranges::ssize(values)}),
                    dtype_of<std::ranges::range_value_t<Range>>, device);
}
template <std::ranges::contiguous_range Range>
  requires Element<std::ranges::range_value_t<Range>>
Array asarray(const Range& values, std::initializer_list<std::int64_t> shape,
              std::optional<Device> device = {}) {
  return asarray(values, std::optional<Shape>(shape), device);
}

/// `asarray({1.0, 2.0})`, or `asarray<float>({1, 2, 3, 4}, {2, 2})`.
template <Element T>
Array asarray(std::initializer_list<T> values) {
  return asarray(std::span(values));
}
template <Element T>
Array asarray(std::initializer_list<T> values, const Shape& shape,
              std::optional<Device> device = {}) {
  return from_bytes(std::as_bytes(std::span(values)), shape, dtype_of<T>, device);
}

/// An array whose elements are all `value`.
OA_API Array full(const Shape& shape, Scalar value, std::optional<DType> dtype = {},
                  std::optional<Device> device = {});
OA_API Array zeros(const Shape& shape, std::optional<DType> dtype = {},
                   std::optional<Device> device = {});
OA_API Array ones(const Shape& shape, std::optional<DType> dtype = {},
                  std::optional<Device> device = {});
/// For an array that will be overwritten. It costs nothing until then.
OA_API Array empty(const Shape& shape, std::optional<DType> dtype = {},
                   std::optional<Device> device = {});

/// As above, with the shape, type and device of `x`.
OA_API Array full_like(const Array& x, Scalar value);
OA_API Array zeros_like(const Array& x);
OA_API Array ones_like(const Array& x);
OA_API Array empty_like(const Array& x);

/// Writes `value` to every element of `target`, which may be a view.
inline void fill(const Array& target, Scalar value) { target.assign(value); }

/// 0, 1, ... up to but not including `stop`.
OA_API Array arange(Scalar stop, std::optional<DType> dtype = {},
                    std::optional<Device> device = {});
/// `start + i * step` for each i that leaves it short of `stop`.
OA_API Array arange(Scalar start, Scalar stop, Scalar step = 1, std::optional<DType> dtype = {},
                    std::optional<Device> device = {});

struct LinspaceOptions {
  bool endpoint = true;             ///< whether the last value is `stop`, or one step short of it
  std::optional<DType> dtype = {};  ///< integers round down
  std::optional<Device> device = {};
};

/// `count` evenly spaced values from `start` to `stop`.
OA_API Array linspace(Scalar start, Scalar stop, std::int64_t count, LinspaceOptions options = {});

struct EyeOptions {
  std::optional<std::int64_t> columns = {};  ///< as many as the rows, if absent
  std::int64_t k = 0;  ///< the diagonal; those above the main one are positive
  std::optional<DType> dtype = {};
  std::optional<Device> device = {};
};

/// A matrix with ones on a diagonal, and zeros elsewhere.
OA_API Array eye(std::int64_t rows, EyeOptions options = {});

/// A copy with zeros above, or below, diagonal `k` of the last two axes.
OA_API Array tril(const Array& x, std::int64_t k = 0);
OA_API Array triu(const Array& x, std::int64_t k = 0);

/// With `ij`, vector n runs along axis n of a grid. `xy` swaps the first two axes.
enum class MeshIndexing : std::uint8_t { xy, ij };

/// For each vector, its values spread over the grid that all of them span. The results are copies.
OA_API std::vector<Array> meshgrid(const std::vector<Array>& vectors,
                                   MeshIndexing indexing = MeshIndexing::xy);

}  // namespace omniarray
