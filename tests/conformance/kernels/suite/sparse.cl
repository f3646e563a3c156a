// y = A x, where A is in compressed sparse rows.
#define TEAM 8
#define GROUP 64

__kernel void row_product(__global const int* __restrict starts,
                          __global const int* __restrict columns,
                          __global const float* __restrict values,
                          __global const float* __restrict x, __global float* __restrict y,
                          const int rows) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}

// A team of work-items shares each row.
__kernel void team_product(__global const int* starts, __global const int* columns,
                           __global const float* values, __global const float* x, __global float* y,
                           const int rows) {
  __local volatile float partial[GROUP];
  int member = get_local_id(0) % TEAM;
  int row = get_global_id(0) / TEAM;
  __local volatile float* team = partial + get_local_id(0) - member;

  team[member] = 0;
  if (row < rows) {
    for (int k = starts[row] + member; k < starts[row + 1]; k += TEAM) {
      team[member] += values[k] * x[columns[k]];
    }
  }
  for (int width = TEAM / 2; width; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < width) team[member] += team[member + width];
  }
  if (row < rows && member == 0) y[row] = *team;
}
