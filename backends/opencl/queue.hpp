// A device's context and its in-order queue.
#pragma once

#include <mutex>

#include "api.hpp"

namespace omniarray::opencl {

/// Any thread may call it at any time. It must never be destroyed, since exit waits for its work.
class Queue {
 public:
  explicit Queue(cl_device_id device);

  /// These two throw after fork.
  [[nodiscard]] cl_context context() const;
  [[nodiscard]] cl_command_queue get() const;

  /// An event that follows all the work so far. It may not complete before a flush or a wait.
  [[nodiscard]] Owned<cl_event> mark() const;
  void flush() const;
  /// Call after each launch. It starts the work, and waits if too much is outstanding.
  void submit();
  void finish() const;

 private:
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  std::mutex mutex_;
  int launches_ = 0;  ///< since `last_mark_`
  Owned<cl_event> last_mark_;
};

void wait_for(const Owned<cl_event>& event);
/// CL_QUEUED down to CL_COMPLETE. An error is negative, and also ends the work.
cl_int status_of(const Owned<cl_event>& event);

}  // namespace omniarray::opencl
