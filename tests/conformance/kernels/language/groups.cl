/* For two groups of 8. */
typedef __local int local_int;

int mirrored(void) { return get_local_size(0) - 1 - get_local_id(0); }
int exchange(local int* restrict room, int value) {
  room[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = room[mirrored()];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

__kernel void add_id(__global int* out) { out[get_global_id(0)] += 1000 * get_global_id(0); }

/* Only `shared` and `last` are shared: each work-item has its own pointers. */
__kernel void declarations(__global int* out) {
  __local int shared[8], *mine = shared + get_local_id(0), (*rows)[4] = (__local int(*)[4])shared;
  local_int last;
  if (mirrored() == 0) last = 100 * get_group_id(0);
  const int theirs = exchange(shared, get_local_id(0));
  out[get_global_id(0)] = last + 10 * theirs + *mine + rows[1][0] - 4;
  add_id(out);
}

/* Writes the input's even elements, doubled, to every third place. */
__kernel void copies(__global const int* in, __global int* out) {
  __local int tile[12];
  const size_t group = get_group_id(0);
  prefetch(in, 24);
  event_t event = async_work_group_strided_copy(tile, in + 24 * group, 10, 2, 0);
  event = async_work_group_copy(&tile[10], in + 24 * group + 20, 1, event);
  event = async_work_group_copy(&tile[11], in + 24 * group + 22, 1, event);
  wait_group_events(1, &event);
  for (int i = get_local_id(0); i < 12; i += 8) tile[i] *= 2;
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_strided_copy(out + 36 * group, tile, 12, 3, 0);
  wait_group_events(1, &event);
}
