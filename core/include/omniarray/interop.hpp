// Sharing memory and queues with code outside the library, without copying.
//
// The library cannot see outside writes, so an operation that reads shared memory runs at once, or
// copies that input and stays lazy, whichever stores less. A write to it is never put off. Host
// memory has been read or written when the call returns; on a device, the work is in the queue.
#pragma once

#include <memory>
#include <omniarray/array.hpp>
#include <ranges>

namespace omniarray {

/// The best of the built-in backends that work in the host's memory.
OA_API Device host_device();

struct WrapOptions {
  /// In elements, and possibly negative. Row-major if absent. If they name an element twice, the
  /// array is read-only.
  std::optional<std::vector<std::int64_t>> strides = {};
  /// How far the first element lies past the address or the handle.
  std::int64_t byte_offset = 0;
  bool read_only = false;
  /// A promise that nothing writes the memory while the library uses it. The array is read-only,
  /// and fuses like any other, so work that is still pending may use the memory after the array
  /// has gone: give an `owner`, or evaluate the results first.
  bool unchanging = false;
  /// Held until the library has no more use for the memory. Any thread may drop it.
  std::shared_ptr<const void> owner = {};
  std::optional<Device> device = {};
};

/// An array whose elements are the host memory at `address`, which must outlive it and its views.
/// Without a device, it is on the default one if that can use host memory in place, and otherwise
/// on host_device().
OA_API Array wrap_host(void* address, const Shape& shape, DType dtype, WrapOptions options = {});

/// The same for a vector, a span or another contiguous range. Const elements are read-only.
template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> && Element<std::ranges::range_value_t<Range>>
Array wrap(Range&& values, const Shape& shape, WrapOptions options = {});
template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> && Element<std::ranges::range_value_t<Range>>
Array wrap(Range&& values) {
  return wrap(values, {std::ranges::ssize(values)});
}

/// An array whose elements are device memory: a CUDA pointer, or a `cl_mem` of the context of
/// native_queue(). Work that fills it must be complete, or ordered before the device's queue.
OA_API Array wrap_native(void* handle, const Shape& shape, DType dtype, WrapOptions options = {});

/// An array's memory, lent to outside code. While a copy of this object lives, the memory stays
/// where it is, and each side sees the other's writes.
class OA_API SharedMemory {
 public:
  /// Computes `x`, and throws any error behind it. On a device, that work may still be in the
  /// queue.
  explicit SharedMemory(const Array& x);

  /// The shape, the strides, and the offset from handle().
  [[nodiscard]] const oa_array_descriptor& descriptor() const;
  [[nodiscard]] bool is_read_only() const;
  /// A host address, a CUDA pointer or a `cl_mem`; null if there are no elements. Throws
  /// DeviceError if the backend has no such thing.
  [[nodiscard]] void* handle() const;

  /// The address of the first element, on the host or on a CUDA device. T is the element type, and
  /// must be const for a read-only array.
  template <class T>
    requires Element<std::remove_const_t<T>>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(first_element(dtype_of<std::remove_const_t<T>>, !std::is_const_v<T>));
  }

 private:
  struct State;
  [[nodiscard]] void* first_element(DType dtype, bool writes) const;

  std::shared_ptr<const State> state_;
};

enum class NativeApi : std::uint8_t { host, cuda, opencl };

/// The driver's handles for a device. They belong to the library, and live as long as the process.
struct OA_API NativeQueue {
  /// Makes later work in `other`, a queue of the same context, wait for what is now in this one.
  void precede(void* other) const;
  /// Makes later work in this queue wait for what is now in `other`.
  void follow(void* other) const;

  Device owner;
  NativeApi api = NativeApi::host;  ///< a host backend has no handles, and needs no ordering
  void* device = nullptr;           ///< a CUDA ordinal, or a `cl_device_id`
  void* context = nullptr;          ///< the primary `CUcontext`, or a `cl_context`
  void* queue = nullptr;            ///< a `CUstream` or `cudaStream_t`, or a `cl_command_queue`
};

/// Work that is put in this queue runs in order with the library's. Throws DeviceError if the
/// backend gives no handles.
OA_API NativeQueue native_queue(std::optional<Device> device = {});

namespace detail {
/// wrap_host, with a check that the elements lie within `bytes`.
OA_API Array wrap_bytes(std::span<const std::byte> bytes, const Shape& shape, DType dtype,
                        WrapOptions options);
}  // namespace detail

template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> && Element<std::ranges::range_value_t<Range>>
Array wrap(Range&& values, const Shape& shape, WrapOptions options) {
  if (std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<Range>>>)
    options.read_only = true;
  return detail::wrap_bytes(std::as_bytes(std::span(values)), shape,
                            dtype_of<std::ranges::range_value_t<Range>>, std::move(options));
}

}  // namespace omniarray
