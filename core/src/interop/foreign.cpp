#include "interop/foreign.hpp"

#include <pthread.h>

#include <functional>
#include <omniarray/creation.hpp>
#include <utility>

#include "runtime/mutex.hpp"
#include "runtime/status.hpp"

namespace omniarray::detail {
namespace {

/// Runs `release` when it is destroyed. That waits for a device and calls users' code, so it goes
/// to another thread if this one might hold Lock::graph.
class Lender {
 public:
  explicit Lender(std::function<void()> release) : release_(std::move(release)) {}
  Lender(const Lender&) = delete;
  Lender& operator=(const Lender&) = delete;
  ~Lender() {
    // Unlike std::mutex, POSIX lets the holder try.
    pthread_mutex_t* graph = mutex(Lock::graph).native_handle();
    // An owner may hold another wrapped array, and so on without limit.
    thread_local int depth = 0;
    if (depth == max_depth || pthread_mutex_trylock(graph) != 0) {
      callback_queue().push(std::move(release_));
      return;
    }
    pthread_mutex_unlock(graph);
    ++depth;
    std::exchange(release_, nullptr)();
    --depth;
  }

 private:
  static constexpr int max_depth = 32;
  std::function<void()> release_;
};

/// A layout whose first element is number 0, and the bytes that it spans around that.
struct Extent {
  Layout layout;
  std::int64_t first = 0;
  std::int64_t end = 0;
};

Extent extent_of(std::string_view operation, const Dims& shape, int item,
                 const WrapOptions& options) {
  Extent extent{Layout::dense(shape), options.byte_offset, options.byte_offset};
  Dims& strides = extent.layout.strides;
  if (options.strides) strides = Dims(options.strides->begin(), options.strides->end());
  if (strides.size() != shape.size()) {
    fail<ShapeError>(operation, "strides {} do not match shape {}", to_string(strides),
                     to_string(shape));
  }
  if (extent.layout.size() == 0) return extent;
  bool overflows = __builtin_add_overflow(extent.end, item, &extent.end);
  for (int axis = 0; axis < rank_of(shape); ++axis) {
    if (shape[axis] == 1) strides[axis] = 1;  // it may be anything
    std::int64_t reach = 0;
    std::int64_t& side = strides[axis] < 0 ? extent.first : extent.end;
    overflows = overflows || __builtin_mul_overflow(strides[axis], shape[axis] - 1, &reach) ||
                __builtin_mul_overflow(reach, item, &reach) ||
                __builtin_add_overflow(side, reach, &side);
  }
  if (overflows || extent.first < -(INT64_MAX / 16) || extent.end > INT64_MAX / 16) {
    fail<ShapeError>(operation, "shape {} with strides {} and offset {} spans too much memory",
                     to_string(shape), to_string(strides), options.byte_offset);
  }
  return extent;
}

/// False where each stride steps over all the shorter ones, as in any slice of a dense array.
bool may_repeat_elements(const Layout& layout) {
  const Dims axes = axes_by_stride(~0U, layout);
  std::int64_t covered = 0;
  for (const std::int64_t axis : axes | std::views::reverse) {
    if (layout.shape[axis] == 1) continue;
    const std::int64_t stride = std::abs(layout.strides[axis]);
    if (stride <= covered) return true;
    covered += stride * (layout.shape[axis] - 1);
  }
  return false;
}

void check_room(const Foreign& memory, const Extent& extent, DType dtype,
                const WrapOptions& options) {
  if (!memory.bytes) return;
  const bool must_fill = !options.strides && options.byte_offset == 0;
  if (extent.first >= 0 && (must_fill ? extent.end == *memory.bytes : extent.end <= *memory.bytes))
    return;
  fail<ShapeError>(memory.operation, "shape {} of {} takes bytes {} to {}, and there are {}",
                   to_string(extent.layout.shape), name(dtype), extent.first, extent.end,
                   *memory.bytes);
}

/// A device's buffer for the memory, where the extent begins in it, and how to let go of it.
struct Borrowed {
  DeviceState* device;
  oa_buffer* buffer = nullptr;
  std::uint64_t offset = 0;
  std::function<void()> release;
};

Borrowed borrow_host(const Foreign& memory, const Extent& extent,
                     const std::optional<Device>& wanted) {
  std::byte* address = static_cast<std::byte*>(memory.handle) + extent.first;
  DeviceState& device = device_or_default(wanted);
  oa_buffer* buffer = device.wrap(address, extent.end - extent.first);
  if (buffer != nullptr) {
    return {&device, buffer, 0, [&device, buffer] {
              try {
                device.unwrap(buffer);
              } catch (const Error&) {
                return;  // the next call on a failed device reports it
              }
            }};
  }
  if (!wanted) return borrow_host(memory, extent, host_device());
  fail<DeviceError>(memory.operation, "{} cannot use this host memory in place; copy it instead",
                    device.info().id);
}

Borrowed borrow_native(const Foreign& memory, const Extent& extent, DeviceState& device) {
  const oa_native_extension& native = native_of(memory.operation, device);
  Borrowed borrowed{&device};
  try {
    call_slot(device.info().id, native.adopt, native.self, memory.handle, extent.first, extent.end,
              &borrowed.buffer, &borrowed.offset);
  } catch (const StatusError& error) {
    if (error.status == OA_OVER_LIMIT) fail<ValueError>(memory.operation, "{}", error.what());
    fail<DeviceError>(memory.operation, "{}", error.what());
  }
  borrowed.release = [&native, buffer = borrowed.buffer] { native.disown(native.self, buffer); };
  return borrowed;
}

}  // namespace

const oa_native_extension* find_native(DeviceState& device) {
  const auto* native = device.extension<oa_native_extension>(OA_NATIVE_EXTENSION);
  return native != nullptr && native->struct_size >= sizeof *native ? native : nullptr;
}

const oa_native_extension& native_of(std::string_view operation, DeviceState& device) {
  const oa_native_extension* native = find_native(device);
  if (native == nullptr) fail<DeviceError>(operation, "{} has no native handles", device.info().id);
  return *native;
}

Array adopt(const Foreign& memory, const Shape& shape, DType dtype, WrapOptions options) {
  const std::string_view operation = memory.operation;
  const Dims dims = checked_dims(operation, shape);
  DeviceState& wanted = device_or_default(options.device);
  const bool moves_to_host = memory.is_host && !options.device && !wanted.wraps();
  check_type(operation, moves_to_host ? host_device().state() : wanted, dtype);
  const int item = item_size(dtype);
  Extent extent = extent_of(operation, dims, item, options);
  check_room(memory, extent, dtype, options);
  if (extent.layout.size() == 0)
    return empty(shape, dtype, Device(moves_to_host ? host_device().state() : wanted));
  if (memory.handle == nullptr) fail<ValueError>(operation, "the memory is null");

  Borrowed borrowed = memory.is_host ? borrow_host(memory, extent, options.device)
                                     : borrow_native(memory, extent, wanted);
  // The function owns the caller's owner, and so drops it after the device has let go.
  auto lender = std::make_shared<Lender>(
      [release = std::move(borrowed.release), owner = std::move(options.owner)] { release(); });
  const DType part = part_type(dtype);
  const bool is_aligned =
      memory.is_host
          ? (reinterpret_cast<std::intptr_t>(memory.handle) + extent.first) % item_size(part) == 0
          : borrowed.offset % item == 0;
  if (!is_aligned) fail<ValueError>(operation, "the memory is not aligned for {}", name(dtype));

  const auto skipped = static_cast<std::int64_t>(borrowed.offset);
  extent.layout.offset = (skipped + options.byte_offset - extent.first) / item;
  Dims stored{(skipped + extent.end - extent.first) / item};
  if (is_complex(dtype)) stored.push_back(2);
  DeviceState& device = *borrowed.device;
  auto value = std::make_shared<Value>(device, part, stored);
  value->buffer = Buffer(borrowed.buffer, {nullptr, 0});
  value->lender = std::move(lender);
  value->needs_waits = memory.is_host && !device.is_host();
  auto storage = std::make_shared<Storage>(value);
  value->sharers = options.unchanging ? 0 : 1;
  const bool is_read_only =
      options.read_only || options.unchanging || may_repeat_elements(extent.layout);
  return Array(std::make_shared<const View>(
      View{std::move(storage), std::move(extent.layout), device, dtype, is_read_only}));
}

Array wrap_bytes(std::span<const std::byte> bytes, const Shape& shape, DType dtype,
                 WrapOptions options) {
  return adopt({"wrap", const_cast<std::byte*>(bytes.data()), true, std::ssize(bytes)}, shape,
               dtype, std::move(options));
}

}  // namespace omniarray::detail

namespace omniarray {

Device host_device() {
  static const Device device("openmp,tbb,serial");
  return device;
}

Array wrap_host(void* address, const Shape& shape, DType dtype, WrapOptions options) {
  return detail::adopt({__func__, address, true}, shape, dtype, std::move(options));
}

Array wrap_native(void* handle, const Shape& shape, DType dtype, WrapOptions options) {
  const bool is_host = detail::device_or_default(options.device).is_host();
  return detail::adopt({__func__, handle, is_host}, shape, dtype, std::move(options));
}

}  // namespace omniarray
