// convert_T and as_T. families.cpp declares the ones that a text names.

//: oa_rte oa_rtz oa_rtp oa_rtn oa_rounding oa_whole
enum oa_rounding { oa_rte, oa_rtz, oa_rtp, oa_rtn };
template <oa_rounding mode, class T> OA_CL_FN T oa_whole(T x) {
  return mode == oa_rte ? rint(x) : mode == oa_rtp ? ceil(x) : mode == oa_rtn ? floor(x) : trunc(x);
}

//: OA_CL_CONVERT
// The first real number above all of an integer type. It is a power of two, so it is exact.
template <class Real, class Integer> constexpr Real oa_beyond = Real(oa_highest<Integer> / 2 + 1) * 2;

template <class To, oa_rounding mode, class From> OA_CL_FN To oa_to_real(From x) {
  const To nearest = To(x);
  if constexpr (mode == oa_rte) {
    return nearest;
  } else {
    bool is_above, is_below;
    if constexpr (oa_is_real<From>) {
      is_above = nearest > x, is_below = nearest < x;
    } else {
      is_above = nearest >= oa_beyond<To, From> || From(nearest) > x;
      is_below = !is_above && From(nearest) < x;
    }
    const bool goes_down = mode == oa_rtn || (mode == oa_rtz && x > 0);
    return (goes_down ? is_above : is_below) ? nextafter(nearest, To(goes_down ? -INFINITY : INFINITY)) : nearest;
  }
}

template <class To, bool saturates, oa_rounding mode, class From> OA_CL_FN To oa_convert(From x) {
  if constexpr (oa_is_real<To>) {
    return oa_to_real<To, mode>(x);
  } else if constexpr (oa_is_real<From>) {
    const From whole = mode == oa_rtz ? x : oa_whole<mode>(x);
    if (!saturates) return To(whole);
    return whole >= oa_beyond<From, To> ? oa_highest<To> : whole > From(oa_lowest<To>) ? To(whole)
           : whole == whole ? oa_lowest<To> : To(0);
  } else {
    typedef decltype(+x) Wide;
    constexpr Wide low = !oa_is_signed<Wide> ? 0 : long(oa_lowest<To>) < long(oa_lowest<Wide>) ? oa_lowest<Wide> : Wide(oa_lowest<To>);
    constexpr Wide high = ulong(oa_highest<To>) > ulong(oa_highest<Wide>) ? oa_highest<Wide> : Wide(oa_highest<To>);
    return To(!saturates ? x : x < low ? low : x > high ? high : x);
  }
}

#define OA_CL_CONVERT(name, saturates, mode, ...)                                                  \
  template <class A, class T = oa_numbers<A>, class R = __VA_ARGS__>                               \
  OA_CL_FN oa_if<oa_width<T> == oa_width<R>, R> name(A a) {                                        \
    R r(0);                                                                                        \
    OA_CL_LANES(oa_width<R>) oa_at(r, i) = oa_convert<oa_lane<R>, saturates, mode, oa_lane<T>>(oa_at(a, i)); \
    return r;                                                                                      \
  }

//: OA_CL_AS
#define OA_CL_AS(name, ...)                                                                        \
  template <class A, class T = oa_numbers<A>, class R = __VA_ARGS__>                               \
  OA_CL_FN oa_if<sizeof(T) == sizeof(R), R> name(A a) { return oa_reinterpret<R>(T(a)); }
