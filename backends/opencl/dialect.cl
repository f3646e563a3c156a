/* OpenCL C 1.2 for the shared kernels; see sdk/gpu/kernels/common.h. The build options define
 * OA_HAS_F64, OA_HAS_FMA and OA_TAKES_HOST_MEMORY. */
/* clang-format off */
#pragma OPENCL FP_CONTRACT OFF

typedef uchar oa_b8;
typedef char oa_i8;
typedef short oa_i16;
typedef int oa_i32;
typedef long oa_i64;
typedef uchar oa_u8;
typedef ushort oa_u16;
typedef uint oa_u32;
typedef ulong oa_u64;
typedef float oa_f32;
#if OA_HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double oa_f64;
#define OA_IF_F64(code) code
#else
#define OA_IF_F64(code)
#endif

#define OA_FN static inline __attribute__((always_inline))
#define OA_MATH(name, S) name
#if OA_HAS_FMA
#define OA_FMA(S, a, b, c) fma(a, b, c)
#else
#define OA_FMA(S, a, b, c) ((a) * (b) + (c))
#endif
#define OA_MULTIPLY_HIGH_u32(a, b) mul_hi(a, b)
#define OA_MULTIPLY_HIGH_u64(a, b) mul_hi(a, b)
#define OA_INFINITY INFINITY
#define OA_TO_BITS_f32(x) as_uint(x)
#define OA_TO_BITS_f64(x) as_ulong(x)
#define OA_FROM_BITS_f32(word) as_float((uint)(word))
#define OA_FROM_BITS_f64(word) as_double(word)

#define OA_KERNEL(size) __kernel __attribute__((reqd_work_group_size(size, 1, 1)))
#define OA_GLOBAL __global
#define OA_LOCAL __local
#define OA_SHARED __local
#define OA_WORKSPACE_PARAMETER , __local oa_u64* workspace
#define OA_WORKSPACE_DECLARATION
#define OA_THREAD_ID get_local_id(0)
#define OA_GROUP_ID get_group_id(0)
#define OA_LOCAL_BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define OA_ATOMIC_MAX(target, n) atomic_max(target, n)

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define OA_ATOMIC_ADD(target, n) atom_add(target, (oa_u64)(n))
#else
/* Whoever makes the low half wrap adds the carry, so the word is right once all are done. */
OA_FN void OA_ATOMIC_ADD(__global oa_u64* target, oa_u64 n) {
  __global uint* const halves = (__global uint*)target;
  const uint low = (uint)n;
  const uint high = (uint)(n >> 32) + (atomic_add(halves, low) > ~low ? 1 : 0);
  if (high != 0) atomic_add(halves + 1, high);
}
#endif

#define OA_VECTOR_b8(n) uchar##n
#define OA_VECTOR_i8(n) char##n
#define OA_VECTOR_i16(n) short##n
#define OA_VECTOR_i32(n) int##n
#define OA_VECTOR_i64(n) long##n
#define OA_VECTOR_u8(n) uchar##n
#define OA_VECTOR_u16(n) ushort##n
#define OA_VECTOR_u32(n) uint##n
#define OA_VECTOR_u64(n) ulong##n
#define OA_VECTOR_f32(n) float##n
#define OA_VECTOR_f64(n) double##n
#define OA_PACK(S, n) OA_VECTOR_##S(n)
#define OA_LANE(pack, digit) pack.s##digit
#if OA_TAKES_HOST_MEMORY
/* That is only aligned for its elements, which costs a CPU nothing. */
#define OA_LOAD(S, n, from) vload##n(0, from)
#define OA_STORE(S, n, to, pack) vstore##n(pack, 0, to)
#else
#define OA_LOAD(S, n, from) *(__global const OA_PACK(S, n)*)(from)
#define OA_STORE(S, n, to, pack) *(__global OA_PACK(S, n)*)(to) = pack
#endif

