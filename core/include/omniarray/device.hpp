// Devices, and the backends that provide them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <omniarray/dtype.hpp>
#include <omniarray/export.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray {

namespace detail {
class DeviceState;
}

enum class DeviceKind : std::uint8_t { cpu, gpu, other };

/// What a backend says about a device.
struct DeviceInfo {
  std::string id;       ///< such as "cuda:0"
  std::string backend;  ///< such as "cuda"
  std::string name;     ///< the hardware's
  std::string details;  ///< driver, instruction set, compiler
  DeviceKind kind = DeviceKind::cpu;
  int priority = 0;  ///< the usable device with the highest is the default
  int compute_units = 0;
  std::uint64_t memory_bytes = 0;
  std::vector<DType> dtypes;
  bool exact_float32 = false;  ///< `/` and sqrt are correctly rounded, and subnormals are kept
};

/// The state of a device's memory pool.
struct MemoryUse {
  std::uint64_t in_use = 0;  ///< bytes held by arrays and running kernels
  std::uint64_t cached = 0;  ///< bytes kept for reuse
};

/// A handle to a device. Devices live as long as the process.
class OA_API Device {
 public:
  /// Opens the device that `spec` names, as in OMNIARRAY_BACKEND: "openmp", "cuda:1", "opencl:gpu",
  /// or a preference list such as "cuda,openmp". Throws DeviceError with the cause.
  explicit Device(std::string_view spec);
  explicit Device(detail::DeviceState& state) : state_(&state) {}

  [[nodiscard]] const DeviceInfo& info() const;
  /// Such as "cuda:0".
  [[nodiscard]] const std::string& id() const { return info().id; }
  /// Such as "cuda".
  [[nodiscard]] const std::string& backend() const { return info().backend; }
  [[nodiscard]] bool supports(DType dtype) const;
  /// Whether the backend has an optional part: "events", "wrapping" of host memory, "nesting" of
  /// three loops, or an extension such as "matmul", "sort" or "native".
  [[nodiscard]] bool offers(std::string_view part) const;
  /// float64, or float32 on a device without it.
  [[nodiscard]] DType default_real() const { return supports(float64) ? float64 : float32; }

  [[nodiscard]] MemoryUse memory() const;
  /// Gives the pool's cached blocks back to the system.
  void trim_memory() const;
  /// Waits for all the work that has been started on this device.
  void synchronize() const;

  bool operator==(const Device&) const = default;
  [[nodiscard]] detail::DeviceState& state() const { return *state_; }

 private:
  detail::DeviceState* state_;
};

/// Every device of every usable backend, highest priority first. This starts every driver.
OA_API std::vector<Device> devices();

/// Where new arrays go: this thread's DeviceScope, else the device that was set, else the one that
/// OMNIARRAY_BACKEND names, else the usable one of highest priority.
OA_API Device default_device();
OA_API void set_default_device(Device device);

/// Makes a device this thread's default while it lives.
class OA_API DeviceScope {
 public:
  explicit DeviceScope(Device device);
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  detail::DeviceState* previous_;
};

/// Waits for all the work that has been started, on every device, and for its callbacks. It reports
/// a failed device, but not an index out of range: that belongs to an array, so see Array::wait.
OA_API void synchronize();

/// A plugin file, and what became of it.
struct BackendInfo {
  std::string name;
  std::filesystem::path path;
  std::vector<Device> devices;  ///< empty if it is unusable
  std::string cause;            ///< why it is unusable
  std::string cure;             ///< what to do about that
};

/// Every plugin in the search path, usable or not. This starts every driver.
OA_API std::vector<BackendInfo> backends();

/// The folders that are searched for plugins, in order.
OA_API std::vector<std::filesystem::path> plugin_search_path();

}  // namespace omniarray
