#include "kernels.hpp"

#include <nanobind/stl/string.h>

#include "values.hpp"

namespace omniarray::python {
namespace {

using namespace nb::literals;
using dynamic::Kernel;
using Launched = Kernel::Launched;

template <Intent intent>
KernelArgument with_intent(nb::handle object) {
  if (const Array* array = array_in(object)) return {Argument(ArrayArgument{*array, intent})};
  const auto buffer = buffer_of(
      object, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (intent == Intent::in ? 0 : PyBUF_WRITABLE));
  const std::optional<DType> dtype = dtype_of_buffer(*buffer);
  if (!dtype && buffer->format[0] != 'T') {
    throw TypeError(std::string("a kernel cannot take memory of the format '") + buffer->format +
                    "'");
  }
  const auto item = static_cast<std::size_t>(buffer->itemsize);
  return {
      Argument(HostMemory{buffer->buf, item == 0 ? 0 : buffer->len / item, item, dtype, intent}),
      buffer};
}

KernelArgument bytes_of(nb::handle object) {
  const auto buffer = buffer_of(object, PyBUF_C_CONTIGUOUS);
  const auto* first = static_cast<const std::byte*>(buffer->buf);
  return {Argument(ValueBytes{{first, first + buffer->len}})};
}

Launched launch(const Kernel& kernel, const nb::args& positional, const nb::kwargs& options) {
  std::vector<std::shared_ptr<const Py_buffer>> memory;
  for (const nb::handle object : positional) {
    if (nb::isinstance<KernelArgument>(object)) {
      if (const auto& own = nb::cast<const KernelArgument&>(object).memory) memory.push_back(own);
    } else if (PyObject_CheckBuffer(object.ptr()) != 0 && nb::hasattr(object.type(), "__len__")) {
      // A silent copy would lose what the kernel writes.
      throw TypeError("launch: pass host memory as in_(x), out(x) or inout(x)");
    }
  }
  const std::vector<dynamic::Named> arguments = to_arguments(positional, options);
  return without_gil([&] {
    Launched launched = kernel.launch(arguments);
    if (!memory.empty() && !launched.event.is_done())
      launched.event.then([memory](const Outcome&) {});
    return launched;
  });
}

Launched then(const Launched& launched, const nb::callable& callback) {
  const Kept kept = keep(callback);
  return without_gil([&]() -> Launched {
    return {launched.event.then([kept, launched](const Outcome&) {
      with_gil([&] {
        try {
          nb::handle(kept.get())(nb::cast(launched, nb::rv_policy::copy));
        } catch (const nb::python_error& error) {
          throw PythonError(error);
        }
      });
    })};
  });
}

}  // namespace

void bind_kernels(nb::module_& module) {
  const nb::class_<KernelArgument> argument(module, "KernelArgument");
  module.def("in_", with_intent<Intent::in>, "x"_a,
             "An array or host memory that a kernel only reads.");
  module.def("out", with_intent<Intent::out>, "x"_a,
             "An array or host memory that a kernel fills.");
  module.def("inout", with_intent<Intent::inout>, "x"_a,
             "An array or host memory that a kernel reads and writes.");
  module.def("by_value", bytes_of, "x"_a, "A copy of the bytes of a struct or a vector.");
  module.def(
      "local_memory", [](std::size_t bytes) { return KernelArgument{local_memory(bytes)}; },
      "bytes"_a, "Room for a `__local` pointer in each work-group.");

  nb::class_<Launched>(module, "Event",
                       "A launch of a custom kernel. Dropping it neither waits nor cancels.")
      .def(
          "is_done", [](const Launched& self) { return self.event.is_done(); }, ReleasesGil())
      .def(
          "wait",
          [](const Launched& self) { return to_python(without_gil([&] { return self.wait(); })); },
          "Raises the launch's error. Returns a reduction's array, a native function's number, or "
          "None.")
      .def(
          "seconds", [](const Launched& self) { return self.event.seconds(); }, ReleasesGil(),
          "Waits, and gives the time that the kernel ran.")
      .def_prop_ro(
          "_result",
          [](const Launched& self) { return self.result ? from_array(*self.result) : nb::none(); })
      .def("then", then, "callback"_a,
           "Calls `callback(self)` on a thread of the library when the launch has ended. The new "
           "event has what that raises.");

  nb::class_<Kernel>(module, "Kernel")
      .def("__init__",
           [](Kernel* self, const std::string& kind, const nb::args& positional,
              const nb::kwargs& options) {
             const std::vector<dynamic::Named> definition = to_arguments(positional, options);
             without_gil([&] { new (self) Kernel(kind, definition); });
           })
      .def("launch", launch);
}

}  // namespace omniarray::python
