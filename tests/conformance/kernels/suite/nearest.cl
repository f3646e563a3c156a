// The nearest centre of each point. Its names are those of built-ins, of CUDA and of C++.
int clip(int value, int min, int max) { return value < min ? min : value > max ? max : value; }

__kernel void nearest_centre(__global const int* points, __global const int* centres,
                             __global int* class, __global int* distance, int step, int gridDim) {
  int blockIdx = get_group_id(0), blockDim = get_local_size(0), threadIdx = get_local_id(0);
  int index = blockIdx * blockDim + threadIdx;
  int min = INT_MAX, this = -1;
  for (int new = 0; new < gridDim; new++) {
    int length = 0;
    for (int template = 0; template < step; template++) {
      int operator = points[index * step + template] - centres[new * step + template];
      length += abs(clip(operator, -40, 40));
    }
    if (length < min) {
      min = length;
      this = new;
    }
  }
  class[index] = this;
  distance[index] = max(min, 30);
}
