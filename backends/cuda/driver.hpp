// The CUDA driver API, loaded at run time, and owners for its handles.
#pragma once

#include <cuda.h>

#include <memory>
#include <string_view>

namespace omniarray::cuda {

// X(member, declaration in cuda.h, symbol). The symbols are those of the oldest driver that we
// support, whichever ones the header of this build would choose.
// clang-format off
#define OA_CUDA_FUNCTIONS(X)                                                     \
  X(init,                cuInit,                   "cuInit")                     \
  X(version,             cuDriverGetVersion,       "cuDriverGetVersion")         \
  X(error_text,          cuGetErrorString,         "cuGetErrorString")           \
  X(device_count,        cuDeviceGetCount,         "cuDeviceGetCount")           \
  X(device,              cuDeviceGet,              "cuDeviceGet")                \
  X(device_name,         cuDeviceGetName,          "cuDeviceGetName")            \
  X(device_memory,       cuDeviceTotalMem,         "cuDeviceTotalMem_v2")        \
  X(device_attribute,    cuDeviceGetAttribute,     "cuDeviceGetAttribute")       \
  X(retain_context,      cuDevicePrimaryCtxRetain, "cuDevicePrimaryCtxRetain")   \
  X(current_context,     cuCtxGetCurrent,          "cuCtxGetCurrent")            \
  X(push_context,        cuCtxPushCurrent,         "cuCtxPushCurrent_v2")        \
  X(pop_context,         cuCtxPopCurrent,          "cuCtxPopCurrent_v2")         \
  X(wait_for_context,    cuCtxSynchronize,         "cuCtxSynchronize")           \
  X(create_stream,       cuStreamCreate,           "cuStreamCreate")             \
  X(wait_for_stream,     cuStreamSynchronize,      "cuStreamSynchronize")        \
  X(query_stream,        cuStreamQuery,            "cuStreamQuery")              \
  X(stream_wait,         cuStreamWaitEvent,        "cuStreamWaitEvent")          \
  X(pointer_attributes,  cuPointerGetAttributes,   "cuPointerGetAttributes")     \
  X(allocate,            cuMemAlloc,               "cuMemAlloc_v2")              \
  X(deallocate,          cuMemFree,                "cuMemFree_v2")               \
  X(allocate_pinned,     cuMemHostAlloc,           "cuMemHostAlloc")             \
  X(deallocate_pinned,   cuMemFreeHost,            "cuMemFreeHost")              \
  X(copy_to_device,      cuMemcpyHtoDAsync,        "cuMemcpyHtoDAsync_v2")       \
  X(copy_to_host,        cuMemcpyDtoHAsync,        "cuMemcpyDtoHAsync_v2")       \
  X(copy_on_device,      cuMemcpyDtoDAsync,        "cuMemcpyDtoDAsync_v2")       \
  X(load_module,         cuModuleLoadData,         "cuModuleLoadData")           \
  X(unload_module,       cuModuleUnload,           "cuModuleUnload")             \
  X(find_function,       cuModuleGetFunction,      "cuModuleGetFunction")        \
  X(function_attribute,  cuFuncGetAttribute,       "cuFuncGetAttribute")         \
  X(configure_function,  cuFuncSetAttribute,       "cuFuncSetAttribute")         \
  X(launch,              cuLaunchKernel,           "cuLaunchKernel")             \
  X(create_event,        cuEventCreate,            "cuEventCreate")              \
  X(destroy_event,       cuEventDestroy,           "cuEventDestroy_v2")          \
  X(record_event,        cuEventRecord,            "cuEventRecord")              \
  X(query_event,         cuEventQuery,             "cuEventQuery")               \
  X(wait_for_event,      cuEventSynchronize,       "cuEventSynchronize")         \
  X(elapsed_time,        cuEventElapsedTime,       "cuEventElapsedTime")
// clang-format on

struct Driver {
#define OA_X(member, declaration, symbol) decltype(&declaration) member = nullptr;
  OA_CUDA_FUNCTIONS(OA_X)
#undef OA_X
};

/// Loads and starts the driver on the first call. Throws, with cause and cure, if it cannot.
const Driver& driver();

/// Throws unless `result` is success. `action` completes "cannot ...".
void check(CUresult result, std::string_view action);

/// A device's primary context, and our stream in it. They last as long as the process.
struct Queue {
  explicit Queue(CUdevice device);

  CUcontext context = nullptr;
  CUstream stream = nullptr;
};

/// While it lives, the queue's context is this thread's. Throws after fork.
class Current {
 public:
  explicit Current(const Queue& queue);
  ~Current();
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;

 private:
  bool pushed_ = false;
};

/// Frees handles. Where the driver is out of reach, as at exit or after fork, it leaves them.
struct Release {
  void operator()(CUevent event) const noexcept;
  /// These two first wait for the queue, whose work may use them.
  void operator()(CUmodule module) const noexcept;
  void operator()(CUdeviceptr memory) const noexcept;
  void operator()(std::byte* pinned) const noexcept;

  const Queue* queue;
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// The queue must be current.
Owned<CUevent> create_event(const Queue& queue, unsigned flags);

}  // namespace omniarray::cuda
