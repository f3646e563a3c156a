#include <cmath>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/manipulation.hpp>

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
  const oa_scalar bits = to_bits(scalar, uint64);
  return widest_type(scalar) == uint64 ? Wide{bits} : Wide{static_cast<std::int64_t>(bits)};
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

/// For each cell of a matrix, how far it lies above diagonal `k`.
Array above_diagonal(std::int64_t rows, std::int64_t columns, std::int64_t k, Device device) {
  return arange(columns, int64, device) -
         (arange(rows, int64, device)[{slice(), newaxis}] + std::clamp(k, -rows, columns));
}

Array above_diagonal(std::string_view operation, const Array& x, std::int64_t k) {
  check_matrices(operation, x.view().layout.shape);
  return above_diagonal(x.shape(-2), x.shape(-1), k, x.device());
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

Array empty(const Shape& shape, std::optional<DType> dtype, std::optional<Device> device) {
  return filled(__func__, shape, 0.0, dtype, device);
}

Array full_like(const Array& x, Scalar value) {
  return full(x.shape(), value, x.dtype(), x.device());
}
Array zeros_like(const Array& x) { return full_like(x, 0); }
Array ones_like(const Array& x) { return full_like(x, 1); }
Array empty_like(const Array& x) { return full_like(x, 0); }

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

Array linspace(Scalar first, Scalar last, std::int64_t count, LinspaceOptions options) {
  const double start = to_double(first);
  const double stop = to_double(last);
  const abi::DefaultFloatMode mode;
  const Device device(device_or_default(options.device));
  const DType dtype = options.dtype.value_or(device.default_real());
  check_type(__func__, device.state(), dtype);
  check_shape(__func__, {count});
  const auto steps = static_cast<double>(std::max<std::int64_t>(count - options.endpoint, 1));
  const double step = (stop - start) / steps;
  const Array i = arange(count, int64, device);
  // A step may underflow where the whole distance does not.
  Array values = (step != 0 ? i * step : i / steps * (stop - start)) + start;
  if (options.endpoint && count > 1) values = where(i == count - 1, stop, values);
  return astype(is_integer(dtype) ? floor(values) : values, dtype);
}

Array eye(std::int64_t rows, EyeOptions options) {
  const Device device(device_or_default(options.device));
  const DType dtype = options.dtype.value_or(device.default_real());
  const std::int64_t columns = options.columns.value_or(rows);
  check_type(__func__, device.state(), dtype);
  check_shape(__func__, {rows, columns});
  return astype(above_diagonal(rows, columns, options.k, device) == 0, dtype);
}

Array tril(const Array& x, std::int64_t k) {
  return where(above_diagonal(__func__, x, k) <= 0, x, false);
}

Array triu(const Array& x, std::int64_t k) {
  return where(above_diagonal(__func__, x, k) >= 0, x, false);
}

std::vector<Array> meshgrid(const std::vector<Array>& vectors, MeshIndexing indexing) {
  const bool swaps = indexing == MeshIndexing::xy && vectors.size() > 1;
  const auto axis_of = [&](std::size_t n) { return swaps && n < 2 ? 1 - n : n; };
  Shape shape(vectors.size());
  for (std::size_t n = 0; n < vectors.size(); ++n) {
    check_same_device(__func__, vectors[0].view().device, vectors[n].view().device);
    shape[axis_of(n)] = vectors[n].size();
  }
  checked_dims(__func__, shape);
  std::vector<Array> grids;
  for (std::size_t n = 0; n < vectors.size(); ++n) {
    Shape line(shape.size(), 1);
    line[axis_of(n)] = vectors[n].size();
    grids.push_back(broadcast_to(reshape(vectors[n], line), shape).copy());
  }
  return grids;
}

}  // namespace omniarray
