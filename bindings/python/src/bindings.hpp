// What the parts of the extension module share.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <omniarray/dynamic.hpp>

namespace nb = nanobind;

namespace omniarray::python {

void bind_errors(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_array(nb::module_& module);
void bind_functions(nb::module_& module);
void bind_host_data(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_cluster(nb::module_& module);

class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  /// At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would abort the
  /// process. The thread sleeps instead, as it does in later versions.
  ~ReleasedGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Any call into the library may wait for a thread that needs the GIL.
template <class Body>
auto without_gil(const Body& body) {
  const ReleasedGil release;
  return body();
}
using ReleasesGil = nb::call_guard<ReleasedGil>;

/// Runs `body` with the GIL, from any thread, unless the interpreter has ended.
template <class Body>
void with_gil(const Body& body) {
  if (!nb::is_alive() || Py_IsInitialized() == 0) return;
  const nb::gil_scoped_acquire acquire;
  if (acquire.is_valid()) body();
}

/// A reference that any thread may copy and drop.
using Kept = std::shared_ptr<PyObject>;
inline Kept keep(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* done) { with_gil([&] { Py_DECREF(done); }); }};
}

/// A Python exception on its way through the library. It may be raised any number of times.
struct PythonError : std::runtime_error {
  explicit PythonError(const nb::python_error& error)
      : std::runtime_error(error.what()), exception(keep(error.value())) {}
  Kept exception;
};

/// Sets Python's error from the exception that is being handled.
void raise_current() noexcept;

/// For a function that Python calls directly: null, with the error set, if `body` throws.
template <class Body>
PyObject* guarded(const Body& body) noexcept {
  try {
    return body().release().ptr();
  } catch (...) {
    raise_current();
    return nullptr;
  }
}

/// An object's memory, through the buffer protocol. Any thread may drop it.
std::shared_ptr<const Py_buffer> buffer_of(nb::handle object, int flags);
/// The type of its elements, if there is one for them.
std::optional<DType> dtype_of_buffer(const Py_buffer& buffer);

}  // namespace omniarray::python
