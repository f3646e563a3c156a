// Geometric built-ins.

//: dot
template <class A, class B, class T = oa_reals<A, B>> OA_CL_FN oa_lane<T> dot(A a, B b) {
  const T x = a, y = b;
  oa_lane<T> sum = oa_at(x, 0) * oa_at(y, 0);
  OA_CL_EACH(oa_width<T> - 1) sum += oa_at(x, i + 1) * oa_at(y, i + 1);
  return sum;
}

//: cross
template <class T, class = oa_if<oa_is_real<oa_lane<T>> && (oa_width<T> == 3 || oa_width<T> == 4)>>
OA_CL_FN T cross(T a, T b) {
  T r(0);
  r.x = a.y * b.z - a.z * b.y;
  r.y = a.z * b.x - a.x * b.z;
  r.z = a.x * b.y - a.y * b.x;
  return r;
}

//: oa_safe_scale
// A power of two that keeps the squares of a vector from overflowing or vanishing.
template <class V, class T = oa_lane<V>> OA_CL_FN T oa_safe_scale(V v) {
  constexpr T far = sizeof(T) == 4 ? 0x1p100 : 0x1p900, factor = sizeof(T) == 4 ? 0x1p90 : 0x1p600;
  const T squares = dot(v, v);
  return squares > far ? 1 / factor : squares < 1 / far ? factor : 1;
}

//: length
template <class A, class T = oa_reals<A>> OA_CL_FN oa_lane<T> length(A a) {
  constexpr oa_lane<T> factor = sizeof(oa_lane<T>) == 4 ? 0x1p90 : 0x1p600;
  const oa_lane<T> scale = oa_safe_scale(T(a));
  if (OA_CL_EITHER(false, scale == 1)) return sqrt(dot(a, a));
  const T scaled = a * scale;
  return sqrt(dot(scaled, scaled)) * (scale > 1 ? 1 / factor : scale < 1 ? factor : 1);
}

//: distance
template <class A, class B, class T = oa_reals<A, B>> OA_CL_FN oa_lane<T> distance(A a, B b) {
  return length(T(a) - T(b));
}

//: normalize
template <class A, class T = oa_reals<A>> OA_CL_FN T normalize(A a) {
  T v = a * oa_safe_scale(T(a));
  if (isinf(dot(v, v))) {
    OA_CL_EACH(oa_width<T>) oa_at(v, i) = copysign(oa_lane<T>(isinf(oa_at(v, i))), oa_at(v, i));
  }
  const oa_lane<T> squares = dot(v, v);
  return v * (squares == 0 ? 1 : rsqrt(squares));
}

//: fast_length fast_distance fast_normalize
template <class A, class T = oa_reals<A>> OA_CL_FN oa_lane<T> fast_length(A a) { return half_sqrt(dot(a, a)); }
template <class A, class B, class T = oa_reals<A, B>> OA_CL_FN oa_lane<T> fast_distance(A a, B b) {
  return fast_length(T(a) - T(b));
}
template <class A, class T = oa_reals<A>> OA_CL_FN T fast_normalize(A a) {
  const oa_lane<T> squares = dot(a, a);
  return a * (squares == 0 ? 1 : half_rsqrt(squares));
}
