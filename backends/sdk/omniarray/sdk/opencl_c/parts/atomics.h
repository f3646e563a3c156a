// Atomic functions, on 32 and 64 bits.

//: OA_CL_ATOMIC oa_in_group
template <class T> using oa_word = oa_if<oa_is_integer<T> && sizeof(T) >= 4, T>;
#ifdef __CUDACC_RTC__
template <class T> OA_CL_FN T* oa_in_group(T* address) { return address; }
// CUDA has most operations only for unsigned words, and spells 64 bits `long long`.
template <class T> using oa_raw = oa_pick<sizeof(T) == 4, uint, unsigned long long>;
template <class T> using oa_ordered = oa_pick<oa_is_signed<T>, oa_pick<sizeof(T) == 4, int, long long>, oa_raw<T>>;
#define OA_CL_ATOMIC(name, updated, host, W, cuda)                                                 \
  template <class T> OA_CL_FN oa_word<T> name(volatile T* p, typename oa_is<T>::type x) {          \
    return cuda((W<T>*)p, W<T>(x));                                                                \
  }
#else
// An address in local memory. One thread runs a whole group, so it needs no lock.
template <class T> struct oa_unshared { volatile T* address; };
template <class T> OA_CL_FN oa_unshared<T> oa_in_group(volatile T* address) { return {address}; }
// `updated` is the new value, from `old` and `x`.
#define OA_CL_ATOMIC(name, updated, host, W, cuda)                                                 \
  template <class T> OA_CL_FN oa_word<T> name(volatile T* p, typename oa_is<T>::type x) {          \
    return host(p, x, __ATOMIC_ACQ_REL);                                                           \
  }                                                                                                \
  template <class T> OA_CL_FN oa_word<T> name(oa_unshared<T> p, typename oa_is<T>::type x) {       \
    const T old = *p.address;                                                                      \
    *p.address = updated;                                                                          \
    return old;                                                                                    \
  }
template <bool keeps_least, class T> OA_CL_FN T oa_fetch_extreme(volatile T* p, T x, int order) {
  T old = __atomic_load_n(p, __ATOMIC_RELAXED);
  while ((keeps_least ? x < old : x > old) && !__atomic_compare_exchange_n(p, &old, x, true, order, __ATOMIC_RELAXED)) {}
  return old;
}
#endif

OA_CL_ATOMIC(atomic_add, old + x, __atomic_fetch_add, oa_raw, atomicAdd)
OA_CL_ATOMIC(atomic_and, old & x, __atomic_fetch_and, oa_raw, atomicAnd)
OA_CL_ATOMIC(atomic_or, old | x, __atomic_fetch_or, oa_raw, atomicOr)
OA_CL_ATOMIC(atomic_xor, old ^ x, __atomic_fetch_xor, oa_raw, atomicXor)
OA_CL_ATOMIC(atomic_min, x < old ? x : old, oa_fetch_extreme<true>, oa_ordered, atomicMin)
OA_CL_ATOMIC(atomic_max, x > old ? x : old, oa_fetch_extreme<false>, oa_ordered, atomicMax)
OA_CL_ATOMIC(atomic_xchg, x, __atomic_exchange_n, oa_raw, atomicExch)
OA_CL_FN float atomic_xchg(volatile float* p, float x) {
  return oa_reinterpret<float>(atomic_xchg((volatile uint*)p, oa_reinterpret<uint>(x)));
}
#ifndef __CUDACC_RTC__
OA_CL_FN float atomic_xchg(oa_unshared<float> p, float x) { return atomic_xchg(p.address, x); }
#endif

//: atomic_sub atomic_inc atomic_dec
template <class P, class T = decltype(atomic_add(P(), 0))> OA_CL_FN T atomic_sub(P p, typename oa_is<T>::type x) {
  return atomic_add(p, 0 - oa_unsigned<T>(x));
}
template <class P> OA_CL_FN auto atomic_inc(P p) -> decltype(atomic_add(p, 1)) { return atomic_add(p, 1); }
template <class P> OA_CL_FN auto atomic_dec(P p) -> decltype(atomic_add(p, 1)) { return atomic_add(p, -1); }

//: atomic_cmpxchg
template <class T> OA_CL_FN oa_word<T> atomic_cmpxchg(volatile T* p, typename oa_is<T>::type expected, typename oa_is<T>::type x) {
#ifdef __CUDACC_RTC__
  return atomicCAS((oa_raw<T>*)p, oa_raw<T>(expected), oa_raw<T>(x));
#else
  __atomic_compare_exchange_n(p, &expected, x, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return expected;
#endif
}
#ifndef __CUDACC_RTC__ /* as in OA_CL_ATOMIC */
template <class T> OA_CL_FN oa_word<T> atomic_cmpxchg(oa_unshared<T> p, typename oa_is<T>::type expected, typename oa_is<T>::type x) {
  const T old = *p.address;
  if (old == expected) *p.address = x;
  return old;
}
#endif

//: OA_CL_ALIAS
#define OA_CL_ALIAS(name, other)                                                                   \
  template <class... A> OA_CL_FN auto name(A... a) -> decltype(other(a...)) { return other(a...); }

OA_CL_ALIAS(atom_add, atomic_add)
OA_CL_ALIAS(atom_sub, atomic_sub)
OA_CL_ALIAS(atom_inc, atomic_inc)
OA_CL_ALIAS(atom_dec, atomic_dec)
OA_CL_ALIAS(atom_and, atomic_and)
OA_CL_ALIAS(atom_or, atomic_or)
OA_CL_ALIAS(atom_xor, atomic_xor)
OA_CL_ALIAS(atom_min, atomic_min)
OA_CL_ALIAS(atom_max, atomic_max)
OA_CL_ALIAS(atom_xchg, atomic_xchg)
OA_CL_ALIAS(atom_cmpxchg, atomic_cmpxchg)
