// NVRTC, loaded at run time. It needs no GPU.
#pragma once

#include <nvrtc.h>

#include <array>
#include <omniarray/sdk/gpu/generate.hpp>
#include <omniarray/sdk/gpu/mapped_text.hpp>
#include <string>
#include <vector>

namespace omniarray::cuda {

// clang-format off
#define OA_NVRTC_FUNCTIONS(X)                                                                   \
  X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs) \
  X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram)                           \
  X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog)                                               \
  X(nvrtcAddNameExpression) X(nvrtcGetLoweredName)                                              \
  X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetPTXSize) X(nvrtcGetPTX)
// clang-format on

struct Build {
  std::string name;  ///< for the profile
  std::string text;
  std::vector<std::string> options;
  std::string entry;
  bool may_be_mangled = false;  ///< the entry need not be extern "C"
  bool reads_files = false;     ///< so the text is not all that the result depends on
};

/// What text in OA_DIALECT_CPP needs.
inline constexpr std::array prelude_options{"--std=c++17", "--device-as-default-execution-space"};

/// The build of a kernel that the shared generator wrote.
Build build_of(const sdk::gpu::Source& source);

struct Binary {
  std::string image;  ///< for cuModuleLoadData
  std::string symbol;
};

class Compiler {
 public:
  /// Loads the newest NVRTC whose code a driver for CUDA `driver_major` runs. Throws, with cause
  /// and cure, if there is none.
  explicit Compiler(int driver_major);

  /// Such as "NVRTC 13.0".
  [[nodiscard]] const std::string& version() const { return version_; }

  /// Compiles for a GPU of compute capability `architecture` (90 for 9.0), through the disk cache.
  /// Throws OA_COMPILE_FAILED with the places that the text's #line directives name.
  [[nodiscard]] Binary binary(const Build& build, int architecture) const;

 private:
  /// The symbol, a null, and the image.
  [[nodiscard]] std::string compile(const Build& build, const sdk::gpu::MappedText& source,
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
