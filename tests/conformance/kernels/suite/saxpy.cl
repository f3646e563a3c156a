// y = a x + y, with a guard for a grid that was rounded up.
kernel void saxpy(const float a, global const float* restrict x, global float* restrict y,
                  const int n) {
  const int i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}
