/* What a compiled grid kernel is called with. Kernels embed this file, so it includes nothing.
 *
 * The grid is cut into boxes, numbered with the first dimension fastest. If the kernel can tell how
 * it is cut, they are its work-groups. Otherwise they are tiles, and the last may be short.
 */
#ifndef OMNIARRAY_SDK_HOST_GRID_TASK_H
#define OMNIARRAY_SDK_HOST_GRID_TASK_H

/* Boost.Context's transfer_t: the context that was left, and what it passed. */
struct oa_transfer {
  void* context;
  void* data;
};

struct oa_grid_task {
  long size[3];
  long offset[3];
  long box[3];   /* its size */
  long boxes[3]; /* how many there are */
  long first;    /* the boxes to run */
  long count;
  unsigned dimensions;
  const void* const* arguments; /* per parameter: its value, aligned */

  /* The top of a stack for each work-item of a group or, without barriers, for all. */
  char* const* stacks;
  unsigned long stack_bytes;
  void* (*make_context)(void* top, unsigned long bytes, void (*start)(struct oa_transfer));
  struct oa_transfer (*jump)(void* context, void* data);

  /* If not null, nothing runs, and this receives an address just below the kernel's frame. */
  char** frame_end;
};

#endif
