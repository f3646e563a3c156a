// NVRTC, loaded at run time. It needs no GPU.
#pragma once

#include <nvrtc.h>

#include <omniarray/sdk/gpu/generate.hpp>
#include <string>
#include <vector>

namespace omniarray::cuda {

// clang-format off
#define OA_NVRTC_FUNCTIONS(X)                                                                   \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs) \
  X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram)                           \
  X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog)                                               \
  X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetPTXSize) X(nvrtcGetPTX)
// clang-format on

class Compiler {
 public:
  /// Loads the newest NVRTC whose code a driver for CUDA `driver_major` runs. Throws, with cause
  /// and cure, if there is none.
  explicit Compiler(int driver_major);

  /// Such as "NVRTC 13.0".
  [[nodiscard]] const std::string& version() const { return version_; }

  /// What cuModuleLoadData takes, for a GPU of compute capability `architecture` (90 for 9.0),
  /// through the disk cache.
  [[nodiscard]] std::string binary(const sdk::gpu::Source& source, int architecture) const;

 private:
  [[nodiscard]] std::string compile(const std::string& text,
                                    const std::vector<const char*>& options,
                                    bool machine_code) const;
  void check(nvrtcResult result) const;

  struct {
#define OA_X(name) decltype(&::name) name = nullptr;
    OA_NVRTC_FUNCTIONS(OA_X)
#undef OA_X
  } api_;
  std::string version_;
  std::string identity_;
  std::vector<int> architectures_;  ///< ascending
};

}  // namespace omniarray::cuda
