#include "values.hpp"

#include <nanobind/stl/complex.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "kernels.hpp"

namespace omniarray::python {
namespace {

using dynamic::Value;

nb::handle array_type() {
  static const nb::handle type = nb::type<Array>();
  return type;
}

Scalar whole_number(nb::handle object, bool may_round) {
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return value;
  const std::uint64_t large = PyLong_AsUnsignedLongLong(object.ptr());
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  if (!may_round) throw std::overflow_error("an integer does not fit in 64 bits");
  const double rounded = PyLong_AsDouble(object.ptr());
  if (PyErr_Occurred() != nullptr) nb::raise_python_error();
  return rounded;
}

/// As in Python, a bound that is too large for any axis is clipped.
std::optional<std::int64_t> slice_part(PyObject* part) {
  if (part == Py_None) return {};
  const std::int64_t value = PyNumber_AsSsize_t(part, nullptr);
  if (value == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
  return std::max(value, -INT64_MAX);
}

bool is_foreign_scalar(nb::handle object) {
  const nb::handle type = object.type();
  return nb::hasattr(type, "dtype") && nb::hasattr(type, "item") && !nb::hasattr(type, "__len__");
}

}  // namespace

const Array* array_in(nb::handle object) {
  return object.type().is(array_type()) && nb::inst_ready(object) ? nb::inst_ptr<Array>(object)
                                                                  : nullptr;
}

nb::object from_array(Array array) {
  nb::object object = nb::inst_alloc(array_type());
  new (nb::inst_ptr<Array>(object)) Array(std::move(array));
  nb::inst_mark_ready(object);
  return object;
}

std::optional<Scalar> number_in(nb::handle object, bool may_round) {
  PyObject* raw = object.ptr();
  if (PyBool_Check(raw)) return raw == Py_True;
  if (PyLong_Check(raw)) return whole_number(object, may_round);
  if (PyFloat_Check(raw)) return PyFloat_AS_DOUBLE(raw);
  if (PyComplex_Check(raw)) return nb::cast<std::complex<double>>(object);
  return {};
}

bool Converter::is_inexact() const {
  return std::ranges::any_of(arguments_, [](PyObject* argument) {
    DType dtype = bool_;
    if (const Array* array = array_in(argument))
      dtype = array->dtype();
    else
      nb::try_cast(nb::handle(argument), dtype, false);
    return is_floating(part_type(dtype));
  });
}

Array Converter::array(nb::handle object, std::optional<DType> dtype) const {
  const auto first = std::ranges::find_if(arguments_, array_in);
  const std::optional<Device> device =
      first != arguments_.end() ? std::optional(array_in(*first)->device()) : std::nullopt;
  return nb::cast<Array>(
      nb::module_::import_("omniarray")
          .attr("asarray")(object, nb::arg("dtype") = dtype, nb::arg("device") = device));
}

std::optional<Value> Converter::try_value(nb::handle object, int depth) const {
  PyObject* raw = object.ptr();
  if (const Array* own = array_in(object)) return *own;
  if (object.is_none()) return Value();
  // Only a huge int needs the look at the other arguments.
  try {
    if (std::optional<Scalar> number = number_in(object, false)) return *number;
  } catch (const std::overflow_error&) {
    return *number_in(object, is_inexact());
  }
  if (PyTuple_Check(raw) || PyList_Check(raw)) {
    if (depth == OA_MAX_RANK) throw ValueError("a list nests too deeply");
    dynamic::List items;
    for (const nb::handle item : nb::tuple(object)) items.push_back(value(item, depth + 1));
    return items;
  }
  if (PySlice_Check(raw)) {
    const auto* range = reinterpret_cast<PySliceObject*>(raw);
    return slice(slice_part(range->start), slice_part(range->stop),
                 slice_part(range->step).value_or(1));
  }
  if (raw == Py_Ellipsis) return ellipsis;
  if (DType dtype{}; nb::try_cast(object, dtype, false)) return dtype;
  if (nb::isinstance<Device>(object)) return nb::cast<Device>(object);
  if (nb::isinstance<random::Generator>(object))
    return nb::cast<std::shared_ptr<random::Generator>>(object);
  if (nb::isinstance<KernelArgument>(object))
    return nb::cast<const KernelArgument&>(object).argument;
  if (PyUnicode_Check(raw) || nb::hasattr(object, "__fspath__")) {
    const auto bytes = nb::cast<nb::bytes>(nb::module_::import_("os").attr("fsencode")(object));
    std::string text(bytes.c_str(), bytes.size());
    if (text.find('\0') != std::string::npos) throw ValueError("text cannot hold a null character");
    return text;
  }
  if (PyType_Check(raw) ||
      nb::hasattr(object.type(), "isbuiltin"))  // a type of Python's or NumPy's
    return nb::cast<DType>(nb::module_::import_("omniarray._info").attr("as_dtype")(object));
  if (nb::hasattr(object, "__array__") || nb::hasattr(object, "__dlpack__")) {
    if (is_foreign_scalar(object)) return try_value(object.attr("item")(), depth + 1);
    return array(object);
  }
  if (PyIndex_Check(raw) != 0) return value(nb::int_(object));
  return {};
}

std::optional<Value> Converter::operand(nb::handle object) const {
  PyObject* raw = object.ptr();
  const bool is_plain =
      PyFloat_CheckExact(raw) || PyLong_CheckExact(raw) || array_in(object) != nullptr;
  if (!is_plain && (PyList_Check(raw) || PyTuple_Check(raw) || is_foreign_scalar(object)))
    return array(object);
  std::optional<Value> found = try_value(object);
  if (found && !std::holds_alternative<Array>(*found) && !std::holds_alternative<Scalar>(*found))
    found.reset();
  return found;
}

Value Converter::value(nb::handle object, int depth) const {
  std::optional<Value> found = try_value(object, depth);
  if (!found)
    throw TypeError(std::string("an argument cannot be a ") + nb::inst_name(object).c_str());
  return std::move(*found);
}

std::vector<dynamic::Named> to_arguments(const nb::args& positional, const nb::kwargs& keywords) {
  const Converter converter({PySequence_Fast_ITEMS(positional.ptr()), positional.size()});
  std::vector<dynamic::Named> arguments;
  for (const nb::handle item : positional) arguments.push_back({{}, converter.value(item)});
  for (const auto [name, item] : keywords)
    arguments.push_back({nb::cast<std::string_view>(name), converter.value(item)});
  return arguments;
}

nb::object to_python(Value value) {
  if (auto* array = std::get_if<Array>(&value)) return from_array(std::move(*array));
  if (const auto* number = std::get_if<Scalar>(&value))
    return std::visit([](auto held) { return nb::cast(held); }, number->value());
  if (const auto* dtype = std::get_if<DType>(&value)) return nb::cast(*dtype);
  if (const auto* text = std::get_if<std::string>(&value)) return nb::cast(*text);
  auto* list = std::get_if<dynamic::List>(&value);
  if (list == nullptr) return nb::none();
  nb::list items;
  for (Value& item : *list) items.append(to_python(std::move(item)));
  return nb::tuple(items);
}

}  // namespace omniarray::python
