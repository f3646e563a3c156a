// Escape times, four pixels to a work-item. One different rounding changes a count, so nothing may
// be contracted.
#pragma OPENCL FP_CONTRACT OFF

__kernel void mandelbrot(__global int* counts, float2 corner, float pixel, int limit) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float4 cr = corner.x + pixel * convert_float4(4 * x + (int4)(0, 1, 2, 3));
  const float4 ci = (float4)(corner.y + pixel * y);
  float4 zr = 0.0f, zi = 0.0f;
  int4 count = 0;
  for (int round = 0; round < limit; ++round) {
    // A true lane of a vector comparison is -1.
    const int4 inside = zr * zr + zi * zi <= 4.0f;
    if (!any(inside)) break;
    count -= inside;
    const float4 real = zr * zr - zi * zi + cr;
    zi = inside ? 2.0f * zr * zi + ci : zi;
    zr = select(zr, real, inside);
  }
  vstore4(count, y * get_global_size(0) + x, counts);
}
