// DLPack, the way in which array libraries lend each other memory. See interop.hpp for what
// sharing means. Include DLPack's own header to look inside a tensor.
#pragma once

#include <omniarray/array.hpp>

struct DLManagedTensor;
struct DLManagedTensorVersioned;

namespace omniarray {

/// An array that shares the tensor's memory. It calls the deleter when it has no more use for that,
/// or before it throws. On a device, the producer's work must be ordered before native_queue().
/// `device` chooses among those that can use the memory in place, as the host backends all can.
OA_API Array from_dlpack(DLManagedTensorVersioned* tensor, std::optional<Device> device = {});
OA_API Array from_dlpack(DLManagedTensor* tensor, std::optional<Device> device = {});

struct ExportOptions {
  bool copy = false;  ///< export a copy, and mark it as one
};

/// A tensor of DLPack 1.0 that shares the memory of `x` until its deleter is called. On a device,
/// order the consumer's queue with NativeQueue::precede.
OA_API DLManagedTensorVersioned* to_dlpack(const Array& x, ExportOptions options = {});
/// For older consumers. That form cannot say "read-only", so it refuses such an array.
OA_API DLManagedTensor* to_unversioned_dlpack(const Array& x);

/// Calls the deleter of a tensor that is not null.
OA_API void delete_dlpack(DLManagedTensorVersioned* tensor);
OA_API void delete_dlpack(DLManagedTensor* tensor);

/// DLPack's device type and number for a device.
struct DLPackDevice {
  int type;
  int id;
};
OA_API DLPackDevice dlpack_device(Device device);

}  // namespace omniarray
