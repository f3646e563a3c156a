#include <cmath>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>

#include "ops/operands.hpp"

namespace omniarray {

using namespace detail;

namespace {

__extension__ using Wide = __int128;

Array filled(std::string_view operation, const Shape& shape, Scalar value,
             std::optional<DType> dtype, std::optional<Device> device) {
  DeviceState& state = device_or_default(device);
  const DType own = widest_type(value);
  const DType type = dtype.value_or(own == float64 ? Device(state).default_real() : own);
  check_type(operation, state, type);
  return make_array(constant(operation, state, value, type, checked_dims(operation, shape)));
}

Array positions(double count, std::int64_t exact_count, DeviceState& device) {
  if (!(count < 0x1p60)) fail<ShapeError>("arange", "{} elements are too many", count);
  return make_array(
      record(device, int64, {std::max<std::int64_t>(exact_count, 0)}, {NodeKind::index}));
}

Wide to_wide(const Scalar& scalar) {
  return std::visit([](auto value) { return static_cast<Wide>(value); }, scalar.value());
}

Scalar to_scalar(Wide value) {
  return value < 0 ? Scalar(static_cast<std::int64_t>(value))
                   : Scalar(static_cast<std::uint64_t>(value));
}

Array integer_range(Wide start, Wide stop, Wide step, DType dtype, DeviceState& device) {
  const Wide count = std::max<Wide>((stop - start + step - (step > 0 ? 1 : -1)) / step, 0);
  Array values = positions(static_cast<double>(count), static_cast<std::int64_t>(count), device);
  const Wide last = start + (count - 1) * step;
  for (const Wide end : {start, last}) {
    if (count == 0 || fits(to_scalar(end), dtype)) continue;
    fail<ValueError>("arange", "{} does not fit in {}", to_string(to_scalar(end)), name(dtype));
  }
  // int64 arithmetic wraps, so it gives the right bits for uint64 too.
  if (step != 1) values = values * static_cast<std::int64_t>(step);
  if (start != 0) values = values + static_cast<std::int64_t>(start);
  return astype(std::max(start, last) > INT64_MAX ? astype(values, uint64) : values, dtype);
}

Array real_range(double start, double stop, double step, DType dtype, DeviceState& device) {
  const abi::DefaultFloatMode mode;
  const double count = std::ceil((stop - start) / step);
  if (std::isnan(count))
    fail<ValueError>("arange", "{} to {} by {} has no length", start, stop, step);
  const Array steps =
      positions(count, static_cast<std::int64_t>(std::clamp(count, 0.0, 0x1p60)), device);
  return astype(steps * step + start, dtype);
}

}  // namespace

Array full(const Shape& shape, Scalar value, std::optional<DType> dtype,
           std::optional<Device> device) {
  return filled(__func__, shape, value, dtype, device);
}

Array zeros(const Shape& shape, std::optional<DType> dtype, std::optional<Device> device) {
  return filled(__func__, shape, 0.0, dtype, device);
}

Array ones(const Shape& shape, std::optional<DType> dtype, std::optional<Device> device) {
  return filled(__func__, shape, 1.0, dtype, device);
}

Array full_like(const Array& x, Scalar value) {
  return full(x.shape(), value, x.dtype(), x.device());
}
Array zeros_like(const Array& x) { return full_like(x, 0); }
Array ones_like(const Array& x) { return full_like(x, 1); }

Array arange(Scalar stop, std::optional<DType> dtype, std::optional<Device> device) {
  return arange(0, stop, 1, dtype, device);
}

Array arange(Scalar start, Scalar stop, Scalar step, std::optional<DType> dtype,
             std::optional<Device> device) {
  DeviceState& state = device_or_default(device);
  const bool is_real =
      widest_type(start) == float64 || widest_type(stop) == float64 || widest_type(step) == float64;
  const DType type = dtype.value_or(is_real ? Device(state).default_real() : int64);
  check_type(__func__, state, type);
  if (to_double(step) == 0) fail<ValueError>(__func__, "the step must not be 0");
  return is_real ? real_range(to_double(start), to_double(stop), to_double(step), type, state)
                 : integer_range(to_wide(start), to_wide(stop), to_wide(step), type, state);
}

}  // namespace omniarray
