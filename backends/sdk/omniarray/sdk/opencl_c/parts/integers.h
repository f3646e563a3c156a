// Integer built-ins.

//: OA_CL_INTEGER_1 OA_CL_INTEGER_2 OA_CL_INTEGER_3
#define OA_CL_INTEGER_1(name, ...) OA_CL_1(name, oa_integers, T, T(__VA_ARGS__))
#define OA_CL_INTEGER_2(name, ...) OA_CL_2(name, oa_integers, T, T(__VA_ARGS__))
#define OA_CL_INTEGER_3(name, ...) OA_CL_3(name, oa_integers, T, T(__VA_ARGS__))

//: oa_high_product
template <class T> OA_CL_FN T oa_high_product(T x, T y) {
  if constexpr (sizeof(T) < 8) return T(oa_pick<oa_is_signed<T>, long, ulong>(x) * y >> oa_bits<T>);
  else if constexpr (oa_is_signed<T>) return OA_CL_EITHER(T(__int128(x) * y >> 64), __mul64hi(x, y));
  else return OA_CL_EITHER(T((unsigned __int128)x * y >> 64), __umul64hi(x, y));
}

//: oa_saturated_mad
// x * y + z in two words of T's size.
template <class T, class U = oa_unsigned<T>> OA_CL_FN T oa_saturated_mad(T x, T y, T z) {
  const U low = U(ulong(x) * ulong(y) + ulong(z));
  const T high = T(ulong(oa_high_product(x, y)) + (low < U(z)) - (z < 0));
  return high == (T(low) < 0 ? T(-1) : T(0)) ? T(low) : high < 0 ? oa_lowest<T> : oa_highest<T>;
}

//: oa_leading_zeros oa_ones
template <class U> OA_CL_FN int oa_leading_zeros(U x) {
  if constexpr (sizeof(U) == 8) return OA_CL_EITHER(x == 0 ? 64 : __builtin_clzl(x), __clzll(x));
  else return (OA_CL_EITHER(x == 0 ? 32 : __builtin_clz(x), __clz(x))) - (32 - oa_bits<U>);
}
template <class U> OA_CL_FN int oa_ones(U x) {
  if constexpr (sizeof(U) == 8) return OA_CL_EITHER(__builtin_popcountl, __popcll)(x);
  else return OA_CL_EITHER(__builtin_popcount, __popc)(x);
}

OA_CL_1(abs, oa_integers, oa_unsigned_like<T>, x < 0 ? 0 - oa_unsigned<T>(x) : oa_unsigned<T>(x))
OA_CL_2(abs_diff, oa_integers, oa_unsigned_like<T>, x < y ? oa_subtract(y, x) : oa_subtract(x, y))
OA_CL_INTEGER_2(add_sat, y > 0 ? (x > oa_highest<T> - y ? oa_highest<T> : x + y) : (x < oa_lowest<T> - y ? oa_lowest<T> : x + y))
OA_CL_INTEGER_2(sub_sat, y > 0 ? (x < oa_lowest<T> + y ? oa_lowest<T> : x - y) : (x > oa_highest<T> + y ? oa_highest<T> : x - y))
OA_CL_INTEGER_2(hadd, (x >> 1) + (y >> 1) + (x & y & 1))
OA_CL_INTEGER_2(rhadd, (x >> 1) + (y >> 1) + ((x | y) & 1))
OA_CL_INTEGER_1(clz, oa_leading_zeros(oa_unsigned<T>(x)))
OA_CL_INTEGER_1(popcount, oa_ones(oa_unsigned<T>(x)))
OA_CL_INTEGER_2(mul_hi, oa_high_product(x, y))
OA_CL_INTEGER_3(mad_hi, oa_add(oa_high_product(x, y), z))
OA_CL_INTEGER_3(mad_sat, oa_saturated_mad(x, y, z))
OA_CL_INTEGER_2(mul24, oa_multiply(x, y))
OA_CL_INTEGER_3(mad24, oa_add(oa_multiply(x, y), z))
OA_CL_INTEGER_2(rotate, oa_unsigned<T>(x) << (y & (oa_bits<T> - 1)) | oa_unsigned<T>(x) >> (-uint(y) & (oa_bits<T> - 1)))

//: upsample
template <class T, class Wide = oa_pick<sizeof(T) == 1, short, oa_pick<sizeof(T) == 2, int, long>>>
using oa_doubled = oa_if<sizeof(T) < 8, oa_pick<oa_is_signed<T>, Wide, oa_unsigned<Wide>>>;
template <class A, class T = oa_integers<A>, class R = oa_like<T, oa_doubled<oa_lane<T>>>>
OA_CL_FN R upsample(A high, oa_unsigned_like<T> low) {
  R r(0);
  OA_CL_EACH(oa_width<T>) oa_at(r, i) = ulong(oa_at(high, i)) << oa_bits<oa_lane<T>> | oa_at(low, i);
  return r;
}
