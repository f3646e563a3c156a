// Bitonic sort of (key, value) pairs, whose number is a power of two.
inline void order(int2* low, int2* high, bool ascending) {
  if (((*low).x > (*high).x) == ascending) {
    int2 held = *low;
    *low = *high;
    *high = held;
  }
}

// The lower position of the work-item's pair.
#define LOWER(item, stride) (2 * (item) - ((item) & ((stride)-1)))

// Sorts each group's block, in alternating directions.
kernel void sort_blocks(global int2* pairs, local int2* block) {
  const uint lane = get_local_id(0), n = 2 * get_local_size(0);
  const uint start = get_group_id(0) * n;
  block[lane] = pairs[start + lane];
  block[lane + n / 2] = pairs[start + lane + n / 2];
  for (uint run = 2; run <= n; run <<= 1) {
    for (uint stride = run / 2; stride > 0; stride >>= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const uint i = LOWER(lane, stride);
      int2 low = block[i], high = block[i + stride];
      order(&low, &high, ((start + i) & run) == 0);
      block[i] = low;
      block[i + stride] = high;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  pairs[start + lane] = block[lane];
  pairs[start + lane + n / 2] = block[lane + n / 2];
}

kernel void merge_step(global int2* pairs, uint run, uint stride) {
  const uint i = LOWER((uint)get_global_id(0), stride);
  int2 low = pairs[i], high = pairs[i + stride];
  order(&low, &high, !(i & run));
  pairs[i] = low;
  pairs[i + stride] = high;
}
