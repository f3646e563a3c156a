// Sharpens the inside of an RGBA picture, scales each channel, and writes it as BGRA.
constant float taps[3][3] = {{0, -0.25f, 0}, {-0.25f, 2, -0.25f}, {0, -0.25f, 0}};

kernel void sharpen(global const uchar4* picture, global uchar4* result, float4 gain) {
  const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0) + 2;
  float4 sum = (float4)0.0f;
  for (int dy = 0; dy < 3; dy++) {
    for (int dx = 0; dx < 3; dx++) {
      sum += taps[dy][dx] * convert_float4(picture[(y + dy) * width + x + dx]);
    }
  }
  uchar4 pixel;
  pixel.zyxw = convert_uchar4_sat_rte(sum * gain);
  pixel.lo = add_sat(pixel.lo, (uchar2)(10, 20));
  result[y * (width - 2) + x] = pixel;
}
