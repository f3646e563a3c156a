// Arrays from Python's own data: buffers, numbers and nested lists.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <omniarray/creation.hpp>
#include <omniarray/interop.hpp>
#include <omniarray/type_info.hpp>

#include "values.hpp"

namespace omniarray::python {
namespace {

using namespace nb::literals;

/// With `borrow`, the memory is used in place if it can be, and the caller keeps it unchanged.
enum class Use : std::uint8_t { copy, share, borrow };

/// The array is on `device` if that can use the memory in place, and otherwise on the host.
Array from_buffer(nb::handle object, Device device, Use use) {
  const std::shared_ptr<const Py_buffer> buffer = buffer_of(object, PyBUF_RECORDS_RO);
  const std::optional<DType> dtype = dtype_of_buffer(*buffer);
  if (!dtype) {
    throw TypeError(std::string("asarray: there is no element type for the format '") +
                    buffer->format + "'; convert the data first");
  }
  const Shape shape(buffer->shape, buffer->shape + buffer->ndim);
  if (use == Use::copy && PyBuffer_IsContiguous(buffer.get(), 'C') != 0) {
    const std::span bytes(static_cast<const std::byte*>(buffer->buf), buffer->len);
    return without_gil([&] {
      return from_bytes(bytes, shape, *dtype, device.supports(*dtype) ? device : host_device());
    });
  }

  Shape strides(shape.size());
  PyBuffer_FillContiguousStrides(buffer->ndim, buffer->shape, strides.data(), buffer->itemsize,
                                 'C');
  if (buffer->strides != nullptr) std::copy_n(buffer->strides, strides.size(), strides.begin());
  bool is_aligned =
      reinterpret_cast<std::intptr_t>(buffer->buf) % item_size(part_type(*dtype)) == 0;
  for (std::int64_t& stride : strides) {
    is_aligned = is_aligned && stride % buffer->itemsize == 0;
    stride /= buffer->itemsize;
  }
  if (!is_aligned && use == Use::share)
    throw ValueError("asarray: unaligned elements need a copy, and copy is False");
  // Only a plain copy makes sure that each bool is 0 or 1.
  if (!is_aligned || (dtype == bool_ && use != Use::share)) {
    std::vector<std::byte> packed(buffer->len);
    if (PyBuffer_ToContiguous(packed.data(), buffer.get(), buffer->len, 'C') != 0)
      nb::raise_python_error();
    return without_gil([&] { return from_bytes(packed, shape, *dtype, host_device()); });
  }
  return without_gil([&] {
    const Device place =
        device.offers("wrapping") && device.supports(*dtype) ? device : host_device();
    const Array shared = wrap_host(buffer->buf, shape, *dtype,
                                   {.strides = strides,
                                    .read_only = buffer->readonly != 0,
                                    .unchanging = use == Use::borrow,
                                    .owner = buffer,
                                    .device = place});
    return use == Use::copy ? shared.copy() : shared;
  });
}

/// The numbers of nested lists and tuples, in row-major order.
class Numbers {
 public:
  explicit Numbers(std::optional<DType> wanted) : wanted_(wanted) {}

  /// False if it meets anything else.
  bool read(PyObject* object, std::size_t axis = 0) {
    if (!PyList_Check(object) && !PyTuple_Check(object)) {
      const std::optional<Scalar> number =
          number_in(object, wanted_ && is_floating(part_type(*wanted_)));
      if (!number) return false;
      if (axis != shape_.size()) refuse_ragged();
      // Beside a real, a large integer would otherwise be rounded on its way to an integer type.
      const auto* real = std::get_if<double>(&number->value());
      const bool truncates = real != nullptr && std::abs(*real) < 0x1p63 && wanted_ &&
                             isdtype(*wanted_, DTypeKind::integral);
      numbers_.push_back(truncates ? Scalar(static_cast<std::int64_t>(*real)) : *number);
      return true;
    }
    const Py_ssize_t count = PySequence_Fast_GET_SIZE(object);
    if (axis == OA_MAX_RANK) throw ShapeError("asarray: the lists nest more than 32 deep");
    if (axis == shape_.size() && numbers_.empty()) shape_.push_back(count);
    if (axis >= shape_.size() || shape_[axis] != count) refuse_ragged();
    return std::ranges::all_of(std::span(PySequence_Fast_ITEMS(object), count),
                               [&](PyObject* item) { return read(item, axis + 1); });
  }

  /// In a type that holds them all, from which the wanted one is a plain cast.
  [[nodiscard]] Array upload(Device device) const {
    if (wanted_ && isdtype(*wanted_, DTypeKind::integral)) check_range(*wanted_);
    if (has<std::complex<double>>()) return upload_as<std::complex<double>>(device);
    const bool is_mixed =
        has<std::uint64_t>() && std::ranges::any_of(numbers_, [](const Scalar& number) {
          const auto* value = std::get_if<std::int64_t>(&number.value());
          return value != nullptr && *value < 0;
        });
    if (has<double>() || is_mixed || numbers_.empty()) return upload_as<double>(device);
    if (has<std::uint64_t>()) return upload_as<std::uint64_t>(device);
    return has<std::int64_t>() ? upload_as<std::int64_t>(device)
                               : upload_as<std::uint8_t>(device, bool_);
  }

 private:
  [[noreturn]] static void refuse_ragged() { throw ShapeError("asarray: the lists are ragged"); }

  template <class T>
  [[nodiscard]] bool has() const {
    return std::ranges::any_of(
        numbers_, [](const Scalar& number) { return std::holds_alternative<T>(number.value()); });
  }

  void check_range(DType dtype) const {
    const IntegerInfo range = iinfo(dtype);
    for (const Scalar& number : numbers_) {
      const auto* value = std::get_if<std::int64_t>(&number.value());
      const bool fits =
          value != nullptr
              ? *value >= range.min && std::cmp_less_equal(*value, range.max)
              : !std::holds_alternative<std::uint64_t>(number.value()) || dtype == uint64;
      if (!fits)
        throw std::overflow_error("asarray: an integer does not fit in " +
                                  std::string(name(dtype)));
    }
  }

  template <class T>
  [[nodiscard]] Array upload_as(Device device, DType dtype = dtype_of<T>) const {
    std::vector<T> elements;
    elements.reserve(numbers_.size());
    for (const Scalar& number : numbers_) elements.push_back(Outcome{number}.get<T>());
    return from_bytes(std::as_bytes(std::span(elements)), shape_, dtype,
                      device.supports(dtype) ? device : host_device());
  }

  std::optional<DType> wanted_;
  Shape shape_;
  std::vector<Scalar> numbers_;
};

}  // namespace

std::shared_ptr<const Py_buffer> buffer_of(nb::handle object, int flags) {
  auto buffer = std::make_unique<Py_buffer>();
  if (PyObject_GetBuffer(object.ptr(), buffer.get(), flags) != 0) nb::raise_python_error();
  return {buffer.release(), [](Py_buffer* done) {
            with_gil([&] { PyBuffer_Release(done); });
            delete done;
          }};
}

std::optional<DType> dtype_of_buffer(const Py_buffer& buffer) {
  std::string_view format = buffer.format != nullptr ? buffer.format : "B";
  if (format.find_first_of("@=<") == 0) format.remove_prefix(1);
  const auto is_one_of = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format) != letters.npos;
  };
  const std::optional<DTypeKind> kind = format == "?"         ? DTypeKind::boolean
                                        : is_one_of("bhilqn") ? DTypeKind::signed_integer
                                        : is_one_of("BHILQN") ? DTypeKind::unsigned_integer
                                        : is_one_of("fd")     ? DTypeKind::real_floating
                                        : format == "Zf" || format == "Zd"
                                            ? std::optional(DTypeKind::complex_floating)
                                            : std::nullopt;
  for (const DType dtype : element_types) {
    if (kind && isdtype(dtype, *kind) && item_size(dtype) == buffer.itemsize) return dtype;
  }
  return {};
}

void bind_host_data(nb::module_& module) {
  module.def("host_device", host_device, ReleasesGil());
  module.def(
      "has_buffer", [](nb::handle object) { return PyObject_CheckBuffer(object.ptr()) != 0; },
      "object"_a.none());
  module.def("from_buffer", [](nb::handle object, Device device, bool shares) {
    return from_buffer(object, device, shares ? Use::share : Use::copy);
  });
  module.def("borrow_buffer", [](nb::handle object, Device device) {
    return from_buffer(object, device, Use::borrow);
  });
  module.def("from_bytes", [](const nb::bytes& bytes, const Shape& shape, DType dtype) {
    return without_gil([&] {
      return from_bytes(std::as_bytes(std::span(bytes.c_str(), bytes.size())), shape, dtype);
    });
  });
  module.def(
      "from_numbers",
      [](nb::handle object, std::optional<DType> dtype, Device device) -> std::optional<Array> {
        Numbers numbers(dtype);
        if (!numbers.read(object.ptr())) return {};
        return without_gil([&] { return numbers.upload(device); });
      },
      "object"_a.none(), "dtype"_a.none(), "device"_a);
}

}  // namespace omniarray::python
