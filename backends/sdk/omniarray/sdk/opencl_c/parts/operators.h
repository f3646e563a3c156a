// The integer operators whose meaning in C++ is not OpenCL C's.
//
// `a << b` is rewritten as `a << oa_tag() << b`, and `a <<= b` as `a <<= oa_tag() = b`. These group
// as the originals do, so the rewrite need not find the operands.

//: oa_tag OA_CL_OPERATOR
template <class T> struct oa_left { T value; };
template <class T> struct oa_right { T value; };
struct oa_tag {
  template <class T> OA_CL_METHOD constexpr oa_right<T> operator=(T value) const { return {value}; }
};

// The last argument is the result for integers `a` and `b`, which has type R. U is R, unsigned.
#define OA_CL_OPERATOR(name, op, ...)                                                              \
  template <class A, class B> OA_CL_FN constexpr auto name(A a, B b) -> decltype(a op b) {         \
    typedef decltype(a op b) R;                                                                    \
    if constexpr (oa_is_integer<A> && oa_is_integer<B>) {                                          \
      typedef oa_unsigned<R> U;                                                                    \
      return R(__VA_ARGS__);                                                                       \
    } else {                                                                                       \
      return a op b;                                                                               \
    }                                                                                              \
  }                                                                                                \
  template <class A> OA_CL_FN constexpr oa_left<A> operator op(A a, oa_tag) { return {a}; }        \
  template <class A, class B>                                                                      \
  OA_CL_FN constexpr auto operator op(oa_left<A> a, B b) -> decltype(a.value op b) {               \
    return name(a.value, b);                                                                       \
  }                                                                                                \
  template <class A, class B> OA_CL_FN auto operator op##=(A&& a, oa_right<B> b)                   \
      -> oa_bare<decltype(a op##= b.value)> {                                                      \
    if constexpr (__is_class(oa_bare<A>)) {                                                        \
      return a op##= b.value;                                                                      \
    } else {                                                                                       \
      const oa_bare<A> result = name(a, b.value);                                                  \
      a = result;                                                                                  \
      return result;                                                                               \
    }                                                                                              \
  }

//: oa_safe_divisor
// 1 in place of the divisors that make a processor trap: 0, and -1 under the lowest number.
template <class R> OA_CL_FN constexpr R oa_safe_divisor(R b) {
  return OA_CL_EITHER(oa_unsigned<R>(b) + oa_is_signed<R> <= oa_is_signed<R> ? 1 : b, b);
}

OA_CL_OPERATOR(oa_add, +, U(a) + U(b))
OA_CL_OPERATOR(oa_subtract, -, U(a) - U(b))
OA_CL_OPERATOR(oa_multiply, *, U(a) * U(b))
OA_CL_OPERATOR(oa_divide, /, oa_is_signed<R> && R(b) == R(-1) ? 0 - U(a) : U(R(a) / oa_safe_divisor<R>(b)))
OA_CL_OPERATOR(oa_modulo, %, R(a) % oa_safe_divisor<R>(b))
OA_CL_OPERATOR(oa_shift_left, <<, U(a) << (b & (oa_bits<R> - 1)))
OA_CL_OPERATOR(oa_shift_right, >>, R(a) >> (b & (oa_bits<R> - 1)))

//: oa_keep_scalar
// It costs no instruction. g++ will not vectorise a sum through it, but will a loop round an unrolled one.
template <class T> OA_CL_FN void oa_keep_scalar(T& sum) {
#if __GNUC__ >= 12 && !defined(__CUDACC_RTC__) && !defined(__ASSOCIATIVE_MATH__)
  if constexpr (oa_is_real<T>) sum = __builtin_assoc_barrier(sum);
#endif
}

//: OA_CL_SHIFT
#define OA_CL_SHIFT(op) oa_tag() op /* for oa_shift_left, oa_shift_right */

//: OA_CL_DIVIDE
// A GPU does not trap.
#define OA_CL_DIVIDE(op) OA_CL_EITHER(oa_tag() op, ) /* for oa_divide, oa_modulo */

//: OA_CL_WRAP OA_CL_WRAPPING OA_CL_NEGATED
// For code that is built without -fwrapv, an option that NVRTC lacks.
#if defined(__CUDACC_RTC__) || defined(OA_CL_WRAPS_BY_HAND)
#define OA_CL_WRAP(op) oa_tag() op
#define OA_CL_WRAPPING oa_wrapping
#define OA_CL_NEGATED oa_negated
template <class T> struct oa_negation { T value; };
template <class T> OA_CL_FN constexpr auto operator-(oa_negation<T> x) { return oa_multiply(x.value, -1); }
template <class T> OA_CL_FN constexpr oa_pick<oa_is_integer<T>, oa_negation<T>, T> oa_negated(T x) { return {x}; }
// The operand of ++ or --.
template <class T> struct oa_wrapper {
  typedef oa_bare<T> V;
  OA_CL_METHOD V operator++() const { return value += oa_tag() = 1; }
  OA_CL_METHOD V operator--() const { return value -= oa_tag() = 1; }
  OA_CL_METHOD V operator++(int) const { const V old = value; value = oa_add(old, 1); return old; }
  OA_CL_METHOD V operator--(int) const { const V old = value; value = oa_subtract(old, 1); return old; }
  T value;
};
template <class T> OA_CL_FN constexpr decltype(auto) oa_wrapping(T&& value) {
  if constexpr (oa_is_integer<oa_bare<T>>) return oa_wrapper<T>{value};
  else return static_cast<T&&>(value);
}
#else
#define OA_CL_WRAP(op)
#define OA_CL_WRAPPING
#define OA_CL_NEGATED
#endif
