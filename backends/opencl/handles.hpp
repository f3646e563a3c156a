// Buffers and queues that pass to and from the application.
#pragma once

#include <omniarray/sdk/native.hpp>

#include "queue.hpp"

namespace omniarray::opencl {

class Handles final : public sdk::NativeHandles {
 public:
  Handles(cl_device_id device, const Queue& queue);

 private:
  Adopted adopt(void* handle, std::int64_t first, std::int64_t end) override;
  void disown(oa_buffer* buffer) override;
  void order(void* first, void* then) override;

  const Queue& queue_;
};

}  // namespace omniarray::opencl
