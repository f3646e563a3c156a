// DLPack's header, with what version 1.0 added where the system's is older.
#pragma once

#include <dlpack/dlpack.h>

#include <cstdint>

#ifndef DLPACK_MAJOR_VERSION
struct DLManagedTensorVersioned {
  struct {
    std::uint32_t major;
    std::uint32_t minor;
  } version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned* self);
  std::uint64_t flags;
  DLTensor dl_tensor;
};
#endif

namespace omniarray::detail {

constexpr std::uint8_t dlpack_bool = 6;
constexpr std::uint64_t dlpack_read_only = 1;
constexpr std::uint64_t dlpack_is_copied = 2;

}  // namespace omniarray::detail
