// The vector registers of the instruction set that is being built for.
#pragma once

#define OA_PASTE(a, b) a##b
#define OA_PASTE_EXPANDED(a, b) OA_PASTE(a, b)
/// A name that differs from one instruction set's build to another's.
#define OA_FOR_ISA(stem) OA_PASTE_EXPANDED(stem, OA_ISA)

namespace omniarray::sdk::host {
namespace {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
inline constexpr bool has_fma = true;
#else
inline constexpr bool has_fma = false;
#endif

inline float root(float x) { return __builtin_sqrtf(x); }
inline double root(double x) { return __builtin_sqrt(x); }
inline float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }

template <class T, int Lanes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(sizeof(T) * Lanes)));
};

}  // namespace
}  // namespace omniarray::sdk::host
