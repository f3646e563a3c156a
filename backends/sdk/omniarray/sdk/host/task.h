/* What a host kernel is called with. Generated kernels embed this file, so it includes nothing.
 *
 * A kernel works on blocks of lanes: consecutive positions along one axis. Whatever moves data
 * between lanes is a primitive that both tiers call, which is why they give the same bits.
 * Of `width` lanes, the first `n` are real. Strides count elements.
 */
#ifndef OMNIARRAY_SDK_HOST_TASK_H
#define OMNIARRAY_SDK_HOST_TASK_H

typedef __INT64_TYPE__ oa_long;

/* The primitives for one instruction, in its types. Those that it has no use for are null. */
struct oa_primitives {
  /* An operation or a cast. */
  void (*map)(void* out, const void* a, const void* b, const void* c, int n);
  /* The lanes past n repeat the last real one. */
  void (*gather)(void* out, const void* source, oa_long stride, int n, int width);
  void (*take)(void* out, const void* source, oa_long stride, const oa_long* offsets, int n,
               int width);
  /* Gathers each of `columns` into a row of `width` lanes. */
  void (*pack)(void* panel, const void* source, oa_long stride, oa_long column_stride, int columns,
               int n, int width);
  void (*scatter)(void* target, oa_long stride, const void* values, int n);
  /* The inverse of `take`, lane after lane. It skips those whose condition is 0, if there are any.
   */
  void (*put)(void* target, oa_long stride, const void* values, const oa_long* offsets,
              const unsigned char* conditions, int n);
  /* Copies `count` elements for each lane, from where `take` reads to where `put` writes. Either
   * list of offsets may be null. */
  void (*copy_rows)(void* target, oa_long target_stride, const oa_long* target_offsets,
                    const void* source, oa_long source_stride, const oa_long* source_offsets,
                    oa_long count, int n);
  /* Writes contiguous elements past the cache. */
  void (*stream)(void* target, const void* values, int n);
  void (*check)(oa_long* out, const oa_long* indices, const oa_long* extents, oa_long* error_word,
                int n);
  /* Combines a[l], or a[l] * b[l] if b is given, into totals[l % width]. Its position for argmin
   * and argmax is position + l * step. */
  void (*accumulate)(void* totals, oa_long* positions, const void* a, const void* b,
                     oa_long position, int step, int n, int width);
  /* Combines other totals into these, lane by lane. */
  void (*merge)(void* totals, oa_long* positions, const void* others,
                const oa_long* other_positions, oa_long n);
  /* Combines all of 16 or 64 lanes into the first, as a tree. */
  void (*fold)(void* totals, oa_long* positions, int width);
  /* Scans along the lanes, from and into the one total. Without `out` it only updates that. */
  void (*scan)(void* total, void* out, const void* values, int n);
  /* Adds the `count` elements at values[l * stride] to those at bins[keys[l] * columns]. */
  void (*keyed)(void* bins, const oa_long* keys, const void* values, oa_long stride, oa_long count,
                oa_long columns, int n);
};

enum oa_phase {
  OA_PHASE_WHOLE,
  OA_PHASE_PARTIAL, /* saves the main loop's totals, and stores nothing */
  OA_PHASE_RESUME   /* starts the main loop from the saved totals */
};

/* The totals of one instruction of the main loop, for each position of the root. */
struct oa_totals {
  void* values;
  oa_long* positions;
};

/* One box of the iteration space. */
struct oa_task {
  const struct oa_primitives* primitives; /* per instruction */
  char* const* bases;                     /* per access: its element at position 0 */
  const oa_long* offsets;                 /* which `bases` already includes */
  const oa_long* strides;
  const oa_long* extents;
  const oa_long* begin; /* per axis */
  const oa_long* end;
  const __UINT64_TYPE__* scalars;
  const struct oa_totals* totals; /* per REDUCE or SCAN of the main loop, in order */
  char* scratch;                  /* this thread's, aligned to 64 bytes */
  int phase;
  int streams; /* whether stores should go past the cache */
};

#endif
