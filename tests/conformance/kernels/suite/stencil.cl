// Steps of heat diffusion. The edges are not written.
__kernel void five_point(__global const float* old, __global float* next, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    int at = y * width + x;
    next[at] =
        0.5f * old[at] + 0.125f * (old[at - 1] + old[at + 1] + old[at - width] + old[at + width]);
  }
}

#define AT(x, y, z) ((x) + nx * ((y) + ny * (z)))

// The grid covers the interior, so it starts at (1, 1, 1). The literals are doubles.
__kernel void seven_point(__global const float* old, __global float* new, int nx, int ny) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  float around = 0.0;
  around += old[AT(x - 1, y, z)] + old[AT(x + 1, y, z)];
  around += old[AT(x, y - 1, z)] + old[AT(x, y + 1, z)];
  around += old[AT(x, y, z - 1)] + old[AT(x, y, z + 1)];
  new[AT(x, y, z)] = 0.25 * old[AT(x, y, z)] + around / 8.0;
}
