// Element types, devices, settings and profiles.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <omniarray/interop.hpp>
#include <omniarray/profile.hpp>
#include <omniarray/settings.hpp>
#include <omniarray/type_info.hpp>

#include "bindings.hpp"

namespace omniarray::python {
namespace {

using namespace nb::literals;

void bind_types(nb::module_& module) {
  nb::enum_<DType> type(module, "DType", "The type of an array's elements.");
  for (const DType dtype : element_types) type.value(name(dtype).data(), dtype);
  type.def("__str__", [](DType dtype) { return name(dtype); })
      .def("__repr__", [](DType dtype) { return "omniarray." + std::string(name(dtype)); })
      .def_prop_ro("itemsize", item_size);
}

template <auto member>
const auto& about(const Device& device) {
  return device.info().*member;
}

void bind_device(nb::module_& module) {
  nb::class_<Device>(module, "Device",
                     "Such as Device('cuda:0'), or Device('cuda,openmp') for the first that works.")
      .def(nb::init<std::string_view>(), "spec"_a, ReleasesGil())
      .def_prop_ro("id", &Device::id)
      .def_prop_ro("backend", &Device::backend)
      .def_prop_ro("name", about<&DeviceInfo::name>)
      .def_prop_ro("details", about<&DeviceInfo::details>)
      .def_prop_ro("compute_units", about<&DeviceInfo::compute_units>)
      .def_prop_ro("memory_bytes", about<&DeviceInfo::memory_bytes>)
      .def_prop_ro(
          "kind",
          [](Device device) {
            return std::array{"cpu", "gpu", "other"}.at(static_cast<int>(device.info().kind));
          })
      .def_prop_ro("bytes_in_use", [](Device device) { return device.memory().in_use; })
      .def_prop_ro(
          "queue",
          [](Device device) {
            return reinterpret_cast<std::uintptr_t>(native_queue(device).queue);
          },
          "The CUDA stream or OpenCL queue in which the library works; 0 on the host.")
      .def("supports", &Device::supports, "dtype"_a)
      .def("offers", &Device::offers, "part"_a, ReleasesGil())
      .def("trim_memory", &Device::trim_memory, ReleasesGil())
      .def(
          "__eq__", [](Device a, Device b) { return a == b; }, nb::is_operator())
      .def("__hash__", [](Device device) { return nb::hash(nb::cast(device.id())); })
      .def("__str__", &Device::id)
      .def("__repr__", [](Device device) { return "Device('" + device.id() + "')"; })
      .def("__reduce__", [](Device device) {
        return nb::make_tuple(nb::type<Device>(), nb::make_tuple(device.id()));
      });
  module.def("devices", devices, ReleasesGil(),
             "Every usable device, best first. This starts every driver.");
  module.def("default_device", default_device, ReleasesGil(), "Where new arrays go.");
  nb::implicitly_convertible<std::string_view, Device>();
  module.def("set_default_device", set_default_device, "device"_a);
  module.def("synchronize", synchronize, ReleasesGil(),
             "Waits for all the work that has been started, and its callbacks.");
}

}  // namespace

void bind_devices(nb::module_& module) {
  bind_types(module);
  bind_device(module);
  module.attr("version") = version();
  module.def("set_cache_dir", set_cache_dir, "folder"_a, "Overrides OMNIARRAY_CACHE_DIR.");
  module.def("set_plugin_path", set_plugin_path, "folders"_a, "Overrides OMNIARRAY_PLUGIN_PATH.");
  module.def("set_check", set_check, "is_on"_a, "Overrides OMNIARRAY_CHECK.");

  nb::class_<ProfileReport>(module, "ProfileReport")
      .def_ro("launches", &ProfileReport::launches)
      .def_ro("peak_bytes", &ProfileReport::peak_bytes)
      .def("__str__", &ProfileReport::table);
  nb::class_<Profile>(module, "Profile",
                      "Records the work of all threads and devices while it lives.")
      .def(nb::init<>())
      .def("report", &Profile::report, ReleasesGil());
  nb::class_<random::Generator>(module, "Stream").def(nb::init<std::uint64_t>(), "seed"_a);
}

}  // namespace omniarray::python
