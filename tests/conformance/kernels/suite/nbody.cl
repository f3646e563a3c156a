// The acceleration of each body. A body is its position in xyz, and its mass in w.
float4 pull(float4 on, float4 by, float softening) {
  float4 r = (float4)(by.xyz - on.xyz, 0.0f);
  float inverse = rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + softening);
  return by.w * inverse * inverse * inverse * r;
}

__kernel void direct_forces(__global const float4* bodies, __global float4* accelerations, int n,
                            float softening) {
  int i = get_global_id(0);
  float4 self = bodies[i];
  float4 total = (float4)(0.0f, 0.0f, 0.0f, 0.0f);
  for (int j = 0; j < n; j++) total += pull(self, bodies[j], softening);
  accelerations[i] = total;
}

__kernel void tiled_forces(__global const float4* bodies, __global float4* accelerations, int n,
                           float softening, __local float4* tile) {
  size_t lane = get_local_id(0), width = get_local_size(0);
  float4 self = bodies[get_global_id(0)];
  float4 total = 0;
  for (size_t start = 0; start < n; start += width) {
    tile[lane] = bodies[start + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t j = 0; j < width; j++) total += pull(self, tile[j], softening);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[get_global_id(0)] = (float4)(total.x, total.y, total.z, 0.0f);
}
