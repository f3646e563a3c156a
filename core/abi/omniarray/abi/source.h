/* Kernels from source: what the core asks a plugin to compile, and to run over a grid.
 *
 * Users write OpenCL C. The core preprocesses it, reads its signatures, adds any bounds checks, and
 * hands it over in a dialect that the device declares. The text has #line directives and keeps the
 * user's columns, so a compiler's messages need no translation.
 */
#ifndef OMNIARRAY_ABI_SOURCE_H
#define OMNIARRAY_ABI_SOURCE_H

#include <omniarray/abi/types.h>

enum oa_dialect {
  /* OpenCL C 1.2. The kernel is `oa_entry`. After the parameters that the unit lists, it takes a
   * ulong for each buffer: the argument's offset in bytes. */
  OA_DIALECT_OPENCL_C,
  /* The same language rewritten as C++17, for the prelude in the SDK's `opencl_c` folder. */
  OA_DIALECT_CPP,
  /* The backend's own language, such as CUDA C++, as the user wrote it. The kernel has the unit's
   * name. It lacks the local parameters, whose sizes add up to its dynamic local memory. */
  OA_DIALECT_NATIVE
};

enum oa_parameter_kind { OA_PARAMETER_VALUE, OA_PARAMETER_BUFFER, OA_PARAMETER_LOCAL };

typedef struct oa_parameter {
  uint32_t kind;      /* enum oa_parameter_kind */
  uint32_t bytes;     /* of a value */
  uint32_t alignment; /* of a value, or of what a pointer points to */
} oa_parameter;

enum oa_source_flag {
  /* A work-item may wait for the others of its group. */
  OA_SOURCE_USES_BARRIERS = 1,
  /* The kernel has local memory, or asks about its group. Without this flag and the one above, it
   * cannot tell how the grid is cut. */
  OA_SOURCE_USES_GROUPS = 2,
  OA_SOURCE_USES_ATOMICS = 4,
  /* a * b + c must be rounded twice. */
  OA_SOURCE_NO_CONTRACTION = 8,
  /* The user allows what -cl-fast-relaxed-math does. */
  OA_SOURCE_RELAXED_MATH = 16,
  OA_SOURCE_PRINTS = 32
};

typedef struct oa_source {
  uint32_t struct_size;
  uint32_t dialect; /* enum oa_dialect */
  uint32_t flags;   /* mask of enum oa_source_flag */
  uint32_t parameter_count;
  const char* name; /* the user's, a C identifier */
  const char* text;
  const oa_parameter* parameters;
  const char* const* options; /* of a native unit: each a -D or -I with its value; ends with NULL */
} oa_source;

typedef struct oa_argument {
  oa_buffer* buffer; /* NULL for a null pointer */
  uint64_t offset;   /* in the buffer, in bytes */
  uint64_t bytes;    /* of local memory, or of the buffer from `offset` on */
  const void* value; /* not aligned */
} oa_argument;

/* One run of a kernel. Unused dimensions have a size of 1 and an offset of 0. No size is 0. */
typedef struct oa_grid {
  uint32_t struct_size;
  uint32_t dimensions;
  uint64_t size[3];  /* in work-items */
  uint64_t group[3]; /* each divides its size; all are 0 if the plugin is to choose */
  uint64_t offset[3];
  const oa_argument* arguments; /* per parameter */
} oa_grid;

#endif
