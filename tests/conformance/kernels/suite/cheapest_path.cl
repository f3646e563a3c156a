// The cheapest way down a table of costs, moving at most one column a row. One work-group has the
// whole width, and swaps two rows of local memory.
#define MIN3(a, b, c) min(min(a, b), c)

__kernel void cheapest_path(__global const short* costs, __global int* totals, int rows,
                            __local int* above, __local int* below) {
  const int x = get_local_id(0), width = get_local_size(0);
  const __global short* table = costs + get_group_id(0) * rows * width;
  above[x] = table[x];
  int row = 1;
  while (true) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (row == rows) break;
    below[x] =
        table[row++ * width + x] + MIN3(above[x ? x - 1 : x], above[x], above[x + (x < width - 1)]);
    __local int* swap = above;
    above = below;
    below = swap;
  }
  totals[get_global_id(0)] = above[x];
}
