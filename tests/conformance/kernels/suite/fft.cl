// One radix-2 stage of Stockham's transform, with a work-item for each butterfly.
typedef float2 complex_t;

inline complex_t times(complex_t a, complex_t b) {
  return a.xx * b + a.yy * (complex_t)(-b.y, b.x);
}

__kernel void fft_stage(__global const complex_t* input, __global complex_t* output, int span) {
  const int i = get_global_id(0);
  const int k = i & (span - 1);
  complex_t twiddle;
  float cosine;
  twiddle.y = sincos(-M_PI_F * k / span, &cosine);
  twiddle.x = cosine;

  const complex_t even = input[i];
  const complex_t odd = times(input[i + get_global_size(0)], twiddle);
  output += 2 * i - k;
  output[0] = even + odd;
  output[span] = even - odd;
}
