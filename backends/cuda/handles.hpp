// Device pointers and streams that pass to and from the application.
#pragma once

#include <omniarray/sdk/native.hpp>

#include "driver.hpp"

namespace omniarray::cuda {

class Handles final : public sdk::NativeHandles {
 public:
  Handles(int ordinal, const Queue& queue);

 private:
  Adopted adopt(void* handle, std::int64_t first, std::int64_t end) override;
  void disown(oa_buffer* buffer) override;
  void order(void* first, void* then) override;
  void settle() override;

  int ordinal_;
  const Queue& queue_;
};

}  // namespace omniarray::cuda
