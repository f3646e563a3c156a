/* CUDA C for the shared kernels; see sdk/gpu/kernels/common.h. It includes no header. */
/* clang-format off */
typedef unsigned char oa_b8;
typedef signed char oa_i8;
typedef short oa_i16;
typedef int oa_i32;
typedef long long oa_i64;
typedef unsigned char oa_u8;
typedef unsigned short oa_u16;
typedef unsigned int oa_u32;
typedef unsigned long long oa_u64;
typedef float oa_f32;
typedef double oa_f64;

#define OA_FN __device__ __forceinline__
#define OA_IF_F64(code) code
#define OA_MATH(name, S) OA_MATH_##S(name)
#define OA_MATH_f32(name) name##f
#define OA_MATH_f64(name) OA_SECOND(OA_OWN_##name, name, )
#define OA_SECOND(...) OA_SECOND_OF(__VA_ARGS__)
#define OA_SECOND_OF(first, second, ...) second
/* CUDA's own rounds up to infinity beside the largest number, however small the other side is. */
#define OA_OWN_hypot , oa_mended_hypot
OA_FN double oa_mended_hypot(double x, double y) {
  const double a = fabs(x), b = fabs(y);
  return b < a * 0x1p-28 ? a : a < b * 0x1p-28 ? b : hypot(a, b);
}
#define OA_FMA(S, a, b, c) OA_MATH(fma, S)(a, b, c)
#define OA_MULTIPLY_HIGH_u32(a, b) __umulhi(a, b)
#define OA_MULTIPLY_HIGH_u64(a, b) __umul64hi(a, b)
#define OA_INFINITY __int_as_float(0x7F800000)
#define OA_TO_BITS_f32(x) __float_as_uint(x)
#define OA_TO_BITS_f64(x) ((oa_u64)__double_as_longlong(x))
#define OA_FROM_BITS_f32(word) __uint_as_float((oa_u32)(word))
#define OA_FROM_BITS_f64(word) __longlong_as_double(word)

#define OA_KERNEL(size) extern "C" __global__ __launch_bounds__(size)
#define OA_GLOBAL
#define OA_LOCAL
#define OA_SHARED __shared__
#define OA_WORKSPACE_PARAMETER
#define OA_WORKSPACE_DECLARATION extern __shared__ oa_u64 workspace[];
#define OA_THREAD_ID threadIdx.x
#define OA_GROUP_ID blockIdx.x
#define OA_LOCAL_BARRIER __syncthreads()
#define OA_ATOMIC_ADD(target, n) atomicAdd(target, (oa_u64)(n))
#define OA_ATOMIC_MAX(target, n) atomicMax(target, n)

/* A pack moves as a built-in type of its size, which the compiler keeps in one instruction. */
template <int bytes> struct oa_carrier;
template <> struct oa_carrier<2> { typedef oa_u16 type; };
template <> struct oa_carrier<4> { typedef oa_u32 type; };
template <> struct oa_carrier<8> { typedef uint2 type; };
template <> struct oa_carrier<16> { typedef uint4 type; };
template <class T, int n> union oa_pack {
  typedef typename oa_carrier<sizeof(T) * n>::type carrier;
  carrier whole;
  T lane[n];
};
#define OA_PACK(S, n) oa_pack<oa_##S, n>
#define OA_LANE(pack, digit) pack.lane[0x##digit]
#define OA_LOAD(S, n, from) {*(const OA_PACK(S, n)::carrier*)(from)}
#define OA_STORE(S, n, to, pack) *(OA_PACK(S, n)::carrier*)(to) = pack.whole

