// Mixes four words at a time, and gives four digests of each state.
#define ROUND(a, b, c, bits)                      \
  do {                                            \
    state.a += state.b;                           \
    state.c = rotate(state.c ^ state.a, bits##u); \
  } while (0)

__kernel void mix_words(__global const uint* words, __global uint4* digests, int rounds) {
  uint4 state = vload4(get_global_id(0), words);
  while (rounds--) {
    ROUND(s0, s1, s3, 16);
    ROUND(s2, s3, s1, 12);
    state = rotate(state.yzwx, (uint4)(1, 7, 0, 31));
  }

  // This overflows, and the comparison must see the wrapped value.
  int seed = as_int(state.x) & INT_MAX;
  int next = seed * 1103515245 + 12345;
  int wrapped = next < 0;

  digests[get_global_id(0)] =
      (uint4)(mul_hi(state.x, state.y), popcount(state.z) << 8 | clz(state.w),
              bitselect(state.x, state.y, state.z), next / 2 + wrapped);
}
