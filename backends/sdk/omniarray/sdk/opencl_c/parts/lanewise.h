// How a built-in that is written for scalars takes vectors, and arguments of mixed types.

//: oa_numbers oa_reals oa_integers oa_unsigned_like oa_int_like oa_real_like
// The type that arguments are converted to: their vector type if they have one, else their own if
// they agree, else what C's arithmetic would give. Other arguments match no built-in.
template <class A, class B, class = void> struct oa_meet {};
template <class T> constexpr bool oa_is_number = oa_is_real<T> || oa_is_integer<T>;
template <class A, class B> struct oa_meet<A, B, oa_if<oa_is_number<A> && oa_is_number<B>>>
    : oa_either<oa_same<A, B> && !oa_same<A, bool> && !__is_enum(A), A, decltype(A() + B())> {};
template <class A, class B> struct oa_meet<A, B, oa_if<(oa_width<A> > 1) && (oa_is_number<B> || oa_same<A, B>)>> : oa_is<A> {};
template <class A, class B> struct oa_meet<A, B, oa_if<oa_is_number<A> && (oa_width<B> > 1)>> : oa_is<B> {};
template <class A, class B = A, class C = A> using oa_numbers = typename oa_meet<typename oa_meet<A, B>::type, C>::type;
template <class V> using oa_as_real = oa_if<oa_width<V> == 1 || oa_is_real<oa_lane<V>>, oa_pick<oa_is_integer<V>, double, V>>;
template <class A, class B = A, class C = A> using oa_reals = oa_as_real<oa_numbers<A, B, C>>;
template <class A, class B = A, class C = A> using oa_integers = oa_if<oa_is_integer<oa_lane<oa_numbers<A, B, C>>>, oa_numbers<A, B, C>>;
template <class V> using oa_unsigned_like = oa_like<V, oa_unsigned<oa_lane<V>>>;
template <class V> using oa_int_like = oa_like<V, int>;
template <class V> using oa_real_like = oa_like<V, oa_pick<sizeof(oa_lane<V>) == 8, double, float>>;

//: OA_CL_1 OA_CL_2 OA_CL_3
// `Kind` gives the common type T, and R is the result's. The last argument is the result for scalars
// `x`, `y` and `z` of type T.
#define OA_CL_BODY(R, scalars, lane, ...)                                                          \
  {                                                                                                \
    if constexpr (oa_width<T> == 1) {                                                              \
      const T scalars;                                                                             \
      return __VA_ARGS__;                                                                          \
    } else {                                                                                       \
      typedef oa_lane<T> L;                                                                        \
      R r(0);                                                                                      \
      OA_CL_LANES(oa_width<T>) r.oa_lanes[i] = lane;                                               \
      return r;                                                                                    \
    }                                                                                              \
  }
#define OA_CL_LIST(...) __VA_ARGS__
#define OA_CL_1(name, Kind, R, ...)                                                                \
  template <class A, class T = Kind<A>> OA_CL_FN R name(A a)                                       \
  OA_CL_BODY(R, x = a, name(oa_at(a, i)), __VA_ARGS__)
#define OA_CL_2(name, Kind, R, ...)                                                                \
  template <class A, class B, class T = Kind<A, B>> OA_CL_FN R name(A a, B b)                      \
  OA_CL_BODY(R, OA_CL_LIST(x = a, y = b), name(L(oa_at(a, i)), L(oa_at(b, i))), __VA_ARGS__)
#define OA_CL_3(name, Kind, R, ...)                                                                \
  template <class A, class B, class C, class T = Kind<A, B, C>> OA_CL_FN R name(A a, B b, C c)     \
  OA_CL_BODY(R, OA_CL_LIST(x = a, y = b, z = c), name(L(oa_at(a, i)), L(oa_at(b, i)), L(oa_at(c, i))), __VA_ARGS__)

//: OA_CL_REAL_1 OA_CL_REAL_2 OA_CL_REAL_3
#define OA_CL_REAL_1(name, ...) OA_CL_1(name, oa_reals, T, __VA_ARGS__)
#define OA_CL_REAL_2(name, ...) OA_CL_2(name, oa_reals, T, __VA_ARGS__)
#define OA_CL_REAL_3(name, ...) OA_CL_3(name, oa_reals, T, __VA_ARGS__)

//: OA_CL_WITH_INT
// A function of a real `x` and an int `n`.
#define OA_CL_WITH_INT(name, ...)                                                                  \
  template <class A, class T = oa_reals<A>> OA_CL_FN T name(A a, oa_like<T, int> n)                \
  OA_CL_BODY(T, x = a, name(oa_at(a, i), oa_at(n, i)), __VA_ARGS__)

//: OA_CL_WITH_OUTPUT
// A function of a real `x` that also writes to `*out`. A real output decides the type.
#define OA_CL_WITH_OUTPUT(name, Output, ...)                                                       \
  template <class A, class O, class T = oa_reals<oa_pick<oa_is_real<O>, O, A>>,                    \
            class = oa_if<oa_same<O, oa_like<T, Output>>>>                                         \
  OA_CL_FN T name(A a, O* out)                                                                     \
  OA_CL_BODY(T, x = a, name(oa_at(a, i), &oa_at(*out, i)), __VA_ARGS__)

//: OA_CL_C
// A function of C's maths library, for type T.
#define OA_CL_C(name, ...)                                                                         \
  (sizeof(T) == 4 ? T(OA_CL_EITHER(__builtin_##name##f, ::name##f)(__VA_ARGS__))                   \
                  : T(OA_CL_EITHER(__builtin_##name, ::name)(__VA_ARGS__)))
