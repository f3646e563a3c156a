// Programs, and their compiled forms.
#pragma once

#include <omniarray/plugin.h>

#include <atomic>
#include <memory>
#include <string>
#include <vector>

namespace omniarray::detail {

class DeviceState;

/// Owns the tables of an oa_user_code.
struct UserCode {
  struct Type {
    std::string name;
    std::uint32_t bytes;
  };
  struct Call {
    std::string function;
    std::vector<std::int32_t> values;
    std::vector<std::int32_t> pointers;
  };

  std::string text;
  std::vector<Type> types;
  std::vector<Call> calls;
  std::string neutral;
  std::string combine;
};

/// Owns the tables of an oa_program.
struct Program {
  /// Whether its arguments are within the device's limit.
  [[nodiscard]] bool fits(const DeviceState& device) const;

  std::string name;
  oa_program_kind kind = OA_PROGRAM_MAP;
  std::int32_t main_loop = OA_NONE;
  std::uint32_t scalar_count = 0;
  std::vector<oa_instruction> instructions;
  std::vector<oa_loop> loops;
  std::vector<oa_slot> slots;
  std::vector<std::int32_t> access_slots;
  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides;
  UserCode user;  ///< empty unless there are calls
};

/// A program on a device. The plugin sees it at the first launch.
class Kernel {
 public:
  /// Equal programs share a kernel.
  static std::shared_ptr<Kernel> get(DeviceState& device, Program program);

  Kernel(DeviceState& device, Program program);
  ~Kernel();
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

  /// `output_bytes` is for the profile.
  void launch(const oa_launch& launch, std::uint64_t output_bytes);

 private:
  oa_kernel* compiled();

  DeviceState& device_;
  Program program_;
  std::uint64_t number_;
  std::atomic<oa_kernel*> handle_ = nullptr;
};

}  // namespace omniarray::detail
