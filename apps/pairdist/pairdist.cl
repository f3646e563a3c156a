// Sums of the distances between n points. `axes` holds every x, then every y, then every z.

// From `point` to the points from `first` up to `end`, eight at a time.
float sum_distances(float3 point, __global const float* axes, int n, int first, int end) {
  __global const float* x = axes;
  __global const float* y = x + n;
  __global const float* z = y + n;

  // Kahan's summation: `lost` is what rounding has taken from `total`.
  float8 total = (float8)(0.0f);
  float8 lost = (float8)(0.0f);
  int j = first;
  for (; j + 8 <= end; j += 8) {
    const float8 dx = vload8(0, x + j) - point.x;
    const float8 dy = vload8(0, y + j) - point.y;
    const float8 dz = vload8(0, z + j) - point.z;
    const float8 term = sqrt(dx * dx + dy * dy + dz * dz) + lost;
    const float8 next = total + term;
    lost = term - (next - total);
    total = next;
  }
  float rest = 0.0f;
  for (; j < end; ++j) rest += distance(point, (float3)(x[j], y[j], z[j]));
  return dot(total.lo + total.hi, (float4)(1.0f)) + rest;
}

// With the points in a ring, each takes the half that follows it. So each pair is counted once, and
// all work-items have the same load.
__kernel void pair_sums(int n, __global const float* axes, __global float* sums) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float3 point = (float3)(axes[i], axes[n + i], axes[2 * n + i]);
  const int takes_opposite = n % 2 == 0 && i < n / 2;
  const int end = i + 1 + (n - 1) / 2 + takes_opposite;
  sums[i] = sum_distances(point, axes, n, i + 1, min(end, n)) +
            sum_distances(point, axes, n, 0, end - n);
}
