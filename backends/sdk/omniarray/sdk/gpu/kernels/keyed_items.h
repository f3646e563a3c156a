/* Keyed kernels work in batches of one tile for each thread. First each thread finds the keys of
 * its tile's items, and leaves them in local memory. Then the threads regroup, by item and column,
 * to add the values. */
/* clang-format off */
#define OA_BATCH (OA_GROUP * OA_TILE)

typedef struct {
  oa_index key;
  $each ${T} value${n}; $end
} oa_item;

