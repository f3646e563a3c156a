#include "bindings.hpp"

NB_MODULE(_core, module) {
  using namespace omniarray::python;
  // Arrays that are alive at exit are no leak.
  nb::set_leak_warnings(false);
  bind_errors(module);
  bind_devices(module);
  bind_array(module);
  bind_functions(module);
  bind_host_data(module);
  bind_dlpack(module);
  bind_kernels(module);
  bind_cluster(module);
}
