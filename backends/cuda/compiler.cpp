#include "compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <omniarray/abi/float_mode.hpp>

#include "embedded/dialect.cuh.hpp"
#include "library.hpp"

namespace omniarray::cuda {
namespace {

namespace fs = std::filesystem;

constexpr const char* text_name = "kernel.cu";
constexpr const char* install_nvrtc =
    "install NVRTC (cuda-nvrtc from NVIDIA) no newer than the driver, and set CUDA_HOME or copy "
    "its libraries beside the plugin";

// The assembler says "uses too much shared data (0x10000 bytes, 0xc000 max)".
void explain_shared_memory(const std::string& log) {
  const std::size_t size = log.find("0x", log.find("too much shared data"));
  const std::size_t limit = log.find(", 0x", size);
  if (limit == std::string::npos) return;
  throw sdk::Failure(OA_OVER_LIMIT,
                     fmt::format("{} bytes of local memory are more than the {} that CUDA allows a "
                                 "kernel's own variables",
                                 std::strtoull(&log[size], nullptr, 16),
                                 std::strtoull(&log[limit + 2], nullptr, 16)),
                     "use smaller local arrays, or pass them as arguments, which may be larger");
}

}  // namespace

Build build_of(const sdk::gpu::Source& source) {
  Build build{.name = source.name,
              .text = std::string(embedded::dialect_cuh) + source.text,
              .options = {"--fmad=false"},
              .entry = sdk::gpu::entry_point};
  if (source.has_user_code)
    build.options.insert(build.options.end(), prelude_options.begin(), prelude_options.end());
  return build;
}

Compiler::Compiler(int driver_major) {
  const Library library = find_library("libnvrtc", driver_major, install_nvrtc);
#define OA_X(name) library.bind(api_.name, #name, install_nvrtc);
  OA_NVRTC_FUNCTIONS(OA_X)
#undef OA_X
  int major = 0;
  int minor = 0;
  check(api_.nvrtcVersion(&major, &minor));
  version_ = fmt::format("NVRTC {}.{}", major, minor);
  // Patch releases share a version, so the file's size tells them apart.
  const fs::path file = file_holding(api_.nvrtcVersion);
  std::error_code ignored;
  identity_ = fmt::format("{} {}", version_, fs::file_size(file, ignored));
  // NVRTC asks for this by name alone, and may not look in its own folder.
  const Library builtins(file.parent_path() /
                         fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));

  int count = 0;
  check(api_.nvrtcGetNumSupportedArchs(&count));
  architectures_.resize(count);
  check(api_.nvrtcGetSupportedArchs(architectures_.data()));
}

void Compiler::check(nvrtcResult result) const {
  if (result == NVRTC_SUCCESS) return;
  throw sdk::Failure(OA_FAILED, fmt::format("NVRTC failed: {}", api_.nvrtcGetErrorString(result)));
}

Binary Compiler::binary(const Build& build, int architecture) const {
  const auto newer = std::ranges::upper_bound(architectures_, architecture);
  if (newer == architectures_.begin()) {
    throw sdk::Failure(OA_UNAVAILABLE,
                       fmt::format("{} cannot compile for compute capability {}.{}", version_,
                                   architecture / 10, architecture % 10),
                       "put the libraries of an older NVRTC beside the plugin");
  }
  // For a GPU that is newer than the compiler, the driver finishes the job from PTX.
  const int target = *std::prev(newer);
  const bool machine_code = target == architecture;
  const std::string target_option =
      fmt::format("--gpu-architecture={}_{}", machine_code ? "sm" : "compute", target);
  std::vector<const char*> options{target_option.c_str(), "-w"};
  for (const std::string& option : build.options) options.push_back(option.c_str());
  const sdk::gpu::MappedText source(build.text, "generated");
  const auto run = [&] { return compile(build, source, options, machine_code); };
  const std::string result =
      build.reads_files ? run()
                        : sdk::cached_build(build.name,
                                            fmt::format("{}\n{}\n{}\n{}", identity_, build.entry,
                                                        fmt::join(options, "\n"), source.text()),
                                            run);
  const std::size_t end = result.find('\0');
  return {.image = result.substr(end + 1), .symbol = result.substr(0, end)};
}

std::string Compiler::compile(const Build& build, const sdk::gpu::MappedText& source,
                              const std::vector<const char*>& options, bool machine_code) const {
  const abi::DefaultFloatMode float_mode;  // the compiler folds constants on this thread
  nvrtcProgram program = nullptr;
  check(api_.nvrtcCreateProgram(&program, source.text().c_str(), text_name, 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api_.nvrtcDestroyProgram)> owner(
      &program, api_.nvrtcDestroyProgram);
  const auto read = [&](auto get_size, auto get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  };
  if (build.may_be_mangled) check(api_.nvrtcAddNameExpression(program, build.entry.c_str()));
  const nvrtcResult result =
      api_.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  if (result != NVRTC_SUCCESS) {
    std::string log = read(api_.nvrtcGetProgramLogSize, api_.nvrtcGetProgramLog);
    std::erase(log, '\0');
    explain_shared_memory(log);
    throw sdk::Failure(OA_COMPILE_FAILED, fmt::format("{} failed ({}):\n{}", version_,
                                                      api_.nvrtcGetErrorString(result),
                                                      source.explain_nvrtc(log, text_name)));
  }
  const char* symbol = build.entry.c_str();
  if (build.may_be_mangled) check(api_.nvrtcGetLoweredName(program, build.entry.c_str(), &symbol));
  return std::string(symbol) + '\0' +
         (machine_code ? read(api_.nvrtcGetCUBINSize, api_.nvrtcGetCUBIN)
                       : read(api_.nvrtcGetPTXSize, api_.nvrtcGetPTX));
}

}  // namespace omniarray::cuda
