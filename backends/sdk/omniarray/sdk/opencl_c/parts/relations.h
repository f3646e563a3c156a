// Relational built-ins.

//: OA_CL_TEST_1 OA_CL_TEST_2
// True is 1 for a scalar, and -1 in a vector.
#define OA_CL_TEST_1(name, ...)                                                                    \
  template <class A, class T = oa_reals<A>> OA_CL_FN oa_truth<T> name(A a)                         \
  OA_CL_BODY(oa_truth<T>, x = a, -name(oa_at(a, i)), __VA_ARGS__) /* as in OA_CL_1 */
#define OA_CL_TEST_2(name, ...)                                                                    \
  template <class A, class B, class T = oa_reals<A, B>> OA_CL_FN oa_truth<T> name(A a, B b)        \
  OA_CL_BODY(oa_truth<T>, OA_CL_LIST(x = a, y = b), -name(L(oa_at(a, i)), L(oa_at(b, i))), __VA_ARGS__)

OA_CL_TEST_2(isequal, x == y)
OA_CL_TEST_2(isnotequal, x != y)
OA_CL_TEST_2(isgreater, x > y)
OA_CL_TEST_2(isgreaterequal, x >= y)
OA_CL_TEST_2(isless, x < y)
OA_CL_TEST_2(islessequal, x <= y)
OA_CL_TEST_2(islessgreater, x < y || x > y)
OA_CL_TEST_2(isordered, x == x && y == y)
OA_CL_TEST_2(isunordered, x != x || y != y)
OA_CL_TEST_1(isnan, x != x)
OA_CL_TEST_1(isinf, OA_CL_C(fabs, x) == T(INFINITY))
OA_CL_TEST_1(isfinite, OA_CL_C(fabs, x) < T(INFINITY))
OA_CL_TEST_1(isnormal, isfinite(x) && OA_CL_C(fabs, x) >= T(sizeof(T) == 4 ? FLT_MIN : DBL_MIN))
OA_CL_TEST_1(signbit, oa_reinterpret<oa_signed<T>>(x) < 0)

//: any all
template <class A, class T = oa_integers<A>> OA_CL_FN int any(A a) {
  int found = 0;
  OA_CL_EACH(oa_width<T>) found |= oa_signed<oa_lane<T>>(oa_at(a, i)) < 0;
  return found;
}
template <class A, class T = oa_integers<A>> OA_CL_FN int all(A a) { return !any(T(~T(a))); }

//: oa_blend
template <class T, class U = oa_unsigned<T>> OA_CL_FN T oa_blend(T x, T y, T mask) {
  const U m = oa_reinterpret<U>(mask);
  return oa_reinterpret<T>(U((oa_reinterpret<U>(x) & ~m) | (oa_reinterpret<U>(y) & m)));
}

OA_CL_3(bitselect, oa_numbers, T, oa_blend(x, y, z))

//: select
// A scalar chooses by being non-zero, and a lane by its highest bit.
template <class A, class B, class C, class T = oa_numbers<A, B>,
          class = oa_if<oa_width<oa_integers<C>> == oa_width<T>>>
OA_CL_FN T select(A a, B b, C c) {
  return oa_choose(c, [&] { return T(b); }, [&] { return T(a); });
}
