// What an Array points to, and the checks that every operation starts with.
#pragma once

#include <fmt/core.h>

#include <omniarray/array.hpp>
#include <omniarray/axes.hpp>
#include <omniarray/errors.hpp>

#include "array/types.hpp"
#include "fusion/storage.hpp"

namespace omniarray::detail {

/// The layout counts elements of `dtype`. The storage of a complex view holds twice as many reals;
/// see ops/complex.hpp.
struct View {
  /// Throws TypeError for a complex view, since nodes are real.
  [[nodiscard]] Source source() const;

  std::shared_ptr<Storage> storage;
  Layout layout;
  DeviceState& device;
  DType dtype;
  bool is_read_only = false;
  /// Set in what `x[array]` returns, which has no storage. Array::view() gives that of its result.
  std::shared_ptr<Selection> selection = nullptr;
};

/// The view of the copy that a selection stands for.
const View& look_at(Selection& selection);

/// Throws an E whose message is "operation: ...".
template <class E, class... Arguments>
[[noreturn]] void fail(std::string_view operation, fmt::format_string<Arguments...> format,
                       Arguments&&... arguments) {
  throw E(
      fmt::format("{}: {}", operation, fmt::format(format, std::forward<Arguments>(arguments)...)));
}

/// A new array that holds `source`.
Array make_array(Source source);
/// A new array that holds all of `value`, in its shape.
Array make_array(ValuePtr value);
/// A new, dense array with undefined contents. The type may be complex.
Array allocate_array(DeviceState& device, DType dtype, const Dims& shape);
/// Another view of the storage of `base`.
Array make_view(const View& base, Layout layout, bool is_read_only = false);

/// `is_host` says whether the buffer is a host address.
oa_array_descriptor describe(const Layout& layout, DType dtype, oa_buffer* buffer, bool is_host);

inline DeviceState& device_or_default(const std::optional<Device>& device) {
  return (device ? *device : default_device()).state();
}

/// Checks that an array of this shape can exist.
void check_shape(std::string_view operation, const Dims& shape);
Dims checked_dims(std::string_view operation, const Shape& shape);
/// Checks that the device has the type.
void check_type(std::string_view operation, DeviceState& device, DType dtype);
/// Checks that the type is not complex.
void check_real(std::string_view operation, DType dtype);
/// Checks that a cast drops no imaginary part.
void check_cast(std::string_view operation, DType from, DType to);
void check_same_device(std::string_view operation, const DeviceState& a, const DeviceState& b);
void check_writable(std::string_view operation, const View& view);
/// Checks that `from` broadcasts to exactly `to`.
void check_broadcast(std::string_view operation, const Dims& from, const Dims& to);
/// Checks that there are two axes or more.
void check_matrices(std::string_view operation, const Dims& shape);
/// The shape that both broadcast to.
Dims common_shape(std::string_view operation, const Dims& a, const Dims& b);

/// An axis in [0, rank).
int checked_axis(std::string_view operation, int axis, int rank);
/// The chosen axes as bits.
std::uint32_t checked_axes(std::string_view operation, const Axes& axes, int rank);

}  // namespace omniarray::detail
