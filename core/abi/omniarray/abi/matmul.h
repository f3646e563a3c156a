/* The extension "matmul": matrix products from a platform's library.
 *
 * A plugin that has it returns an oa_matmul from its `extension` slot. The rules at the top of
 * plugin.h hold here too. Whatever the extension declines, the core does with a program.
 */
#ifndef OMNIARRAY_ABI_MATMUL_H
#define OMNIARRAY_ABI_MATMUL_H

#include <omniarray/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OA_MATMUL_EXTENSION "matmul"

/* A complex element is its real part and then its imaginary part. Append only. */
enum oa_product_type {
  OA_PRODUCT_FLOAT32,
  OA_PRODUCT_FLOAT64,
  OA_PRODUCT_COMPLEX64,
  OA_PRODUCT_COMPLEX128
};

/* Equally spaced matrices in one buffer. Distances count elements, and none is negative. Element
 * (i, j) of matrix p is at `offset + p * batch_stride + i * leading + j`, with i and j exchanged if
 * the matrices are transposed. */
typedef struct oa_matrices {
  oa_buffer* buffer;
  int64_t offset;
  int64_t batch_stride; /* 0 repeats one matrix */
  int64_t leading;      /* at least the extent of the index that steps by 1 */
  uint32_t is_transposed;
} oa_matrices;

/* c[p] = a[p] b[p] for each p below `batch`. Every extent is positive. */
typedef struct oa_product {
  uint32_t struct_size;
  uint32_t type; /* enum oa_product_type */
  int64_t batch;
  int64_t m;
  int64_t n;
  int64_t k;
  oa_matrices a; /* m by k */
  oa_matrices b; /* k by n; it may overlap `a` */
  oa_matrices c; /* m by n; never transposed, and it overlaps nothing */
} oa_product;

typedef struct oa_matmul {
  uint32_t struct_size;
  void* context;    /* the first argument of each slot */
  const char* name; /* what the profile calls this work; it lives as long as the table */

  /* These two are called when a product is recorded, so its buffers are NULL. */

  /* Whether `multiply` is likely to be quicker than a program. It loads nothing. */
  int (*is_worthwhile)(void* context, const oa_product* product);
  /* Loads the library if need be. If that is missing, or cannot take this type or these sizes, it
   * returns OA_UNAVAILABLE. The product need not be worthwhile. */
  oa_status (*prepare)(void* context, const oa_product* product, oa_error* error);

  /* Queues a product that `prepare` accepted, or one that differs only by lower offsets. The old
   * contents of `c` must not matter, even if they are NaN. Sums may run in any order and use FMA,
   * but in no narrower type than the product's, and in the default floating-point mode. */
  oa_status (*multiply)(void* context, const oa_product* product, oa_error* error);
} oa_matmul;

#ifdef __cplusplus
}
#endif

#endif
