// Blelloch's exclusive prefix sum. Each work-item brings two elements.
#define PADDED(i) ((i) + ((i) >> 4))

// Returns the total. The barriers are in a function that the kernel calls.
uint scan_in_place(__local uint* tree, uint n) {
  uint lane = get_local_id(0);
  uint stride = 1;
  for (uint active = n >> 1; active > 0; active >>= 1, stride <<= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint right = stride * (2 * lane + 2) - 1;
    if (lane < active) tree[PADDED(right)] += tree[PADDED(right - stride)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint total = tree[PADDED(n - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) tree[PADDED(n - 1)] = 0;
  for (uint active = 1; active < n; active <<= 1) {
    stride >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < active) {
      __local uint* right = &tree[PADDED(stride * (2 * lane + 2) - 1)];
      __local uint* left = &tree[PADDED(stride * (2 * lane + 1) - 1)];
      uint before = *right;
      *right += *left;
      *left = before;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

// `totals` may be null.
__kernel void scan_blocks(__global uint* values, __global uint* totals, __local uint* tree) {
  uint lane = get_local_id(0), n = 2 * get_local_size(0);
  values += get_group_id(0) * n;
  for (uint i = lane; i < n; i += n / 2) tree[PADDED(i)] = values[i];
  uint total = scan_in_place(tree, n);
  for (uint i = lane; i < n; i += n / 2) values[i] = tree[PADDED(i)];
  if (totals != 0 && lane == 0) totals[get_group_id(0)] = total;
}

__kernel void add_totals(__global uint2* pairs, __global const uint* totals) {
  __local uint base;
  if (get_local_id(0) == 0) base = totals[get_group_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  pairs[get_global_id(0)] += base;
}
