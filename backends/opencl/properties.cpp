#include "properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <omniarray/sdk/backend.hpp>

namespace omniarray::opencl {
namespace {

template <class T>
T property(cl_device_id device, cl_device_info name) {
  return query<T>(clGetDeviceInfo, device, name);
}

std::string text(cl_device_id device, cl_device_info name) {
  return query_text(clGetDeviceInfo, device, name);
}

sdk::gpu::Extents group_sides(cl_device_id device) {
  std::vector<std::size_t> sides(property<cl_uint>(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  check(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides.size() * sizeof(sides[0]),
                        sides.data(), nullptr),
        "read a property");
  sides.resize(3, 1);
  return {sides[0], sides[1], sides[2]};
}

// The loader reports "none" as an error, and one broken platform must not hide the others.
template <class Handle, class Function, class... Arguments>
std::vector<Handle> list(Function function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Handle> handles(count);
  check(function(arguments..., count, handles.data(), nullptr), "list its devices");
  return handles;
}

// Why a device cannot be used; empty if it can.
std::string_view objection(cl_device_id device) {
  if (property<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE) return "is not available";
  if (property<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "has no compiler";
  if (property<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE) return "is big-endian";
  if (text(device, CL_DEVICE_OPENCL_C_VERSION) < "OpenCL C 1.2") return "predates OpenCL 1.2";
  const bool has_int64 =
      text(device, CL_DEVICE_PROFILE) == "FULL_PROFILE" ||
      text(device, CL_DEVICE_EXTENSIONS).find("cles_khr_int64") != std::string::npos;
  return has_int64 ? "" : "has no 64-bit integers";
}

}  // namespace

Properties::Properties(cl_device_id device)
    : id(device),
      type(property<cl_device_type>(device, CL_DEVICE_TYPE)),
      name(text(device, CL_DEVICE_NAME)),
      driver(fmt::format(
          "{} {}, {}",
          query_text(clGetPlatformInfo, property<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                     CL_PLATFORM_NAME),
          text(device, CL_DRIVER_VERSION), text(device, CL_DEVICE_VERSION))),
      is_pocl(driver.starts_with("Portable Computing Language")),
      has_narrow_ids(driver.starts_with("NVIDIA")),
      hardware{.is_cpu = (type & CL_DEVICE_TYPE_GPU) == 0 && (type & CL_DEVICE_TYPE_CPU) != 0,
               .units = property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
               .max_group_size = static_cast<std::int64_t>(
                   property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
               .local_bytes =
                   static_cast<std::int64_t>(property<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE))},
      max_group_sides(group_sides(device)),
      buffer_alignment(property<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8),
      memory_bytes(property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE)),
      parameter_bytes(property<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE)),
      has_float64(property<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0),
      float32(property<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG)) {}

std::vector<Properties> find_devices() {
  const auto platforms = list<cl_platform_id>(clGetPlatformIDs);
  std::vector<Properties> devices;
  std::string objections;
  for (cl_platform_id platform : platforms) {
    for (cl_device_id device : list<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      if (const std::string_view reason = objection(device); reason.empty()) {
        devices.emplace_back(device);
      } else {
        objections += fmt::format("; {} {}", text(device, CL_DEVICE_NAME), reason);
      }
    }
  }
  if (devices.empty()) {
    throw sdk::Failure(OA_UNAVAILABLE,
                       platforms.empty() ? "the OpenCL loader found no driver"
                                         : "no OpenCL driver has a usable device" + objections,
                       "install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU; see "
                       "/etc/OpenCL/vendors");
  }
  std::ranges::stable_partition(
      devices, [](const Properties& device) { return (device.type & CL_DEVICE_TYPE_GPU) != 0; });
  return devices;
}

}  // namespace omniarray::opencl
