/* Element types and the array descriptor, shared by applications, the core and plugins. */
#ifndef OMNIARRAY_ABI_TYPES_H
#define OMNIARRAY_ABI_TYPES_H

#include <stdint.h>

#define OA_MAX_RANK 32

/* X(enumerator, NumPy name, suffix in operation bodies, bytes, kind). Append only. */
#define OA_DTYPES(X)                             \
  X(OA_BOOL, bool, b8, 1, OA_KIND_BOOL)          \
  X(OA_INT8, int8, i8, 1, OA_KIND_SIGNED)        \
  X(OA_INT16, int16, i16, 2, OA_KIND_SIGNED)     \
  X(OA_INT32, int32, i32, 4, OA_KIND_SIGNED)     \
  X(OA_INT64, int64, i64, 8, OA_KIND_SIGNED)     \
  X(OA_UINT8, uint8, u8, 1, OA_KIND_UNSIGNED)    \
  X(OA_UINT16, uint16, u16, 2, OA_KIND_UNSIGNED) \
  X(OA_UINT32, uint32, u32, 4, OA_KIND_UNSIGNED) \
  X(OA_UINT64, uint64, u64, 8, OA_KIND_UNSIGNED) \
  X(OA_FLOAT32, float32, f32, 4, OA_KIND_FLOAT)  \
  X(OA_FLOAT64, float64, f64, 8, OA_KIND_FLOAT)

/* Bits, so that a set of kinds is a mask. */
enum oa_kind {
  OA_KIND_BOOL = 1,
  OA_KIND_SIGNED = 2,
  OA_KIND_UNSIGNED = 4,
  OA_KIND_FLOAT = 8,
  OA_KIND_COMPLEX = 16
};

/* A bool is one byte that holds 0 or 1. */
enum oa_dtype {
#define OA_X(id, name, suffix, bytes, kind) id,
  OA_DTYPES(OA_X)
#undef OA_X
      OA_DTYPE_COUNT,
  /* The real part, then the imaginary part. Descriptors and extensions may name these types.
   * Programs never do, and a device does not declare them: the core computes on the parts. */
  OA_COMPLEX64 = 30,
  OA_COMPLEX128 = 31
};

/* Device memory. Only the plugin that allocated it knows what the pointer means. */
typedef struct oa_buffer oa_buffer;

enum oa_contiguity { OA_C_CONTIGUOUS = 1, OA_FORTRAN_CONTIGUOUS = 2 };

/* Where an array's elements are. It owns nothing: it holds until the array is written or freed. */
typedef struct oa_array_descriptor {
  oa_buffer* buffer;   /* NULL when size is 0 */
  void* address;       /* of the first element; NULL where the host cannot address the buffer */
  int64_t byte_offset; /* of the first element in the buffer */
  int64_t size;        /* in elements */
  uint32_t dtype;      /* enum oa_dtype */
  uint32_t item_size;  /* in bytes */
  uint32_t rank;
  uint32_t contiguity; /* mask of enum oa_contiguity */
  int64_t shape[OA_MAX_RANK];
  int64_t byte_strides[OA_MAX_RANK];
} oa_array_descriptor;

#endif
