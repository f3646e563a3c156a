// DLPack's capsules. The protocol's options are settled in _dlpack.py.
#include <nanobind/stl/optional.h>

#include <omniarray/dlpack.hpp>
#include <omniarray/interop.hpp>
#include <omniarray/manipulation.hpp>

#include "bindings.hpp"

namespace omniarray::python {
namespace {

template <class Tensor>
constexpr bool is_versioned = std::same_as<Tensor, DLManagedTensorVersioned>;
template <class Tensor>
constexpr const char* fresh_name = is_versioned<Tensor> ? "dltensor_versioned" : "dltensor";
template <class Tensor>
constexpr const char* used_name =
    is_versioned<Tensor> ? "used_dltensor_versioned" : "used_dltensor";

/// Null if the capsule has another name.
template <class Tensor>
Tensor* tensor_in(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, fresh_name<Tensor>) == 0) return nullptr;
  return static_cast<Tensor*>(PyCapsule_GetPointer(capsule, fresh_name<Tensor>));
}

template <class Tensor>
nb::object capsule_of(Tensor* tensor) {
  // A consumer renames the capsule, and then deletes the tensor itself.
  PyObject* capsule = PyCapsule_New(tensor, fresh_name<Tensor>, [](PyObject* done) {
    const nb::error_scope scope;
    delete_dlpack(tensor_in<Tensor>(done));
  });
  if (capsule != nullptr) return nb::steal(capsule);
  delete_dlpack(tensor);
  nb::raise_python_error();
}

template <class Tensor>
std::optional<Array> consume(nb::handle capsule, std::optional<Device> device) {
  auto* tensor = tensor_in<Tensor>(capsule.ptr());
  if (tensor == nullptr) return {};
  PyCapsule_SetName(capsule.ptr(), used_name<Tensor>);
  return without_gil([&] {
    const Array x = from_dlpack(tensor, device);
    // As in NumPy: the older form cannot say that its owner, such as JAX, forbids writes.
    return is_versioned<Tensor> ? x : broadcast_to(x, x.shape());
  });
}

}  // namespace

void bind_dlpack(nb::module_& module) {
  using namespace nb::literals;
  module.def("dlpack_device", [](Device device) {
    const auto [type, id] = without_gil([&] { return dlpack_device(device); });
    return nb::make_tuple(type, id);
  });
  module.def(
      "is_host",
      [](Device device) { return device.offers("wrapping") && !device.offers("native"); },
      ReleasesGil());
  module.def("to_capsule", [](const Array& x, bool versioned, bool copies) {
    if (versioned) return capsule_of(without_gil([&] { return to_dlpack(x, {.copy = copies}); }));
    return capsule_of(without_gil([&] { return to_unversioned_dlpack(copies ? x.copy() : x); }));
  });
  module.def(
      "from_capsule",
      [](nb::handle capsule, std::optional<Device> device) {
        std::optional<Array> array = consume<DLManagedTensorVersioned>(capsule, device);
        if (!array) array = consume<DLManagedTensor>(capsule, device);
        if (!array) throw TypeError("from_dlpack: __dlpack__ did not give an unused capsule");
        return *array;
      },
      "capsule"_a, "device"_a.none());
  module.def(
      "precede",
      [](Device device, std::uintptr_t stream) {
        native_queue(device).precede(reinterpret_cast<void*>(stream));
      },
      ReleasesGil());
}

}  // namespace omniarray::python
