/* The contract between the core and a backend.
 *
 * A backend NAME is a shared library `omniarray_NAME.so` that exports `oa_plugin_entry`. It does
 * not link the core, and is never unloaded.
 *
 * Unless a slot says otherwise: any thread may call it, at the same time as any other; pointer
 * arguments are valid only during the call; and no exception leaves it. Tables grow at the end
 * only. A member beyond `struct_size` counts as zero.
 */
#ifndef OMNIARRAY_PLUGIN_H
#define OMNIARRAY_PLUGIN_H

#include <omniarray/abi/program.h>
#include <omniarray/abi/source.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The major versions of core and plugin must be equal. A minor version only appends. */
#define OA_ABI_MAJOR 1
#define OA_ABI_MINOR 0

typedef enum oa_status {
  OA_OK,
  OA_FAILED,        /* the driver or the device failed */
  OA_OUT_OF_MEMORY, /* the core may free memory and try again */
  OA_UNAVAILABLE,   /* a driver, a library, a device or a compiler is missing */
  OA_COMPILE_FAILED,
  OA_OVER_LIMIT /* a launch asks for more than the device allows, and nothing has run */
} oa_status;

/* The callee fills both strings whenever it returns a status other than OA_OK. */
typedef struct oa_error {
  char message[4096];
  char cure[256]; /* what the user can do about it; may be empty */
} oa_error;

typedef struct oa_device oa_device;   /* the plugin's, from `open_device` */
typedef struct oa_kernel oa_kernel;   /* the plugin's, from `compile` */
typedef struct oa_event oa_event;     /* the plugin's, from `record_event` */
typedef struct oa_pool oa_pool;       /* the core's memory pool for one device */
typedef struct oa_scratch oa_scratch; /* the core's, from `acquire_scratch` */

enum oa_device_kind { OA_DEVICE_CPU, OA_DEVICE_GPU, OA_DEVICE_OTHER };

enum oa_device_flag {
  /* Buffers are host addresses, and every slot finishes its work before it returns. */
  OA_DEVICE_HOST = 1,
  /* Float32 division and square root are correctly rounded, and subnormals are kept. */
  OA_DEVICE_EXACT_FLOAT32 = 2,
  /* Users' source needs the compiler that `find_compiler` gives. */
  OA_DEVICE_NEEDS_COMPILER = 4,
  /* Kernels can use host memory in place, through `wrap`. A host device needs neither. */
  OA_DEVICE_WRAPS = 8
};

enum oa_unit_tag { OA_UNIT_PROGRAM, OA_UNIT_SOURCE };

/* The core zeroes this, sets `struct_size`, and has the plugin fill the rest. */
typedef struct oa_device_info {
  uint32_t struct_size;
  uint32_t kind;    /* enum oa_device_kind */
  uint32_t flags;   /* mask of enum oa_device_flag */
  int32_t priority; /* the usable device with the highest is the default */
  uint32_t compute_units;
  uint64_t memory_bytes;
  /* What `compile` accepts. The core splits programs to fit, and sends no newer operation. */
  uint32_t units;           /* bit n: enum oa_unit_tag n */
  uint32_t dtypes;          /* bit n: enum oa_dtype n */
  uint32_t operation_count; /* the plugin's OA_OPERATION_COUNT */
  uint32_t max_loop_depth;  /* below the root; 1 at least */
  /* Slots, extents, offsets, dynamic strides and scalars count 8 bytes each. */
  uint32_t max_argument_bytes;
  char name[128];
  char details[256]; /* for people: driver, instruction set, compiler */
  /* Bit n: enum oa_dialect n. With OpenCL C or C++, the device takes source units, and programs
   * that call users' functions. */
  uint32_t dialects;
} oa_device_info;

/* Something to compile. */
typedef struct oa_unit {
  uint32_t tag;        /* enum oa_unit_tag */
  const void* content; /* an oa_program or an oa_source */
} oa_unit;

/* Receives a block of bytes, which is valid during the call. */
typedef struct oa_sink {
  void* context;
  void (*write)(void* context, const void* bytes, size_t size);
} oa_sink;

/* Makes a binary and writes it to `output` in one piece. */
typedef struct oa_builder {
  void* context;
  oa_status (*build)(void* context, oa_sink output, oa_error* error);
} oa_builder;

/* What the core does for plugins. The table lives as long as the process. */
typedef struct oa_services {
  uint32_t struct_size;
  /* Writes the value of OMNIARRAY_<name>, or of the setter that overrides it; nothing if unset. */
  void (*setting)(const char* name, oa_sink output);
  /* Writes the binary that the disk cache holds for `key`, building and storing it if need be. The
   * key must hold all that the binary depends on. A build appears in the profile under `name`. */
  oa_status (*cached_build)(const char* name, const void* key, size_t key_size, oa_builder builder,
                            oa_sink output, oa_error* error);
  /* Writes the path of the system's C++ compiler, or returns OA_UNAVAILABLE. */
  oa_status (*find_compiler)(oa_sink output, oa_error* error);
  /* Compiles C++ source with that compiler, through the cache, and gives the address of `symbol`.
   * `flags` ends with NULL. The code stays loaded. */
  oa_status (*load_native)(const char* name, const char* source, const char* const* flags,
                           const char* symbol, void** address, oa_error* error);
  /* Pooled device memory with undefined contents. It may be released as soon as the work that uses
   * it is in the queue. Acquiring may call this plugin's `allocate`, `deallocate`, `upload` and
   * `synchronize`. */
  oa_status (*acquire_scratch)(oa_pool* pool, uint64_t bytes, oa_scratch** scratch,
                               oa_buffer** buffer, oa_error* error);
  void (*release_scratch)(oa_scratch* scratch);
} oa_services;

/* Each device has one in-order queue, which transfers, launches and events share. */
typedef struct oa_plugin {
  uint16_t abi_major; /* first in every version: the core reads nothing else until it matches */
  uint16_t abi_minor;
  uint32_t struct_size;
  const char* name;     /* lower case; the NAME of the file */
  int32_t max_priority; /* no device of this plugin has a higher one */

  /* Optional. A quick look that starts no driver: 0 if the search for a default device should pass
   * this plugin over. */
  int (*may_be_default)(void);
  /* Starts the driver and counts its devices. Called once, before any slot below. No device is a
   * failure, with the cause. */
  oa_status (*list_devices)(const oa_services* services, uint32_t* count, oa_error* error);
  oa_status (*describe_device)(uint32_t index, oa_device_info* info, oa_error* error);
  /* Succeeds at most once for an index. The device and `pool` live as long as the process. */
  oa_status (*open_device)(uint32_t index, oa_pool* pool, oa_device** device, oa_error* error);

  /* `bytes` is a positive multiple of 64. The memory is aligned to 64 bytes or more. */
  oa_status (*allocate)(oa_device* device, uint64_t bytes, oa_buffer** buffer, oa_error* error);
  /* Work in the queue may still use the buffer, and must not be disturbed. */
  void (*deallocate)(oa_device* device, oa_buffer* buffer, uint64_t bytes);
  /* `source` has been read when this returns; the copy may still be in the queue. */
  oa_status (*upload)(oa_device* device, oa_buffer* target, uint64_t offset, const void* source,
                      uint64_t bytes, oa_error* error);
  /* `target` is complete when this returns. */
  oa_status (*download)(oa_device* device, void* target, oa_buffer* source, uint64_t offset,
                        uint64_t bytes, oa_error* error);

  /* For a program, this may leave the real work to the first launch, which knows the sizes. */
  oa_status (*compile)(oa_device* device, const oa_unit* unit, oa_kernel** kernel, oa_error* error);
  /* Queues a program, as one device kernel or several. Keeps the queue's length bounded. */
  oa_status (*launch)(oa_device* device, oa_kernel* kernel, const oa_launch* launch,
                      oa_error* error);
  /* No launch of it is being called, but some may be in the queue. */
  void (*release_kernel)(oa_device* device, oa_kernel* kernel);
  /* Waits for all that was in the queue at the call. */
  oa_status (*synchronize)(oa_device* device, oa_error* error);

  /* Optional, all four or none: marks in the queue. Without them, the core times launches by
   * waiting for each. `elapsed` waits for `end`; `query_event` does not wait. */
  oa_status (*record_event)(oa_device* device, oa_event** event, oa_error* error);
  oa_status (*elapsed)(oa_device* device, oa_event* start, oa_event* end, double* seconds,
                       oa_error* error);
  oa_status (*query_event)(oa_device* device, oa_event* event, int* is_done, oa_error* error);
  void (*release_event)(oa_device* device, oa_event* event);

  /* Optional. A table of further slots, by name, that lives as long as the process; or NULL. */
  const void* (*extension)(oa_device* device, const char* name);

  /* Needed if a device declares a dialect. Queues a kernel that was compiled from source. */
  oa_status (*launch_grid)(oa_device* device, oa_kernel* kernel, const oa_grid* grid,
                           oa_error* error);

  /* Needed for OA_DEVICE_WRAPS. A buffer that is the host memory itself, or NULL if this address
   * will not do. */
  oa_status (*wrap)(oa_device* device, void* address, uint64_t bytes, oa_buffer** buffer,
                    oa_error* error);
  /* Waits for the queue, so that the host sees what was written. It releases the buffer even if it
   * fails. */
  oa_status (*unwrap)(oa_device* device, oa_buffer* buffer, oa_error* error);
} oa_plugin;

/* The one exported symbol. It must not start a driver. The table lives as long as the process. */
__attribute__((visibility("default"))) const oa_plugin* oa_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif
