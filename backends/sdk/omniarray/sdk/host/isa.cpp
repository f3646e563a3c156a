#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/host/isa.hpp>

namespace omniarray::sdk::host {

extern const Isa isa_baseline;
extern const Isa isa_avx2;
extern const Isa isa_avx512;

namespace {

/// Best first.
std::vector<const Isa*> supported() {
  std::vector<const Isa*> sets;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
      sets.push_back(&isa_avx512);
    }
    sets.push_back(&isa_avx2);
  }
#endif
  sets.push_back(&isa_baseline);
  return sets;
}

const Isa& choose() {
  const std::string asked = setting("ISA");
  std::string names;
  for (const Isa* isa : supported()) {
    if (asked.empty() || asked == isa->name) return *isa;
    (names += names.empty() ? "" : ", ") += isa->name;
  }
  throw Failure(OA_UNAVAILABLE, "this processor has no instruction set '" + asked + "'",
                "unset OMNIARRAY_ISA, or choose from " + names);
}

}  // namespace

const Isa& current_isa() {
  static const Isa& isa = choose();
  return isa;
}

}  // namespace omniarray::sdk::host
