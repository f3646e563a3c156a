// Errors that a kernel finds. They travel with its outputs, and with all that is computed from
// them.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "runtime/device_state.hpp"

namespace omniarray::detail {

/// The error words of one launch.
class Fault {
 public:
  struct Check {
    const char* operation;
    std::int64_t extent;
  };

  /// Allocates and clears one word for each check.
  Fault(DeviceState& device, std::vector<Check> checks);

  [[nodiscard]] oa_buffer* words() const { return words_.get(); }
  /// Waits for the launch. Empty if no check failed.
  std::string message();
  [[nodiscard]] bool is_known_clean() const { return is_clean_; }

 private:
  DeviceState& device_;
  std::vector<Check> checks_;
  Buffer words_;
  std::atomic<bool> is_clean_ = false;
};

using Faults = std::vector<std::shared_ptr<Fault>>;

/// Adds those of `more` that are new and not known to be clean.
void merge(Faults& faults, const Faults& more);

/// Waits for the launches, and keeps only the first that failed.
void settle(Faults& faults);

}  // namespace omniarray::detail
