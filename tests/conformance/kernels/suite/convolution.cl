// A square filter with clamped edges. Build with -D RADIUS=n.
#if !defined(RADIUS) || RADIUS < 1
#error "RADIUS must be at least 1"
#endif

__constant int side = 2 * RADIUS + 1;

static float weighted_row(__global const float* row, __constant float* weights, int x, int width) {
  float sum = 0;
  for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
    sum = mad(*weights++, row[clamp(x + dx, 0, width - 1)], sum);
  }
  return sum;
}

__kernel void convolve(__global const float* image, __constant float* weights,
                       __global float* result) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const int2 size = (int2)(get_global_size(0), get_global_size(1));
  float sum = 0;
  for (int k = 0; k < side; ++k) {
    const int y = min(max(at.y + k - RADIUS, 0), size.y - 1);
    sum += weighted_row(image + mul24(y, size.x), &weights[k * side], at.x, size.x);
  }
  result[mad24(at.y, size.x, at.x)] = sum;
}
