// Counts of each byte value, added to `bins`.
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable

#define BINS 256

__kernel void global_histogram(__global const uchar* bytes, __global uint* bins, uint n) {
  uint i = get_global_id(0);
  if (i < n) atomic_inc(&bins[bytes[i]]);
}

__kernel void local_histogram(__global const uchar* bytes, __global uint* bins, uint n) {
  __local uint counts[BINS];
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atom_inc(counts + bytes[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    if (counts[bin]) atom_add(bins + bin, counts[bin]);
  }
}
