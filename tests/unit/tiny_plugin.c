/* A backend in plain C with one mebibyte of memory, no float64 and no compiler. The TINY_ macros
 * give it faults for the loader to find. */
#include <omniarray/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef TINY_ABI_MAJOR
#define TINY_ABI_MAJOR OA_ABI_MAJOR
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { tiny_priority = -1000, tiny_capacity = 1 << 20 };

struct oa_device {
  uint64_t allocated;
};

static oa_status fail(oa_status status, const char* message, const char* cure, oa_error* error) {
  snprintf(error->message, sizeof error->message, "%s", message);
  snprintf(error->cure, sizeof error->cure, "%s", cure);
  return status;
}

static oa_status list_devices(const oa_services* services, uint32_t* count, oa_error* error) {
#ifdef TINY_LACKS_DRIVER
  return fail(OA_UNAVAILABLE, "the tiny driver is missing", "Install the tiny driver", error);
#else
  *count = 1;
  return OA_OK;
#endif
}

static oa_status describe_device(uint32_t index, oa_device_info* info, oa_error* error) {
  info->kind = OA_DEVICE_OTHER;
  info->priority = tiny_priority;
  info->compute_units = 1;
  info->memory_bytes = tiny_capacity;
  info->units = 1U << OA_UNIT_PROGRAM;
  info->dtypes = ((1U << OA_DTYPE_COUNT) - 1) & ~(1U << OA_FLOAT64);
  info->operation_count = OA_OPERATION_COUNT;
  info->max_loop_depth = 1;
  info->max_argument_bytes = 1024;
  snprintf(info->name, sizeof info->name, "A tiny device");
  return OA_OK;
}

static oa_status open_device(uint32_t index, oa_pool* pool, oa_device** device, oa_error* error) {
  static oa_device only;
  *device = &only;
  return OA_OK;
}

static oa_status allocate(oa_device* device, uint64_t bytes, oa_buffer** buffer, oa_error* error) {
  *buffer = device->allocated + bytes <= tiny_capacity ? aligned_alloc(64, bytes) : NULL;
  if (*buffer == NULL) return fail(OA_OUT_OF_MEMORY, "the tiny device is full", "", error);
  device->allocated += bytes;
  return OA_OK;
}

static void deallocate(oa_device* device, oa_buffer* buffer, uint64_t bytes) {
  device->allocated -= bytes;
  free(buffer);
}

static oa_status upload(oa_device* device, oa_buffer* target, uint64_t offset, const void* source,
                        uint64_t bytes, oa_error* error) {
  memcpy((char*)target + offset, source, bytes);
  return OA_OK;
}

static oa_status download(oa_device* device, void* target, oa_buffer* source, uint64_t offset,
                          uint64_t bytes, oa_error* error) {
  memcpy(target, (char*)source + offset, bytes);
  return OA_OK;
}

static oa_status compile(oa_device* device, const oa_unit* unit, oa_kernel** kernel,
                         oa_error* error) {
  return fail(OA_COMPILE_FAILED, "the tiny device runs no programs", "", error);
}

#ifndef TINY_LACKS_LAUNCH
static oa_status launch(oa_device* device, oa_kernel* kernel, const oa_launch* arguments,
                        oa_error* error) {
  return fail(OA_FAILED, "no kernel was compiled", "", error);
}
#endif

static void release_kernel(oa_device* device, oa_kernel* kernel) {}

static oa_status synchronize(oa_device* device, oa_error* error) { return OA_OK; }

#ifdef TINY_VARIES
static oa_status record_event(oa_device* device, oa_event** event, oa_error* error) {
  return fail(OA_FAILED, "the tiny device has no events", "", error);
}

/* The table of a later minor version, changed as the environment says: TINY_SIZE is its size,
 * TINY_GAP the offset of a slot to clear, and TINY_EVENTS adds one of the four slots for events. */
static const oa_plugin* varied(const oa_plugin* table) {
  static struct {
    oa_plugin known;
    char unknown[64];
  } later;
  const char* size = getenv("TINY_SIZE");
  const char* gap = getenv("TINY_GAP");
  later.known = *table;
  memset(later.unknown, 0xff, sizeof later.unknown);
  later.known.abi_minor = OA_ABI_MINOR + 1;
  later.known.struct_size = size != NULL ? strtoul(size, NULL, 10) : sizeof later;
  if (gap != NULL) memset((char*)&later + strtoul(gap, NULL, 10), 0, sizeof(void*));
  if (getenv("TINY_EVENTS") != NULL) later.known.record_event = record_event;
  return &later.known;
}
#endif

const oa_plugin* oa_plugin_entry(void) {
  static const oa_plugin table = {
      .abi_major = TINY_ABI_MAJOR,
      .abi_minor = OA_ABI_MINOR,
      /* Stops short of the optional slots, as the table of an older plugin would. */
      .struct_size = offsetof(oa_plugin, record_event),
      .name = TINY_NAME,
      .max_priority = tiny_priority,
      .list_devices = list_devices,
      .describe_device = describe_device,
      .open_device = open_device,
      .allocate = allocate,
      .deallocate = deallocate,
      .upload = upload,
      .download = download,
      .compile = compile,
#ifndef TINY_LACKS_LAUNCH
      .launch = launch,
#endif
      .release_kernel = release_kernel,
      .synchronize = synchronize,
  };
#ifdef TINY_VARIES
  return varied(&table);
#else
  return &table;
#endif
}
