// Running a custom kernel, now or on the device's own thread.
#pragma once

#include "kernels/completion.hpp"
#include "kernels/invocation.hpp"
#include "kernels/source/translate.hpp"

namespace omniarray::detail {

/// What a kind of kernel does once the regions of its call have their buffers.
class Task {
 public:
  virtual ~Task() = default;
  /// Work that is not the kernel's own time.
  virtual void prepare(const Invocation& /*call*/) {}
  virtual std::optional<Scalar> run(const Invocation& call) = 0;
  /// Throws what the kernel found.
  virtual void verify(const Invocation& /*call*/) {}
};

/// Launches on a device start in the order of these calls. A blocking one throws its error; any
/// other leaves it in the event, and in the arrays that it was to write.
///
/// If `result` is given, its one element is the event's value.
Event submit(Invocation call, std::unique_ptr<Task> task, const LaunchOptions& options,
             const Array* result = nullptr);

/// Whether OMNIARRAY_CHECK is on.
bool is_checking();

/// How to translate OpenCL C for a device. Throws DeviceError if it takes none.
Target target_for(std::string_view kernel, DeviceState& device, std::vector<std::string> entries,
                  bool is_checked);

/// Rethrows the current exception. A plugin's refusal gets the kernel's name, and its own type.
[[noreturn]] void rethrow_for(std::string_view kernel);

}  // namespace omniarray::detail
