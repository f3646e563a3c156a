// vload and vstore. families.cpp declares the ones that a text names.

//: OA_CL_LOAD OA_CL_STORE
// The address is only aligned for a lane.
#define OA_CL_LOAD(name, n)                                                                        \
  template <class T, class V = oa_vector<oa_numbers<oa_bare<T>>, n>>                               \
  OA_CL_FN V name(size_t offset, T* from) {                                                        \
    V r(0);                                                                                        \
    OA_CL_LANES(n) r.oa_lanes[i] = from[offset * n + i];                                           \
    return r;                                                                                      \
  }
#define OA_CL_STORE(name, n)                                                                       \
  template <class T> OA_CL_FN auto name(oa_vector<oa_bare<T>, n> value, size_t offset, T* to)      \
      -> decltype(void(*to = 0)) {                                                                 \
    OA_CL_LANES(n) to[offset * n + i] = value.oa_lanes[i];                                         \
  }

//: OA_CL_LOAD_HALF
OA_CL_FN float oa_from_half(ushort bits) {
#ifdef __CUDACC_RTC__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  const uint size = bits & 0x7FFF;
  const float value = size < 0x400 ? size * 0x1p-24f
      : oa_reinterpret<float>((size << 13) + (size < 0x7C00 ? 112U << 23 : 224U << 23));
  return bits & 0x8000 ? -value : value;
#endif
}
#define OA_CL_LOAD_HALF(name, n, step)                                                             \
  OA_CL_FN oa_shaped<float, n> name(size_t offset, const half* from) {                             \
    oa_shaped<float, n> r(0);                                                                      \
    OA_CL_EACH(n) oa_at(r, i) = oa_from_half(from[offset * step + i].oa_bits);                     \
    return r;                                                                                      \
  }

//: OA_CL_STORE_HALF
template <oa_rounding mode, class T> OA_CL_FN ushort oa_to_half(T x) {
#ifdef __CUDACC_RTC__
  if constexpr (mode == oa_rte && sizeof(T) == 4) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
  }
#endif
  const int high_bit = signbit(x) << 15;
  if (!isfinite(x)) return high_bit | (x != x ? 0x7E00 : 0x7C00);
  // Scaled so that the last bit of the half is worth 1. Rounding up carries into the exponent.
  const int exponent = max(int(oa_reinterpret<ulong>(double(x)) >> 52 & 0x7FF) - 1023, -14);
  const double scaled = x * oa_reinterpret<double>(ulong(1023 + 10 - exponent) << 52);
  const int size = ((exponent + 14) << 10) + int(fabs(oa_whole<mode>(scaled)));
  const bool may_overflow = mode == oa_rte || mode == (high_bit ? oa_rtn : oa_rtp);
  return high_bit | min(size, may_overflow ? 0x7C00 : 0x7BFF);
}
#define OA_CL_STORE_HALF(name, n, step, mode)                                                      \
  template <class A, class T = oa_reals<A>>                                                        \
  OA_CL_FN oa_if<oa_width<T> == n> name(A value, size_t offset, half* to) {                        \
    OA_CL_EACH(n) to[offset * step + i].oa_bits = oa_to_half<mode, oa_lane<T>>(oa_at(value, i));   \
  }
