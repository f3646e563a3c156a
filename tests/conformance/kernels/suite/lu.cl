// Step k of an LU factorisation in place, without pivoting.
#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif defined(cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif

typedef double real;

__kernel void scale_column(__global real* a, int n, int k) {
  int row = k + 1 + get_global_id(0);
  a[row * n + k] /= a[k * n + k];
}

__kernel void update_rest(__global real a[], int n, int k) {
  int column = k + 1 + get_global_id(0);
  int row = k + 1 + get_global_id(1);
  a[row * n + column] = fma(-a[row * n + k], a[k * n + column], a[row * n + column]);
}
