// Plain loops at the speed of the processor's widest vectors.
#pragma once

namespace omniarray::sdk::host::sorting {

#ifdef __x86_64__
template <class Loops>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl"), gnu::flatten]] auto with_avx512(Loops loops) {
  return loops();
}

template <class Loops>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(Loops loops) {
  return loops();
}
#endif

/// Calls `loops`, as compiled for the best instruction set. It should capture by value, so that the
/// compiler can see that its stores leave its bounds alone.
template <class Loops>
auto vectorised(Loops loops) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    return with_avx512(loops);
  }
  if (__builtin_cpu_supports("avx2")) return with_avx2(loops);
#endif
  return loops();
}

}  // namespace omniarray::sdk::host::sorting
