// One sum for each work-group, whose size is a power of two. Build with -D T=type.
__kernel void tree_sum(__global const T* values, __global T* sums, __local T* partial,
                       const unsigned int n) {
  const unsigned int lane = get_local_id(0);
  const unsigned int i = get_global_id(0);
  partial[lane] = i < n ? values[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned int width = get_local_size(0) / 2; width > 0; width >>= 1) {
    if (lane < width) partial[lane] += partial[lane + width];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0) sums[get_group_id(0)] = partial[0];
}
