// Library operations on blocks, from SLEEF's entry points that agree at every vector width.
#pragma once

#include <sleef.h>

#include <cstring>
#include <type_traits>

namespace omniarray::sdk::host {
namespace {

#if defined(__AVX512F__)
#define OA_SLEEF_FLOAT(name) Sleef_finz_##name##f16_u10avx512f
#define OA_SLEEF_DOUBLE(name) Sleef_finz_##name##d8_u10avx512f
#elif defined(__AVX2__)
#define OA_SLEEF_FLOAT(name) Sleef_finz_##name##f8_u10avx2
#define OA_SLEEF_DOUBLE(name) Sleef_finz_##name##d4_u10avx2
#elif defined(__SSE2__)
#define OA_SLEEF_FLOAT(name) Sleef_cinz_##name##f4_u10sse2
#define OA_SLEEF_DOUBLE(name) Sleef_cinz_##name##d2_u10sse2
#else
#define OA_SLEEF_FLOAT(name) Sleef_##name##f_u10
#define OA_SLEEF_DOUBLE(name) Sleef_##name##_u10
#endif

template <class Vector, class T>
Vector load_lanes(const T* source, int n) {
  Vector vector{};
  std::memcpy(&vector, source, n * sizeof(T));
  return vector;
}

/// The tail goes through the vector function too, so a value's place cannot change its result.
template <class T, class Result, class... Arguments>
void call_vectors(Result (*function)(Arguments...), T* out, const T* a, const T* b, int n) {
  using Vector = std::remove_const_t<Result>;
  constexpr int width = sizeof(Vector) / sizeof(T);
  const auto run = [&](int first, int count) {
    Vector result;
    if constexpr (sizeof...(Arguments) == 1) {
      result = function(load_lanes<Vector>(a + first, count));
    } else {
      result = function(load_lanes<Vector>(a + first, count), load_lanes<Vector>(b + first, count));
    }
    std::memcpy(out + first, &result, count * sizeof(T));
  };
  int first = 0;
  for (; first + width <= n; first += width) run(first, width);
  if (first < n) run(first, n - first);
}

// SLEEF's fmod is undefined for large quotients. The C library's is exact, so it agrees everywhere.
template <class T>
T exact_fmod(T a, T b) {
  return static_cast<T>(__builtin_fmod(a, b));
}

struct Maths {
#define OA_FROM_SLEEF(name)                                                      \
  static constexpr auto name##_(float /*type*/) { return OA_SLEEF_FLOAT(name); } \
  static constexpr auto name##_(double /*type*/) { return OA_SLEEF_DOUBLE(name); }
  OA_FROM_SLEEF(pow)
  OA_FROM_SLEEF(exp)
  OA_FROM_SLEEF(log)
  OA_FROM_SLEEF(sin)
  OA_FROM_SLEEF(cos)
  OA_FROM_SLEEF(tan)
  OA_FROM_SLEEF(tanh)
#undef OA_FROM_SLEEF
  template <class T>
  static constexpr auto fmod_(T /*type*/) {
    return exact_fmod<T>;
  }
};

}  // namespace
}  // namespace omniarray::sdk::host
