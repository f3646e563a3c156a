/* The extension "native": the driver's own handles, in and out.
 *
 * A plugin that offers it uses the driver's handle as its oa_buffer: a CUdeviceptr or a cl_mem.
 * The rules of plugin.h hold here too.
 */
#ifndef OMNIARRAY_ABI_NATIVE_H
#define OMNIARRAY_ABI_NATIVE_H

#include <omniarray/plugin.h>

#define OA_NATIVE_EXTENSION "native"

enum oa_native_api { OA_NATIVE_CUDA = 1, OA_NATIVE_OPENCL = 2 };

typedef struct oa_native_extension {
  uint32_t struct_size;
  uint32_t api;         /* enum oa_native_api */
  void* self;           /* the first argument of each slot */
  void* driver_device;  /* a CUDA ordinal or a cl_device_id */
  void* driver_context; /* a CUcontext or a cl_context */
  void* driver_queue;   /* a CUstream or a cl_command_queue: the device's one queue */

  /* Makes a buffer of the caller's memory, whose bytes from `first` up to `end`, counted from
   * `handle`, will be used. `first` may be negative. In the buffer, they begin at `*offset`.
   * Returns OA_OVER_LIMIT if they are not this device's memory. */
  oa_status (*adopt)(void* self, void* handle, int64_t first, int64_t end, oa_buffer** buffer,
                     uint64_t* offset, oa_error* error);
  /* Waits for the queue, and ends an adoption even if that fails. */
  void (*disown)(void* self, oa_buffer* buffer);
  /* Makes later work in queue `then` wait for the work that is now in `first`. It does not block.
   * Both belong to the device's context. */
  oa_status (*order)(void* self, void* first, void* then, oa_error* error);
  /* Waits for the work in every queue of the context, as far as the driver allows. */
  void (*settle)(void* self);
} oa_native_extension;

#endif
