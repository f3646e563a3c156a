#include <cmath>
#include <omniarray/abi/float_mode.hpp>
#include <omniarray/creation.hpp>
#include <omniarray/elementwise.hpp>
#include <omniarray/manipulation.hpp>

#include "ops/complex/functions.hpp"

namespace omniarray {

using namespace detail;

namespace {

__extension__ using Wide = __int128;

Array filled(std::string_view operation, const Shape& shape, Scalar value,
             std::optional<DType> dtype, std::optional<Device> device) {
  DeviceState& state = device_or_default(device);
  const DType own = widest_type(value);
  const DType type = dtype.value_or(is_inexact(own) ? common_type(state, {value}) : own);
  check_type(operation, state, type);
  const Dims dims = checked_dims(operation, shape);
  if (!is_complex(type)) return make_array(constant(operation, state, value, type, dims));
  const auto part = [&](double number) {
    return make_array(constant(operation, state, number, part_type(type), dims));
  };
  return from_parts({part(to_complex(value).real()), part(to_complex(value).imag())});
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

Array evenly_spaced(double start, double stop, const Array& i, bool has_endpoint) {
  const abi::DefaultFloatMode mode;
  const std::int64_t count = i.size();
  const auto steps = static_cast<double>(std::max<std::int64_t>(count - has_endpoint, 1));
  const double step = (stop - start) / steps;
  // A step may underflow where the whole distance does not.
  const Array values = (step != 0 ? i * step : i / steps * (stop - start)) + start;
  return has_endpoint && count > 1 ? where(i == count - 1, stop, values) : values;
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
  for (const Scalar& bound : {start, stop, step}) check_real(__func__, widest_type(bound));
  const bool is_real =
      widest_type(start) == float64 || widest_type(stop) == float64 || widest_type(step) == float64;
  const DType type = dtype.value_or(is_real ? Device(state).default_real() : int64);
  check_type(__func__, state, type);
  if (to_double(step) == 0) fail<ValueError>(__func__, "the step must not be 0");
  return is_real ? real_range(to_double(start), to_double(stop), to_double(step), type, state)
                 : integer_range(to_wide(start), to_wide(stop), to_wide(step), type, state);
}

Array linspace(Scalar first, Scalar last, std::int64_t count, LinspaceOptions options) {
  const Device device(device_or_default(options.device));
  const DType own = common_type(device.state(), {first, last, 0.0});
  const DType dtype = options.dtype.value_or(own);
  check_type(__func__, device.state(), dtype);
  check_cast(__func__, own, dtype);
  check_shape(__func__, {count});
  const Array i = arange(count, int64, device);
  const std::complex<double> start = to_complex(first);
  const std::complex<double> stop = to_complex(last);
  Array values = evenly_spaced(start.real(), stop.real(), i, options.endpoint);
  if (is_complex(own)) {
    values = from_parts({values, evenly_spaced(start.imag(), stop.imag(), i, options.endpoint)});
  }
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
