/* The extension that sorts. A device without it gets the core's version, which runs on the host.
 *
 * Each element stands for a key, an unsigned integer of its own width, and a row is put in
 * ascending order of keys. Elements with equal keys keep their order, and all keep their bits.
 *
 *   bool, unsigned   the bits
 *   signed           the bits, with the highest inverted
 *   real             OA_SORT_REAL_KEY of the bits
 *
 * With OA_SORT_DESCENDING, every bit of that key is inverted.
 */
#ifndef OMNIARRAY_ABI_SORT_H
#define OMNIARRAY_ABI_SORT_H

#include <omniarray/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The name under which `extension` gives an oa_sort_extension. */
#define OA_SORT_EXTENSION "sort"

/* `sign` and `infinity` are the bits of -0 and of +inf. Both zeros get one key, and all NaNs get
 * that of the usual one, which is the greatest. */
#define OA_SORT_REAL_KEY(bits, sign, infinity)                               \
  (((bits) & ~(sign)) > (infinity) ? (sign) + ((infinity) | (infinity) >> 1) \
   : (bits) >= (sign)              ? (sign) - ((bits) - (sign))              \
                                   : (sign) + (bits))

enum oa_sort_flag {
  OA_SORT_DESCENDING = 1,
  /* In place of each element, the target gets the int64 position that it had in its row. */
  OA_SORT_POSITIONS = 2
};

/* The buffers differ. Each holds `rows` rows of `length` elements from its start, with no gaps. */
typedef struct oa_sort_job {
  uint32_t struct_size;
  uint16_t dtype;    /* enum oa_dtype: one that the device declares */
  uint16_t flags;    /* mask of enum oa_sort_flag */
  int64_t rows;      /* 1 at least */
  int64_t length;    /* 2 at least */
  oa_buffer* source; /* only read */
  oa_buffer* target;
} oa_sort_job;

typedef struct oa_sort_extension {
  uint32_t struct_size;
  void* context;
  /* Queues the job. OA_OVER_LIMIT refuses rows that are too long. */
  oa_status (*sort)(void* context, const oa_sort_job* job, oa_error* error);
} oa_sort_extension;

#ifdef __cplusplus
}
#endif

#endif
