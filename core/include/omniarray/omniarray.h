/* The C interface. It needs no macro and passes no struct by value, so any FFI can call it.
 *
 * A function that can fail returns an oa_result, and on failure leaves its outputs alone. Handles
 * are opaque, and a null one is an error. What a function gives through a `**` belongs to the
 * caller, who frees it; no function takes over a handle or keeps a pointer unless it says so. Any
 * thread may call anything, but one oa_values must not change while another thread uses it.
 */
#ifndef OMNIARRAY_OMNIARRAY_H
#define OMNIARRAY_OMNIARRAY_H

#include <omniarray/abi/types.h> /* enum oa_dtype */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* One for each exception of the C++ interface. */
typedef enum oa_result {
  OA_SUCCESS = 0,
  OA_VALUE_ERROR = 1,
  OA_SHAPE_ERROR = 2,
  OA_AXIS_ERROR = 3,
  OA_TYPE_ERROR = 4,
  OA_INDEX_ERROR = 5,
  OA_COMPILE_ERROR = 6,
  OA_FILE_ERROR = 7,
  OA_MEMORY_ERROR = 8,
  OA_DEVICE_ERROR = 9,
  OA_OTHER_ERROR = 10
} oa_result;

typedef struct oa_device oa_device; /* lives as long as the process, and is never freed */
typedef struct oa_array oa_array;
typedef struct oa_values oa_values; /* a list of arguments or of results */
typedef struct oa_generator oa_generator;
typedef struct oa_kernel oa_kernel;
typedef struct oa_event oa_event;
struct DLManagedTensorVersioned;

/* The message of this thread's last failure. It holds until the next one. */
const char* oa_last_error(void);
const char* oa_version(void);

/* Freeing null does nothing. Work in progress keeps what it needs. */
void oa_array_free(oa_array* array);
void oa_values_free(oa_values* values);
void oa_generator_free(oa_generator* generator);
void oa_kernel_free(oa_kernel* kernel);
void oa_event_free(oa_event* event);

/* Devices */

/* `spec` is as in OMNIARRAY_BACKEND, such as "cuda:1". */
oa_result oa_device_open(const char* spec, oa_device** device);
oa_result oa_device_default(oa_device** device);
oa_result oa_device_set_default(oa_device* device);
/* Those of every usable backend, best first. This starts every driver. */
oa_result oa_device_count(size_t* count);
oa_result oa_device_at(size_t index, oa_device** device);
/* `property` is "id", "backend", "name", "details" or "kind". The text is never freed. */
oa_result oa_device_text(oa_device* device, const char* property, const char** text);
/* `property` is "compute_units", "memory_bytes", "bytes_in_use" or "bytes_cached". */
oa_result oa_device_number(oa_device* device, const char* property, int64_t* number);
/* Waits for all the work that has been started, and for its callbacks. */
oa_result oa_synchronize(void);

/* Arrays. A `dtype` is an enum oa_dtype, and `shape` has `rank` entries. */

/* Finds a type by NumPy's name, such as "float32", or names one. */
oa_result oa_dtype_find(const char* name, int* dtype);
oa_result oa_dtype_name(int dtype, const char** name);
/* Copies row-major elements to the default device. `bytes` must be exactly their size. */
oa_result oa_array_from_host(const void* data, size_t bytes, int dtype, size_t rank,
                             const int64_t* shape, oa_array** array);
/* Uses them in place instead, so they must outlive the array and its views. */
oa_result oa_array_wrap(void* data, size_t bytes, int dtype, size_t rank, const int64_t* shape,
                        oa_array** array);
/* Computes the elements and copies them in row-major order. `bytes` must be exactly their size. */
oa_result oa_array_to_host(const oa_array* array, void* data, size_t bytes);
/* Computes the only element, and gives it as a double. */
oa_result oa_array_item(const oa_array* array, double* value);
/* Computes the elements and waits. It reports an index out of range behind them. */
oa_result oa_array_wait(const oa_array* array);

oa_result oa_array_dtype(const oa_array* array, int* dtype);
oa_result oa_array_device(const oa_array* array, oa_device** device);
oa_result oa_array_rank(const oa_array* array, size_t* rank);
/* A negative axis counts from the end. */
oa_result oa_array_extent(const oa_array* array, int axis, int64_t* extent);
oa_result oa_array_bytes(const oa_array* array, size_t* bytes);

/* NumPy's `array[index]` and `array[index] = source`. The index holds integers, slices, arrays, the
 * ellipsis, and None for a new axis. An empty one names the whole array. */
oa_result oa_array_get(const oa_array* array, const oa_values* index, oa_array** result);
oa_result oa_array_set(const oa_array* array, const oa_values* index, const oa_array* source);

/* Both share memory. Importing takes over the tensor, even if it fails. */
oa_result oa_array_from_dlpack(struct DLManagedTensorVersioned* tensor, oa_array** array);
oa_result oa_array_to_dlpack(const oa_array* array, struct DLManagedTensorVersioned** tensor);

oa_result oa_generator_new(uint64_t seed, oa_generator** generator);

/* Lists of values. Each `add` appends one, which goes by its position if `name` is null. */

oa_result oa_values_new(oa_values** values);
oa_result oa_values_clear(oa_values* values);
oa_result oa_values_add_none(oa_values* values, const char* name);
oa_result oa_values_add_array(oa_values* values, const char* name, const oa_array* array);
oa_result oa_values_add_bool(oa_values* values, const char* name, int value);
oa_result oa_values_add_int(oa_values* values, const char* name, int64_t value);
oa_result oa_values_add_uint(oa_values* values, const char* name, uint64_t value);
oa_result oa_values_add_real(oa_values* values, const char* name, double value);
oa_result oa_values_add_complex(oa_values* values, const char* name, double re, double im);
oa_result oa_values_add_text(oa_values* values, const char* name, const char* text);
oa_result oa_values_add_dtype(oa_values* values, const char* name, int dtype);
oa_result oa_values_add_device(oa_values* values, const char* name, oa_device* device);
oa_result oa_values_add_generator(oa_values* values, const char* name, oa_generator* generator);
/* A shape, axes or a grid. */
oa_result oa_values_add_ints(oa_values* values, const char* name, const int64_t* items,
                             size_t count);
/* A copy of another list as one value, such as the arrays for "concat". */
oa_result oa_values_add_list(oa_values* values, const char* name, const oa_values* items);

/* For an index. A bound of INT64_MIN is absent. */
oa_result oa_values_add_slice(oa_values* values, int64_t start, int64_t stop, int64_t step);
oa_result oa_values_add_ellipsis(oa_values* values);

/* For a kernel: host memory of `count` elements, which it uses until its event is done. `intent` is
 * "in", "out" or "inout". */
oa_result oa_values_add_memory(oa_values* values, const char* intent, void* data, size_t count,
                               int dtype);
/* For a kernel: a copy of a struct or a vector, and the size of a `__local` pointer's memory. */
oa_result oa_values_add_bytes(oa_values* values, const void* data, size_t bytes);
oa_result oa_values_add_local(oa_values* values, size_t bytes);

oa_result oa_values_count(const oa_values* values, size_t* count);
oa_result oa_values_get_array(const oa_values* values, size_t index, oa_array** array);
/* This also reads a bool and a dtype. */
oa_result oa_values_get_int(const oa_values* values, size_t index, int64_t* value);
oa_result oa_values_get_real(const oa_values* values, size_t index, double* value);
/* The text holds until the list changes. */
oa_result oa_values_get_text(const oa_values* values, size_t index, const char** text);

/* Functions, by name. Their signatures are those of the Array API standard. */

oa_result oa_function_count(size_t* count);
/* Such as "flip(x, /, *, axis=None)". The text is never freed. */
oa_result oa_function_signature(size_t index, const char** signature);
/* Calls one that gives an array. */
oa_result oa_apply(const char* function, const oa_values* arguments, oa_array** result);
oa_result oa_apply1(const char* function, const oa_array* x, oa_array** result);
oa_result oa_apply2(const char* function, const oa_array* x1, const oa_array* x2,
                    oa_array** result);
/* Calls any. If `results` is not null, they replace what it holds. */
oa_result oa_apply_any(const char* function, const oa_values* arguments, oa_values* results);

/* Custom kernels. docs/c-api.md lists the arguments of each kind, and the options of a launch. */

/* `kind` is "elementwise", "reduction", "scan", "grid" or "native". */
oa_result oa_kernel_new(const char* kind, const oa_values* definition, oa_kernel** kernel);
/* `event` may be null. */
oa_result oa_kernel_launch(const oa_kernel* kernel, const oa_values* arguments, oa_event** event);

oa_result oa_event_is_done(const oa_event* event, int* is_done);
/* Waits, and reports the launch's error. If `results` is not null, it then holds a reduction's
 * array, a native function's number, or nothing. */
oa_result oa_event_wait(const oa_event* event, oa_values* results);
oa_result oa_event_seconds(const oa_event* event, double* seconds);

/* Runs once on a thread of the library, which it may call. `message` is empty on success. */
typedef void (*oa_callback)(void* context, oa_result result, const char* message);
/* Calls `callback` when the launch has ended. `next`, which may be null, is done after that. */
oa_result oa_event_then(const oa_event* event, oa_callback callback, void* context,
                        oa_event** next);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
