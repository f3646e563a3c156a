// Totals by account, with 64-bit atomics, and a float sum made from compare-and-swap.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

void add_float(volatile __global float* target, float amount) {
  union {
    unsigned int bits;
    float value;
  } seen, wanted;
  do {
    seen.value = *target;
    wanted.value = seen.value + amount;
  } while (atomic_cmpxchg((volatile __global unsigned int*)target, seen.bits, wanted.bits) !=
           seen.bits);
}

__kernel void post(__global const ushort* accounts, __global const long* amounts,
                   __global long* balances, __global long* lowest, __global ulong* flags,
                   __global float* fees) {
  size_t i = get_global_id(0);
  ushort account = accounts[i];
  atom_add(&balances[account], amounts[i]);
  atom_min(&lowest[account], amounts[i]);
  atom_xor(&flags[account], 1UL << (i % 64));
  add_float(&fees[account], amounts[i] < 0 ? 0.75f : 0.25f);
}
