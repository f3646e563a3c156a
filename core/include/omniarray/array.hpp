// The array handle.
#pragma once

#include <omniarray/abi/types.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <omniarray/device.hpp>
#include <omniarray/dtype.hpp>
#include <omniarray/export.hpp>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace omniarray {

namespace detail {
class Selection;
struct View;
}  // namespace detail

/// The extents of an array, outermost first. There are at most 32.
using Shape = std::vector<std::int64_t>;

/// Python's `start:stop:step`. Bounds may be negative, and are clipped to the axis.
struct Slice {
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> stop;
  std::int64_t step = 1;
};

/// An absent bound: `slice(1, none)` is `1:`.
inline constexpr std::nullopt_t none = std::nullopt;

/// `slice()` is `:`, `slice(1, -1)` is `1:-1`, and `slice(none, none, -1)` is `::-1`.
constexpr Slice slice() { return {}; }
constexpr Slice slice(std::optional<std::int64_t> start, std::optional<std::int64_t> stop,
                      std::int64_t step = 1) {
  return {start, stop, step};
}

/// In an index: a new axis of extent 1.
inline constexpr struct NewAxis {
} newaxis;

/// In an index: as many whole axes as are needed.
inline constexpr struct Ellipsis {
} ellipsis;

struct Index;
class Operand;

/// An n-dimensional array on a device.
///
/// Copying the handle makes an alias; `copy()` detaches. Operations are recorded, and run fused
/// when a value is needed. The values are those that running each line at once would give.
class OA_API Array {
 public:
  /// A handle to nothing. Assign an array to it; any other use throws ValueError.
  Array() = default;
  explicit Array(std::shared_ptr<const detail::View> view) : view_(std::move(view)) {}
  Array(const Array&) = default;
  Array(Array&&) noexcept = default;
  ~Array() = default;

  /// On a named array, `=` rebinds the name.
  Array& operator=(const Array&) & = default;
  Array& operator=(Array&&) & noexcept = default;
  // NOLINTBEGIN(misc-unconventional-assign-operator)
  /// On an index expression, `=` writes: `x[slice(0, 2)] = 1`.
  void operator=(const Array& source) &&;
  void operator=(Scalar source) &&;
  // NOLINTEND(misc-unconventional-assign-operator)

  /// Writes `source`, broadcast to this shape and cast to this type, as if it had been copied
  /// first.
  void assign(const Operand& source) const&;
  void assign(const Operand& source) &&;

  [[nodiscard]] DType dtype() const;
  [[nodiscard]] Device device() const;
  [[nodiscard]] Shape shape() const;
  /// The extent of one axis; a negative one counts from the end.
  [[nodiscard]] std::int64_t shape(int axis) const;
  [[nodiscard]] int ndim() const;
  [[nodiscard]] std::int64_t size() const;

  /// NumPy's indexing. Without arrays it gives a view: `x[2]`, `x[{slice(), newaxis, -1}]`. With
  /// them it gives a copy: `x[mask]`, `x[{rows, columns}]`. Either way, `=`, `assign` and compound
  /// assignment on the expression itself write to this array.
  Array operator[](const Index& index) const;
  Array operator[](std::initializer_list<Index> indices) const;
  [[nodiscard]] Array at(std::span<const Index> indices) const;

  /// A view with the axes in reverse order.
  [[nodiscard]] Array T() const;  // NOLINT(readability-identifier-naming): NumPy's name
  /// An array with the same values that later writes to this one do not reach, nor the reverse.
  [[nodiscard]] Array copy() const;
  /// A copy on `device`, or this array if it is there already.
  [[nodiscard]] Array to(Device device) const;

  /// Computes the values and waits for them. Throws the error of any operation they depend on.
  void wait() const;
  /// Copies the elements in row-major order to `target`, whose size must be theirs exactly.
  void read(std::span<std::byte> target) const;

  /// The elements in row-major order, cast to T.
  template <Element T>
  [[nodiscard]] std::vector<T> to_vector() const {
    // std::vector<bool> has no bytes to read into.
    using Stored = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;
    std::vector<Stored> values(static_cast<std::size_t>(size()));
    read_as(dtype_of<T>, values.data());
    if constexpr (std::same_as<T, bool>) {
      return {values.begin(), values.end()};
    } else {
      return values;
    }
  }

  /// The only element, cast to T. Throws ShapeError if there are more or fewer.
  template <Element T>
  [[nodiscard]] T item() const {
    T value{};
    read_item(dtype_of<T>, &value);
    return value;
  }

  /// Computes the values, waits for them, and says where they are, for reading. That holds until
  /// the array, or a view of it, is written or the last of them is destroyed.
  [[nodiscard]] oa_array_descriptor descriptor() const;

  [[nodiscard]] const detail::View& view() const;

 private:
  friend class detail::Selection;

  void read_as(DType dtype, void* target) const;
  void read_item(DType dtype, void* target) const;

  std::shared_ptr<const detail::View> view_;
};

/// One entry of an index expression.
struct Index {
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  Index(T position)
      : entry(std::is_unsigned_v<T> && static_cast<std::int64_t>(position) < 0
                  ? INT64_MAX
                  : static_cast<std::int64_t>(position)) {}
  Index(Slice range) : entry(range) {}
  Index(NewAxis tag) : entry(tag) {}
  Index(Ellipsis tag) : entry(tag) {}
  /// Integers that list positions along one axis, or a bool mask of as many axes as it has.
  Index(Array chosen) : entry(std::move(chosen)) {}

  std::variant<std::int64_t, Slice, NewAxis, Ellipsis, Array> entry;
};

inline Array Array::operator[](const Index& index) const { return at({&index, 1}); }
inline Array Array::operator[](std::initializer_list<Index> indices) const { return at(indices); }

/// In C++20 `x[a, b]` means `x[b]`. Write `x[{a, b}]`.
template <std::convertible_to<Index> A, std::convertible_to<Index> B>
void operator,(const A&, const B&) = delete;

/// An argument that is an array or a plain number. It refers to the array, so do not store one.
class Operand {
 public:
  Operand(const Array& array) : value_(&array) {}
  Operand(Scalar scalar) : value_(scalar) {}
  template <Element T>
  Operand(T scalar) : value_(Scalar(scalar)) {}

  /// Null for a number.
  [[nodiscard]] const Array* array() const {
    const auto* array = std::get_if<const Array*>(&value_);
    return array != nullptr ? *array : nullptr;
  }
  [[nodiscard]] const Scalar& scalar() const { return std::get<Scalar>(value_); }

 private:
  std::variant<const Array*, Scalar> value_;
};

/// Starts computing the arrays, in shared kernels where that is possible. It may not wait for them.
OA_API void eval(std::span<const Array> arrays);

template <std::same_as<Array>... Arrays>
void eval(const Arrays&... arrays) {
  const std::array<Array, sizeof...(arrays)> all{arrays...};
  eval(std::span<const Array>(all));
}

}  // namespace omniarray
