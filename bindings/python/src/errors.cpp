#include "bindings.hpp"

namespace omniarray::python {
namespace {

// The module keeps them alive.
PyObject* shape_error = nullptr;
PyObject* axis_error = nullptr;
PyObject* compile_error = nullptr;
PyObject* device_error = nullptr;

PyObject* define(nb::module_& module, const std::string& name, const char* doc, nb::handle bases) {
  const nb::object type = nb::steal(
      PyErr_NewExceptionWithDoc(("omniarray." + name).c_str(), doc, bases.ptr(), nullptr));
  if (!type.is_valid()) nb::raise_python_error();
  module.attr(name.c_str()) = type;
  return type.ptr();
}

template <class T>
bool is(const std::exception& error) {
  return dynamic_cast<const T*>(&error) != nullptr;
}

PyObject* type_for(const std::exception& error) {
  if (is<ShapeError>(error)) return shape_error;
  if (is<AxisError>(error)) return axis_error;
  if (is<ValueError>(error)) return PyExc_ValueError;
  if (is<TypeError>(error) || is<std::bad_cast>(error)) return PyExc_TypeError;
  if (is<IndexError>(error)) return PyExc_IndexError;
  if (is<CompileError>(error)) return compile_error;
  if (is<FileError>(error)) return PyExc_OSError;
  if (is<MemoryError>(error) || is<std::bad_alloc>(error)) return PyExc_MemoryError;
  if (is<std::overflow_error>(error)) return PyExc_OverflowError;
  return is<DeviceError>(error) ? device_error : PyExc_RuntimeError;
}

/// Raising adds the caller's frame to an exception. If that frame holds the event that holds the
/// exception, the collector could not see the cycle.
nb::object copy_of(nb::handle exception) {
  try {
    const nb::object copy = nb::module_::import_("copy").attr("copy")(exception);
    return copy.attr("with_traceback")(exception.attr("__traceback__"));
  } catch (const nb::python_error&) {
    return nb::borrow(exception);
  }
}

}  // namespace

void raise_current() noexcept {
  try {
    throw;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const PythonError& error) {
    const nb::object own = copy_of(error.exception.get());
    PyErr_SetObject(own.type().ptr(), own.ptr());
  } catch (const std::exception& error) {
    // A message may quote a path or a compiler, in any encoding.
    const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
    if (message.is_valid()) PyErr_SetObject(type_for(error), message.ptr());
  }
}

void bind_errors(nb::module_& module) {
  const nb::handle value_error = PyExc_ValueError;
  shape_error =
      define(module, "ShapeError", "A shape is invalid, or shapes do not match.", value_error);
  axis_error = define(module, "AxisError", "An axis is out of range or repeated.",
                      nb::make_tuple(value_error, nb::handle(PyExc_IndexError)));
  compile_error = define(module, "CompileError", "A custom kernel's source is wrong.", value_error);
  device_error = define(module, "DeviceError",
                        "A backend cannot run, or arrays are on two devices.", PyExc_RuntimeError);
  // Other modules' exceptions go on to the next translator.
  nb::register_exception_translator([](const std::exception_ptr& error, void*) {
    try {
      std::rethrow_exception(error);
    } catch (const Error&) {
      raise_current();
    } catch (const PythonError&) {
      raise_current();
    }
  });
}

}  // namespace omniarray::python
