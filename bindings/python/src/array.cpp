// The class Array: its properties, and its conversions to Python's types.
#include <nanobind/stl/complex.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <omniarray/manipulation.hpp>
#include <omniarray/type_info.hpp>

#include "operators.hpp"
#include "values.hpp"

namespace omniarray::python {
namespace {

nb::object item(const Array& x) {
  static const dynamic::Function& function = dynamic::function("item");
  const dynamic::Named argument{{}, x};
  return to_python(without_gil([&] { return function({&argument, 1}); }));
}

/// `type(x)` for one of Python's types of number.
auto conversion_to(PyTypeObject& type) {
  return [&type](const Array& x) {
    if (x.ndim() != 0) throw TypeError("only an array with no axes converts to a number");
    return nb::handle(reinterpret_cast<PyObject*>(&type))(item(x));
  };
}

template <class T>
nb::object nested(const std::vector<T>& elements, std::span<const std::int64_t> shape,
                  std::size_t& next) {
  if (shape.empty()) return nb::cast(static_cast<T>(elements[next++]));
  nb::list items;
  for (std::int64_t n = 0; n < shape[0]; ++n)
    items.append(nested(elements, shape.subspan(1), next));
  return items;
}

template <class T>
nb::object list_of(const Array& x) {
  std::size_t next = 0;
  return nested(without_gil([&] { return x.to_vector<T>(); }), x.shape(), next);
}

nb::object to_list(const Array& x) {
  const DType dtype = x.dtype();
  if (dtype == bool_) return list_of<bool>(x);
  if (is_complex(dtype)) return list_of<std::complex<double>>(x);
  if (is_floating(dtype)) return list_of<double>(x);
  return dtype == uint64 ? list_of<std::uint64_t>(x) : list_of<std::int64_t>(x);
}

nb::object to_bytes(const Array& x) {
  const std::int64_t count = x.size() * item_size(x.dtype());
  nb::object bytes = nb::steal(PyBytes_FromStringAndSize(nullptr, count));
  if (!bytes.is_valid()) nb::raise_python_error();
  const std::span target(PyBytes_AS_STRING(bytes.ptr()), count);
  without_gil([&] { x.read(std::as_writable_bytes(target)); });
  return bytes;
}

std::int64_t length(const Array& x) {
  if (x.ndim() == 0) throw TypeError("an array with no axes has no length");
  return x.shape(0);
}

}  // namespace

void bind_array(nb::module_& module) {
  nb::class_<Array>(
      module, "Array", nb::type_slots(operator_slots()), nb::is_final(), nb::pooled(),
      "An n-dimensional array on a device. Operations run, fused, when a value is needed.")
      .def_prop_ro("dtype", &Array::dtype)
      .def_prop_ro("device", &Array::device)
      .def_prop_ro("ndim", &Array::ndim)
      .def_prop_ro("size", &Array::size)
      .def_prop_ro("shape", [](const Array& x) { return nb::tuple(nb::cast(x.shape())); })
      .def_prop_ro("T", &Array::T)
      .def_prop_ro("mT", &matrix_transpose)
      .def("copy", &Array::copy, ReleasesGil(),
           "An array that later writes to this one do not reach.")
      .def("wait", &Array::wait, ReleasesGil(), "Computes the values and waits for them.")
      .def("item", item, "The only element.")
      .def("tolist", to_list, "The elements, as nested lists.")
      .def("tobytes", to_bytes, "The elements in row-major order.")
      .def("__len__", length)
      .def("__bool__", [](const Array& x) { return nb::bool_(item(x)); })
      .def("__int__", conversion_to(PyLong_Type))
      .def("__float__", conversion_to(PyFloat_Type))
      .def("__complex__", conversion_to(PyComplex_Type))
      .def("__index__", [](const Array& x) {
        if (!isdtype(x.dtype(), DTypeKind::integral))
          throw TypeError("only an integer array converts to an index");
        return conversion_to(PyLong_Type)(x);
      });
}

}  // namespace omniarray::python
