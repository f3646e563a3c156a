// Maths and common built-ins. What a host could only do by a call is spelt out where that lets a
// loop be vectorised.

//: OA_CL_LIBRARY_1 OA_CL_LIBRARY_2
#ifndef OA_CL_MATH
#define OA_CL_MATH(name, S) OA_CL_MATH_##S(name)
#define OA_CL_MATH_f32(name) OA_CL_EITHER(__builtin_##name##f, ::name##f)
#define OA_CL_MATH_f64(name) OA_CL_EITHER(__builtin_##name, ::name)
#endif
#define OA_CL_LIBRARY(name, ...)                                                                   \
  sizeof(T) == 4 ? T(OA_CL_MATH(name, f32)(__VA_ARGS__)) : T(OA_CL_MATH(name, f64)(__VA_ARGS__))
#define OA_CL_LIBRARY_1(name) OA_CL_REAL_1(name, OA_CL_LIBRARY(name, x))
#define OA_CL_LIBRARY_2(name) OA_CL_REAL_2(name, OA_CL_LIBRARY(name, x, y))

OA_CL_LIBRARY_1(acos)
OA_CL_LIBRARY_1(acosh)
OA_CL_LIBRARY_1(asin)
OA_CL_LIBRARY_1(asinh)
OA_CL_LIBRARY_1(atan)
OA_CL_LIBRARY_2(atan2)
OA_CL_LIBRARY_1(atanh)
OA_CL_LIBRARY_1(cbrt)
OA_CL_LIBRARY_1(cos)
OA_CL_LIBRARY_1(cosh)
OA_CL_LIBRARY_1(erf)
OA_CL_LIBRARY_1(erfc)
OA_CL_LIBRARY_1(exp)
OA_CL_LIBRARY_1(exp2)
OA_CL_LIBRARY_1(exp10)
OA_CL_LIBRARY_1(expm1)
OA_CL_LIBRARY_2(fmod)
OA_CL_LIBRARY_2(hypot)
OA_CL_LIBRARY_1(lgamma)
OA_CL_LIBRARY_1(log)
OA_CL_LIBRARY_1(log2)
OA_CL_LIBRARY_1(log10)
OA_CL_LIBRARY_1(log1p)
OA_CL_LIBRARY_2(pow)
OA_CL_LIBRARY_2(remainder)
OA_CL_LIBRARY_1(sin)
OA_CL_LIBRARY_1(sinh)
OA_CL_LIBRARY_1(tan)
OA_CL_LIBRARY_1(tanh)
OA_CL_LIBRARY_1(tgamma)

OA_CL_REAL_1(fabs, OA_CL_C(fabs, x))
OA_CL_REAL_1(sqrt, OA_CL_C(sqrt, x))
OA_CL_REAL_1(ceil, OA_CL_C(ceil, x))
OA_CL_REAL_1(floor, OA_CL_C(floor, x))
OA_CL_REAL_1(trunc, OA_CL_C(trunc, x))
OA_CL_REAL_1(rint, OA_CL_C(rint, x))
OA_CL_REAL_1(logb, OA_CL_C(logb, x))
OA_CL_REAL_2(copysign, OA_CL_C(copysign, x, y))
OA_CL_REAL_2(nextafter, OA_CL_C(nextafter, x, y))
OA_CL_REAL_3(fma, OA_CL_C(fma, x, y, z))
OA_CL_REAL_3(mad, x * y + z)
OA_CL_REAL_1(round, OA_CL_EITHER(fabs(x - trunc(x)) >= T(0.5) ? trunc(x) + copysign(T(1), x) : trunc(x), OA_CL_C(round, x)))
OA_CL_REAL_1(rsqrt, OA_CL_EITHER(1 / sqrt(x), OA_CL_C(rsqrt, x)))
OA_CL_REAL_2(fmin, OA_CL_EITHER((y < x) | (x != x) ? y : x, OA_CL_C(fmin, x, y)))
OA_CL_REAL_2(fmax, OA_CL_EITHER((y > x) | (x != x) ? y : x, OA_CL_C(fmax, x, y)))
OA_CL_REAL_2(fdim, x <= y ? T(0) : x - y)
OA_CL_REAL_2(maxmag, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
OA_CL_REAL_2(minmag, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
OA_CL_1(ilogb, oa_reals, oa_int_like<T>, x == 0 ? FP_ILOGB0 : isfinite(x) ? int(logb(x)) : FP_ILOGBNAN)
OA_CL_1(nan, oa_integers, oa_real_like<T>, oa_real_like<T>(NAN))

OA_CL_REAL_1(acospi, acos(x) / T(M_PI))
OA_CL_REAL_1(asinpi, asin(x) / T(M_PI))
OA_CL_REAL_1(atanpi, atan(x) / T(M_PI))
OA_CL_REAL_2(atan2pi, atan2(x, y) / T(M_PI))

//: oa_sine_of_turns oa_half_turns
// Exact, from -1 to 1.
template <class T> OA_CL_FN T oa_half_turns(T x) { return x - 2 * rint(x / 2); }
template <class T> OA_CL_FN T oa_sine_of_turns(T x) {
  const T r = oa_half_turns(x), near = fabs(r) > T(0.5) ? copysign(T(1), r) - r : r;
  return near == 0 ? copysign(T(0), x) : sin(T(M_PI) * near);
}

OA_CL_REAL_1(sinpi, OA_CL_EITHER(oa_sine_of_turns(x), OA_CL_C(sinpi, x)))
OA_CL_REAL_1(cospi, OA_CL_EITHER(sin(T(M_PI) * (T(0.5) - fabs(oa_half_turns(x)))), OA_CL_C(cospi, x)))
OA_CL_REAL_1(tanpi, sinpi(x) / cospi(x))

//: oa_root
// In double, since the error of 1 / n grows with the logarithm of x. For a double, a step of
// Newton's method removes it.
template <class T> OA_CL_FN T oa_root(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  const double size = fabs(x);
  double root = pow(size, 1.0 / n);
  if constexpr (sizeof(T) == 8) {
    const double power = pow(root, double(n));
    if (isnormal(power)) root += root * (size / power - 1) / n;
  }
  return n % 2 == 0 ? T(root) : copysign(T(root), x);
}

OA_CL_WITH_INT(rootn, oa_root(x, n))
// A float does not hold every int.
OA_CL_WITH_INT(pown, n == 2 ? x * x : n >= -(1 << 24) && n <= 1 << 24 ? pow(x, T(n)) : T(pow(double(x), double(n))))
OA_CL_WITH_INT(ldexp, OA_CL_C(ldexp, x, n))
OA_CL_REAL_2(powr, x < 0 || x != x || y != y || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y))
    ? T(NAN) : pow(fabs(x), y))

OA_CL_WITH_OUTPUT(sincos, oa_lane<T>, (*out = cos(x), sin(x)))
OA_CL_WITH_OUTPUT(modf, oa_lane<T>, (*out = trunc(x), copysign(isinf(x) ? T(0) : x - trunc(x), x)))
OA_CL_WITH_OUTPUT(fract, oa_lane<T>, (*out = floor(x), x != x || x == 0 ? x : isinf(x) ? copysign(T(0), x)
    : fmin(x - floor(x), T(sizeof(T) == 4 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1))))
OA_CL_WITH_OUTPUT(frexp, int, isfinite(x) ? OA_CL_C(frexp, x, out) : (*out = 0, x))
OA_CL_WITH_OUTPUT(lgamma_r, int, (*out = x > 0 ? 1 : x == floor(x) || x != x ? 0 : fmod(floor(x), T(2)) == 0 ? 1 : -1,
    lgamma(x)))

//: remquo
// OpenCL asks for seven bits of the quotient, and C gives three.
template <class A, class B, class T = oa_reals<A, B>> OA_CL_FN T remquo(A a, B b, oa_like<T, int>* quotient) {
  T r(0);
  OA_CL_EACH(oa_width<T>) {
    const oa_lane<T> x = oa_at(a, i), y = oa_at(b, i), rest = fmod(fabs(x), 128 * fabs(y));
    const oa_lane<T> times = rint(rest / fabs(y) - remainder(rest, y) / fabs(y));
    const int low = times == times ? int(times) & 127 : 0;
    oa_at(*quotient, i) = signbit(x) == signbit(y) ? low : -low;
    oa_at(r, i) = remainder(x, y);
  }
  return r;
}

//: OA_CL_FAST_1 OA_CL_FAST_2
// The native_ and half_ forms: `exact` on the host and for doubles, and `fast` for floats on CUDA.
#define OA_CL_FAST(exact, fast) OA_CL_EITHER(exact, sizeof(T) == 4 ? T(fast) : exact)
#define OA_CL_FAST_1(name, exact, fast) OA_CL_REAL_1(name, OA_CL_FAST(exact, fast))
#define OA_CL_FAST_2(name, exact, fast) OA_CL_REAL_2(name, OA_CL_FAST(exact, fast))
#ifdef __CUDACC_RTC__
#define OA_CL_APPROXIMATE(name, instruction)                                                       \
  OA_CL_FN float name(float x) { asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
  OA_CL_APPROXIMATE(oa_fast_exp2, "ex2")
  OA_CL_APPROXIMATE(oa_fast_recip, "rcp")
  OA_CL_APPROXIMATE(oa_fast_sqrt, "sqrt")
  OA_CL_APPROXIMATE(oa_fast_rsqrt, "rsqrt")
#endif

OA_CL_FAST_1(native_cos, cos(x), __cosf(x))
OA_CL_FAST_1(native_sin, sin(x), __sinf(x))
OA_CL_FAST_1(native_tan, tan(x), __tanf(x))
OA_CL_FAST_1(native_exp, exp(x), __expf(x))
OA_CL_FAST_1(native_exp2, exp2(x), oa_fast_exp2(x))
OA_CL_FAST_1(native_exp10, exp10(x), __exp10f(x))
OA_CL_FAST_1(native_log, log(x), __logf(x))
OA_CL_FAST_1(native_log2, log2(x), __log2f(x))
OA_CL_FAST_1(native_log10, log10(x), __log10f(x))
OA_CL_FAST_1(native_recip, 1 / x, oa_fast_recip(x))
OA_CL_FAST_1(native_sqrt, sqrt(x), oa_fast_sqrt(x))
OA_CL_FAST_1(native_rsqrt, rsqrt(x), oa_fast_rsqrt(x))
OA_CL_FAST_2(native_divide, x / y, __fdividef(x, y))
OA_CL_FAST_2(native_powr, pow(x, y), __powf(x, y))

// These promise 10 bits over a range in which the hardware's sine and logarithm do not give them.
OA_CL_REAL_1(half_cos, cos(x))
OA_CL_REAL_1(half_sin, sin(x))
OA_CL_REAL_1(half_tan, tan(x))
OA_CL_REAL_1(half_log, log(x))
OA_CL_REAL_1(half_log2, log2(x))
OA_CL_REAL_1(half_log10, log10(x))
OA_CL_REAL_2(half_powr, powr(x, y))
OA_CL_REAL_1(half_exp, native_exp(x))
OA_CL_REAL_1(half_exp2, native_exp2(x))
OA_CL_REAL_1(half_exp10, native_exp10(x))
OA_CL_REAL_1(half_recip, native_recip(x))
OA_CL_REAL_1(half_sqrt, native_sqrt(x))
OA_CL_REAL_1(half_rsqrt, native_rsqrt(x))
OA_CL_REAL_2(half_divide, native_divide(x, y))

//: oa_lesser oa_greater
template <class T> OA_CL_FN T oa_lesser(T x, T y) {
  if constexpr (oa_is_real<T>) return fmin(x, y);
  else return y < x ? y : x;
}
template <class T> OA_CL_FN T oa_greater(T x, T y) {
  if constexpr (oa_is_real<T>) return fmax(x, y);
  else return y > x ? y : x;
}

OA_CL_2(min, oa_numbers, T, oa_lesser(x, y))
OA_CL_2(max, oa_numbers, T, oa_greater(x, y))
OA_CL_3(clamp, oa_numbers, T, oa_lesser(oa_greater(x, y), z))
OA_CL_REAL_1(degrees, x * T(180 / M_PI))
OA_CL_REAL_1(radians, x * T(M_PI / 180))
OA_CL_REAL_1(sign, x != x ? T(0) : x == 0 ? x : copysign(T(1), x))
OA_CL_REAL_2(step, y < x ? T(0) : T(1))
OA_CL_REAL_3(mix, x + (y - x) * z)

//: oa_ease
template <class T> OA_CL_FN T oa_ease(T t) { return t * t * (3 - 2 * t); }

OA_CL_REAL_3(smoothstep, oa_ease(clamp((z - x) / (y - x), T(0), T(1))))
