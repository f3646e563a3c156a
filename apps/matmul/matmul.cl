// c = a b, for row-major matrices of n by n. The grid is n rounded up to a multiple of TILE, so
// some work-items are past the edge.

__kernel void naive(int n, __global const float* a, __global const float* b, __global float* c) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= n || column >= n) return;
  float total = 0.0f;
  for (int k = 0; k < n; ++k) total += a[row * n + k] * b[k * n + column];
  c[row * n + column] = total;
}

// A work-group loads each tile of a and b once, and uses it TILE times.
__kernel void tiled(int n, __global const float* a, __global const float* b, __global float* c) {
  __local float a_tile[TILE][TILE];
  __local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);

  // Work-items past the edge load zeros, since all of a group must reach each barrier.
  float total = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0f;
    b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) total += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < n && column < n) c[row * n + column] = total;
}
