// What can be passed to a custom kernel.
#pragma once

#include <cstddef>
#include <omniarray/array.hpp>
#include <ranges>
#include <type_traits>
#include <variant>
#include <vector>

namespace omniarray {

/// What a kernel does with memory. Where it does not write `out` memory, the contents are
/// undefined.
enum class Intent : std::uint8_t { in, out, inout };

/// Plain host memory, from `in`, `out` or `inout`. It is a vector: it has one axis.
struct HostMemory {
  void* address;
  std::size_t count;
  std::size_t item_size;
  std::optional<DType> dtype;  ///< none for a struct
  Intent intent;
};

/// An array. Without an intent, the kernel's source decides.
struct ArrayArgument {
  Array array;
  std::optional<Intent> intent;
};

/// The bytes of a struct or a vector, from `by_value`.
struct ValueBytes {
  std::vector<std::byte> bytes;
};

/// The size of a `__local` pointer's memory, from `local_memory`.
struct LocalMemory {
  std::size_t bytes;
};

/// An array, a number, nullptr, or the result of one of the functions below.
class Argument {
 public:
  using Value =
      std::variant<ArrayArgument, HostMemory, Scalar, ValueBytes, LocalMemory, std::nullptr_t>;

  explicit Argument(Value value) : value_(std::move(value)) {}
  Argument(const Array& array) : value_(ArrayArgument{array, {}}) {}
  Argument(Scalar scalar) : value_(scalar) {}
  template <Element T>
  Argument(T scalar) : value_(Scalar(scalar)) {}
  Argument(std::nullptr_t null) : value_(null) {}

  [[nodiscard]] const Value& value() const { return value_; }

 private:
  Value value_;
};

/// A type whose bytes a kernel can use as they are.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

/// A vector, a span, a C array or the like.
template <class Range>
concept PlainRange = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range> &&
                     Plain<std::ranges::range_value_t<Range>>;

/// One that can be written, and that outlives the call.
template <class Range>
concept WritableRange =
    PlainRange<Range> && std::ranges::borrowed_range<Range> &&
    !std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<Range>>>;

namespace detail {

template <Plain T>
Argument host_memory(const T* address, std::size_t count, Intent intent) {
  HostMemory memory{const_cast<T*>(address), count, sizeof(T), {}, intent};
  if constexpr (Element<T>) memory.dtype = dtype_of<T>;
  return Argument(memory);
}

}  // namespace detail

/// Memory that the kernel only reads.
template <PlainRange Range>
Argument in(const Range& values) {
  return detail::host_memory(std::ranges::data(values), std::ranges::size(values), Intent::in);
}
template <Plain T>
Argument in(const T* address, std::size_t count) {
  return detail::host_memory(address, count, Intent::in);
}
inline Argument in(const Array& array) { return Argument(ArrayArgument{array, Intent::in}); }

/// Memory that the kernel fills.
template <WritableRange Range>
Argument out(Range&& values) {
  return detail::host_memory(std::ranges::data(values), std::ranges::size(values), Intent::out);
}
template <Plain T>
  requires(!std::is_const_v<T>)
Argument out(T* address, std::size_t count) {
  return detail::host_memory(address, count, Intent::out);
}
inline Argument out(const Array& array) { return Argument(ArrayArgument{array, Intent::out}); }

/// Memory that the kernel reads and writes.
template <WritableRange Range>
Argument inout(Range&& values) {
  return detail::host_memory(std::ranges::data(values), std::ranges::size(values), Intent::inout);
}
template <Plain T>
  requires(!std::is_const_v<T>)
Argument inout(T* address, std::size_t count) {
  return detail::host_memory(address, count, Intent::inout);
}
inline Argument inout(const Array& array) { return Argument(ArrayArgument{array, Intent::inout}); }

/// A copy of a struct, or of a std::array for a vector such as `float4`.
template <Plain T>
  requires(!Element<T> || ComplexElement<T>)
Argument by_value(const T& value) {
  const auto* bytes = reinterpret_cast<const std::byte*>(&value);
  return Argument(ValueBytes{{bytes, bytes + sizeof value}});
}

/// Room for `count` of T in each work-group.
template <Plain T = std::byte>
Argument local_memory(std::size_t count) {
  return Argument(LocalMemory{count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T)});
}

/// The arguments of one launch, in the order of the parameters.
using Arguments = std::vector<Argument>;

}  // namespace omniarray
