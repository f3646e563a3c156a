// Needleman-Wunsch alignment. A launch fills one antidiagonal of blocks of the score table, and a
// work-group sweeps the antidiagonals of its block.
#ifndef BLOCK
#define BLOCK 16
#endif
#define SCORE(row, column) score[(top + (row)) * pitch + left + (column)]

inline int best_of(int a, int b, int c) {
  int max = a;
  if (b > max) max = b;
  return c > max ? c : max;
}

__kernel void align_blocks(__global const char* first, __global const char* second,
                           __global int* score, int pitch, int diagonal, int first_block, int gap) {
  __local int block[BLOCK + 1][BLOCK + 1];
  __local char across[BLOCK], down[BLOCK];
  const int t = get_local_id(0);
  const int left = (first_block + get_group_id(0)) * BLOCK;
  const int top = diagonal * BLOCK - left;

  down[t] = first[top + t];
  across[t] = second[left + t];
  if (t == 0) block[0][0] = SCORE(0, 0);
  block[0][t + 1] = SCORE(0, t + 1);
  block[t + 1][0] = SCORE(t + 1, 0);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int wave = 0; wave < 2 * BLOCK - 1; wave++) {
    int row = wave - t;
    if (row >= 0 && row < BLOCK) {
      block[row + 1][t + 1] = best_of(block[row][t] + (down[row] == across[t] ? 2 : -1),
                                      block[row][t + 1] - gap, block[row + 1][t] - gap);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int row = 1; row <= BLOCK; row++) SCORE(row, t + 1) = block[row][t + 1];
}
