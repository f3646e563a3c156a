// Moving elements between the host and devices.
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <utility>

#include "fusion/evaluate.hpp"
#include "ops/complex.hpp"

namespace omniarray {

using namespace detail;

namespace {

/// Between two devices that are not the host, data passes through this much host memory at a time.
constexpr std::uint64_t staging_bytes = 64 << 20;

/// Up to this many elements, a cast while reading costs less on the host than as a kernel.
constexpr std::size_t max_host_cast = 4096;

/// The elements of a view, computed and next to one another in row-major order.
struct Packed {
  explicit Packed(const Array& x) : value(x.view().storage->value()) {
    const Array stored = as_stored(x);
    const View& view = stored.view();
    if (view.storage->is_covered_by(view.layout) ||
        (view.layout.is_contiguous() && is_filled(*value))) {
      offset = view.layout.offset * item_size(view.dtype);
    } else {
      value = x.copy().view().storage->value();
    }
    bytes = view.layout.size() * item_size(view.dtype);
    evaluate_for_reading(value);
  }

  ValuePtr value;
  std::uint64_t offset = 0;
  std::uint64_t bytes;
};

std::byte* host_address(const Value& value) {
  return reinterpret_cast<std::byte*>(value.buffer.get());
}

void check_bytes(std::string_view operation, std::size_t given, const Dims& shape, DType dtype) {
  const std::int64_t needed = product(shape) * item_size(dtype);
  if (std::cmp_equal(given, needed)) return;
  fail<ShapeError>(operation, "shape {} of {} takes {} bytes, not {}", to_string(shape),
                   name(dtype), needed, given);
}

bool are_all_bools(std::span<const std::byte> bytes) {
  // A loop of fixed length is vectorised even at -O2.
  constexpr std::size_t block = 1024;
  std::uint8_t seen = 0;
  for (; bytes.size() >= block; bytes = bytes.subspan(block)) {
#pragma GCC unroll 4
    for (std::size_t n = 0; n < block; ++n) seen |= static_cast<std::uint8_t>(bytes[n]);
  }
  for (const std::byte byte : bytes) seen |= static_cast<std::uint8_t>(byte);
  return seen <= 1;
}

}  // namespace

Array from_bytes(std::span<const std::byte> bytes, const Shape& shape, DType dtype,
                 std::optional<Device> device) {
  DeviceState& state = device_or_default(device);
  const Dims dims = checked_dims("asarray", shape);
  check_type("asarray", state, dtype);
  check_bytes("asarray", bytes.size(), dims, dtype);
  // Kernels rely on a bool being 0 or 1.
  std::vector<std::byte> truths;
  if (dtype == bool_ && !are_all_bools(bytes)) {
    truths.resize(bytes.size());
    std::ranges::transform(bytes, truths.begin(),
                           [](std::byte b) { return std::min(b, std::byte{1}); });
    bytes = truths;
  }
  Array result = allocate_array(state, dtype, dims);
  state.upload(result.view().storage->value()->buffer.get(), 0, bytes.data(), bytes.size());
  return result;
}

void Array::read(std::span<std::byte> target) const {
  check_bytes("read", target.size(), view().layout.shape, dtype());
  const Packed packed(*this);
  view().device.download(target.data(), packed.value->buffer.get(), packed.offset, packed.bytes);
}

void Array::read_as(DType type, void* target) const {
  const auto count = static_cast<std::size_t>(size());
  const std::span bytes(static_cast<std::byte*>(target), count * item_size(type));
  if (type == dtype()) return read(bytes);
  check_cast("read", dtype(), type);
  if (device().supports(type) && count > max_host_cast) return astype(*this, type).read(bytes);
  std::vector<std::byte> own(count * item_size(dtype()));
  read(own);
  cast_on_host(own.data(), dtype(), target, type, count);
}

void Array::read_item(DType type, void* target) const {
  if (size() != 1) {
    fail<ShapeError>("item", "shape {} has {} elements, not 1", to_string(view().layout.shape),
                     size());
  }
  read_as(type, target);
}

Array Array::to(Device device) const {
  DeviceState& from = view().device;
  DeviceState& to = device.state();
  if (&from == &to) return *this;
  check_type("to", to, dtype());
  const Packed packed(*this);
  Array result = allocate_array(to, dtype(), view().layout.shape);
  if (packed.bytes == 0) return result;
  const ValuePtr& value = result.view().storage->value();
  oa_buffer* source = packed.value->buffer.get();
  if (from.is_host()) {
    to.upload(value->buffer.get(), 0, host_address(*packed.value) + packed.offset, packed.bytes);
  } else if (to.is_host()) {
    from.download(host_address(*value), source, packed.offset, packed.bytes);
  } else {
    std::vector<std::byte> staging(std::min(packed.bytes, staging_bytes));
    for (std::uint64_t done = 0; done < packed.bytes; done += staging_bytes) {
      const std::uint64_t bytes = std::min(packed.bytes - done, staging_bytes);
      from.download(staging.data(), source, packed.offset + done, bytes);
      to.upload(value->buffer.get(), done, staging.data(), bytes);
    }
  }
  return result;
}

void Array::wait() const {
  evaluate_for_reading(view().storage->value());
  view().device.synchronize();
}

oa_array_descriptor Array::descriptor() const {
  wait();
  const View& self = view();
  return describe(self.layout, self.dtype, self.storage->value()->buffer.get(),
                  self.device.is_host());
}

}  // namespace omniarray
