// c = a b for row-major a (rows, inner) and b (inner, columns). Build with -D TILE=n.
__kernel void naive_product(__global const float* a, __global const float* b, __global float* c,
                            int rows, int inner, int columns) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  if (row >= rows || column >= columns) return;
  float sum = 0.0f;
  for (int k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * columns + column];
  c[row * columns + column] = sum;
}

__kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void tiled_product(
    __global const float* a, __global const float* b, __global float* c, int rows, int inner,
    int columns) {
  __local float a_tile[TILE][TILE];
  __local float b_tile[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_group_id(0) * TILE + x;
  int row = get_group_id(1) * TILE + y;
  float sum = 0.0f;
  for (int start = 0; start < inner; start += TILE) {
    a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0.0f;
    b_tile[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}
