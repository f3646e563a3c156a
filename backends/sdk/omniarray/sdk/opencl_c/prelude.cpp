#include <omniarray/sdk/opencl_c/prelude.hpp>

namespace omniarray::sdk {

std::string with_prelude(std::string_view text) {
  return R"(
#ifdef __CUDACC_RTC__
#define OA_CL_FN static __device__ __forceinline__
#else
#define OA_CL_FN static inline __attribute__((always_inline))
#endif
)" + std::string(text);
}

}  // namespace omniarray::sdk
