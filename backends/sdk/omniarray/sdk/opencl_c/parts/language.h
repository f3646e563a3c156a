// Scalar types, and what rewritten declarations need. See prelude.cpp for the `//:` lines.

//: OA_CL_FN
#ifdef __CUDACC_RTC__
#define OA_CL_METHOD __device__ __forceinline__
#define OA_CL_DATA static __device__
#define OA_CL_UNROLL _Pragma("unroll")
#define OA_CL_EITHER(host, cuda) cuda
#else
#define OA_CL_METHOD inline __attribute__((always_inline))
#define OA_CL_DATA static
#define OA_CL_UNROLL _Pragma("GCC unroll 16")
#define OA_CL_EITHER(host, cuda) host
// C converts the values in braces like any others.
#pragma GCC diagnostic ignored "-Wnarrowing"
#endif
#define OA_CL_FN static OA_CL_METHOD
#define OA_CL_EACH(count) OA_CL_UNROLL for (int i = 0; i < (count); ++i)
#define OA_CL_RESTRICT OA_CL_EITHER(, __restrict__)
// For independent lanes. g++ seldom puts eight unrolled lanes together again, but it does vectorise
// their loop.
#if defined(__GNUC__) && !defined(__clang__)
#define OA_CL_LANES(count) _Pragma("GCC unroll 4") for (int i = 0; i < (count); ++i)
#else
#define OA_CL_LANES OA_CL_EACH
#endif
#ifndef OA_CL_SHARED
#define OA_CL_SHARED OA_CL_EITHER(static thread_local, __shared__)
#endif

template <class T> struct oa_is { typedef T type; };
template <class T> using oa_type = T;
template <bool, class T = void> struct oa_when {};
template <class T> struct oa_when<true, T> { typedef T type; };
template <bool condition, class T = void> using oa_if = typename oa_when<condition, T>::type;
template <bool, class A, class B> struct oa_either { typedef A type; };
template <class A, class B> struct oa_either<false, A, B> { typedef B type; };
template <bool first, class A, class B> using oa_pick = typename oa_either<first, A, B>::type;
template <class A, class B> constexpr bool oa_same = false;
template <class A> constexpr bool oa_same<A, A> = true;

static_assert(sizeof(long) == 8, "OpenCL C needs a 64-bit long");
typedef oa_pick<(char)-1 < 0, char, signed char> oa_char;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong, size_t, uintptr_t;
typedef long ptrdiff_t, intptr_t;

//: half
// Only for storage.
struct half { ushort oa_bits; };

//: oa_enum
template <class E> using oa_enum = __underlying_type(E);

//: oa_bare
template <class T> struct oa_strip : oa_is<T> {};
template <class T> struct oa_strip<T&> : oa_strip<T> {};
template <class T> struct oa_strip<const T> : oa_is<T> {};
template <class T> struct oa_strip<volatile T> : oa_is<T> {};
template <class T> struct oa_strip<const volatile T> : oa_is<T> {};
template <class T> using oa_bare = typename oa_strip<T>::type;

//: oa_is_real oa_is_integer oa_is_signed oa_signed oa_unsigned oa_bits oa_highest oa_lowest
template <class T> constexpr bool oa_is_real = oa_same<T, float> || oa_same<T, double>;
template <class T, class = void> constexpr bool oa_is_integer = false;
template <class T> constexpr bool oa_is_integer<T, oa_if<!__is_class(T), decltype(void(~T()))>> = true;
template <class T> constexpr bool oa_is_signed = T(-1) < T(0);
template <class T> using oa_signed =
    oa_pick<sizeof(T) == 1, oa_char, oa_pick<sizeof(T) == 2, short, oa_pick<sizeof(T) == 4, int, long>>>;
template <class T> using oa_unsigned =
    oa_pick<sizeof(T) == 1, uchar, oa_pick<sizeof(T) == 2, ushort, oa_pick<sizeof(T) == 4, uint, ulong>>>;
template <class T> constexpr int oa_bits = 8 * sizeof(T);
template <class T> constexpr T oa_highest = T(~0UL >> (64 - oa_bits<T> + oa_is_signed<T>));
template <class T> constexpr T oa_lowest = T(~oa_highest<T>);

//: oa_reinterpret
template <class To, class From> OA_CL_FN To oa_reinterpret(From from) {
  To to;
  OA_CL_EITHER(__builtin_memcpy, memcpy)(&to, &from, sizeof to);
  return to;
}

//: oa_parameter_of
template <int n, class Function> struct oa_parameter_of;
template <class First, class... Rest> struct oa_parameter_of<0, void(First, Rest...)> : oa_is<First> {};
template <int n, class First, class... Rest>
struct oa_parameter_of<n, void(First, Rest...)> : oa_parameter_of<n - 1, void(Rest...)> {};

//: oa_pointer
// C converts between any two pointers, at worst with a warning.
struct oa_any_pointer {
  template <class T> OA_CL_METHOD operator T*() const { return (T*)address; }
  const volatile void* address;
};
template <class T> OA_CL_FN oa_any_pointer oa_pointer(T* address) { return {address}; }
template <class T> OA_CL_FN T oa_pointer(T other) { return other; }

//: oa_designated oa_initialise
// `{.b = 1, .a = 2}` becomes a function that fills in a zeroed struct of whatever type is wanted.
template <class Fill> struct oa_filler {
  template <class T, class = oa_if<__is_class(T) || __is_union(T)>> OA_CL_METHOD constexpr operator T() const {
    T value{};
    fill(value);
    return value;
  }
  Fill fill;
};
template <class Fill> OA_CL_FN constexpr oa_filler<Fill> oa_designated(Fill fill) { return {fill}; }
template <class T> OA_CL_FN constexpr void oa_initialise(T& member, typename oa_is<T>::type const& value) {
  member = value;
}
template <class T, size_t n>
OA_CL_FN constexpr void oa_initialise(T (&member)[n], typename oa_is<T[n]>::type const& value) {
  for (size_t i = 0; i < n; ++i) oa_initialise(member[i], value[i]);
}

//: printf
template <class... A, class = oa_if<(!__is_class(A) && ...)>>
OA_CL_FN int printf(const void* format, A... values) {
  return OA_CL_EITHER(__builtin_printf, ::printf)((const char*)format, values...) < 0 ? -1 : 0;
}
