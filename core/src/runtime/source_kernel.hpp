// A kernel that a plugin has compiled from source.
#pragma once

#include <omniarray/plugin.h>

#include <memory>
#include <string>

namespace omniarray::detail {

class DeviceState;

class SourceKernel {
 public:
  /// Compiles it, unless an equal unit was compiled for the device not long ago.
  static std::shared_ptr<SourceKernel> get(DeviceState& device, const oa_source& source);

  SourceKernel(DeviceState& device, const oa_source& source);
  ~SourceKernel();
  SourceKernel(const SourceKernel&) = delete;
  SourceKernel& operator=(const SourceKernel&) = delete;

  /// `output_bytes` is for the profile.
  void launch(const oa_grid& grid, std::uint64_t output_bytes);

 private:
  DeviceState& device_;
  std::string name_;
  std::uint64_t number_;
  oa_kernel* handle_;
};

}  // namespace omniarray::detail
