#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* `cells` has 12, which all start at 0 but for the sixth. */
#define UPDATE(prefix, T, cells, id)                                          \
  prefix##add(cells, id);                                                     \
  prefix##sub(&cells[1], id);                                                 \
  prefix##add(cells + 2, prefix##inc(cells + 3));                             \
  prefix##dec(cells + 4);                                                     \
  prefix##and(cells + 5, ~((T)1 << id % 20));                                 \
  prefix##or(cells + 6, (T)1 << id % 20);                                     \
  prefix##xor(cells + 7, id * id);                                            \
  prefix##min(cells + 8, (T)(5 - id));                                        \
  prefix##max(cells + 9, (T)(5 - id));                                        \
  prefix##xchg(cells + 10, 7);                                                \
  for (T seen = 0, old = 1; seen != old;) {                                   \
    old = seen;                                                               \
    seen = prefix##cmpxchg(cells + 11, old, old + 3);                         \
  }

/* Rows of 12: the global cells, then each group's local ones. */
#define BOTH(prefix, T, out)                                                  \
  __local T local_##T[12];                                                    \
  if (id < 12) local_##T[id] = id == 5 ? -1 : 0;                              \
  barrier(CLK_LOCAL_MEM_FENCE);                                               \
  UPDATE(prefix, T, out, (int)get_global_id(0))                               \
  UPDATE(prefix, T, local_##T, id)                                            \
  barrier(CLK_LOCAL_MEM_FENCE);                                               \
  if (id < 12) out[12 + 12 * get_group_id(0) + id] = local_##T[id];

__kernel void atomics(__global int* a, volatile __global uint* b, __global long* c,
                      __global ulong* d, __global float* real) {
  const int id = get_local_id(0);
  BOTH(atomic_, int, a)
  BOTH(atom_, uint, b)
  BOTH(atom_, long, c)
  BOTH(atom_, ulong, d)
  if (get_global_id(0) == 0) real[1] = atomic_xchg(real, 2.5f);
}
