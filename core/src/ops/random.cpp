#include <cmath>
#include <numbers>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/random.hpp>

#include "ops/operands.hpp"

namespace omniarray::random {

using namespace detail;

namespace {

DType checked_real(std::string_view operation, std::optional<DType> dtype, DeviceState& device) {
  const DType type = dtype.value_or(Device(device).default_real());
  check_type(operation, device, type);
  if (!is_floating(type)) fail<TypeError>(operation, "the type must be real, not {}", name(type));
  return type;
}

template <class T>
Array uniform_between(Generator& generator, T low, T high, const Shape& shape,
                      std::optional<Device> device) {
  if (!(low <= high) || !std::isfinite(high - low)) {
    fail<ValueError>("uniform", "[{}, {}) must be in order, and of finite width", low, high);
  }
  // Rounding alone could reach `high`.
  return minimum(generator.uniform(shape, dtype_of<T>, device) * (high - low) + low,
                 std::nextafter(high, low));
}

}  // namespace

Array Generator::bits(const Shape& shape, std::optional<Device> device) {
  const Array positions = make_array(
      record(device_or_default(device), int64, checked_dims("random", shape), {NodeKind::index}));
  const Array counters = astype(positions, uint64) + counter_.fetch_add(positions.size());
  return apply("random", OA_OP_PHILOX, uint64, {counters, seed_});
}

Array Generator::uniform(const Shape& shape, std::optional<DType> dtype,
                         std::optional<Device> device) {
  const DType type = checked_real(__func__, dtype, device_or_default(device));
  const bool is_single = type == float32;
  // Signed integers convert to reals in one instruction on more machines than unsigned ones.
  const Array top = astype(bits(shape, device) >> (is_single ? 40 : 11), is_single ? int32 : int64);
  return astype(top, type) * (is_single ? 0x1p-24 : 0x1p-53);
}

Array Generator::uniform(double low, double high, const Shape& shape, std::optional<DType> dtype,
                         std::optional<Device> device) {
  const abi::DefaultFloatMode mode;
  return checked_real(__func__, dtype, device_or_default(device)) == float64
             ? uniform_between(*this, low, high, shape, device)
             : uniform_between(*this, static_cast<float>(low), static_cast<float>(high), shape,
                               device);
}

Array Generator::normal(const Shape& shape, std::optional<DType> dtype,
                        std::optional<Device> device) {
  const DType type = checked_real(__func__, dtype, device_or_default(device));
  const Array radius = sqrt(-2 * log(1 - uniform(shape, type, device)));
  return radius * cos(2 * std::numbers::pi * uniform(shape, type, device));
}

Array Generator::normal(double mean, double deviation, const Shape& shape,
                        std::optional<DType> dtype, std::optional<Device> device) {
  if (!(deviation >= 0))
    fail<ValueError>(__func__, "the deviation must be 0 or more, not {}", deviation);
  return normal(shape, dtype, device) * deviation + mean;
}

Array Generator::integers(std::int64_t low, std::int64_t high, const Shape& shape, DType dtype,
                          std::optional<Device> device) {
  check_type(__func__, device_or_default(device), dtype);
  if (!is_integer(dtype))
    fail<TypeError>(__func__, "the type must be an integer, not {}", name(dtype));
  if (low >= high || !fits(low, dtype) || !fits(high - 1, dtype)) {
    fail<ValueError>(__func__, "[{}, {}) is empty or does not fit in {}", low, high, name(dtype));
  }
  const auto start = static_cast<std::uint64_t>(low);
  const std::uint64_t count = static_cast<std::uint64_t>(high) - start;
  return astype(apply(__func__, OA_OP_MULTIPLY_HIGH, uint64, {bits(shape, device), count}) + start,
                dtype);
}

// Each checks the target first, so that a refusal takes no counters.
void Generator::fill_uniform(const Array& target, double low, double high) {
  check_writable(__func__, target.view());
  target.assign(uniform(low, high, target.shape(), target.dtype(), target.device()));
}

void Generator::fill_normal(const Array& target, double mean, double deviation) {
  check_writable(__func__, target.view());
  target.assign(normal(mean, deviation, target.shape(), target.dtype(), target.device()));
}

void Generator::fill_integers(const Array& target, std::int64_t low, std::int64_t high) {
  check_writable(__func__, target.view());
  target.assign(integers(low, high, target.shape(), target.dtype(), target.device()));
}

}  // namespace omniarray::random
