#include "runtime/native_compiler.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>

#include "runtime/disk_cache.hpp"
#include "runtime/files.hpp"
#include "runtime/settings.hpp"
#include "runtime/status.hpp"
#include "runtime/subprocess.hpp"
#include "runtime/text.hpp"

namespace omniarray::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds time_limit{60};
constexpr std::size_t max_message = 1 << 14;

struct Choice {
  std::string_view language;
  std::string_view setting;
  std::string_view programs;  ///< best first
  std::string_view package;
};

Choice choice_for(Language language) {
  if (language == Language::c) return {"C", "CC", "cc:gcc:clang", "gcc"};
  if (language == Language::fortran) return {"Fortran", "FC", "gfortran", "gfortran"};
  return {"C++", "CXX", "c++:g++:clang++", "g++"};
}

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

[[noreturn]] void fail(const std::string& compiler, const std::string& output,
                       const TemporaryFolder& folder) {
  std::string message = replaced(output.substr(0, max_message), (folder.path() / "").string(), "");
  message.erase(message.find_last_not_of(" \n") + 1);
  const bool is_diagnosis = message.find("rror: ") != std::string::npos;
  throw StatusError(OA_COMPILE_FAILED,
                    is_diagnosis ? message : fmt::format("{} failed: {}", compiler, message));
}

}  // namespace

fs::path find_compiler(Language language) {
  const Choice choice = choice_for(language);
  const std::string chosen = setting(choice.setting);
  if (chosen.find('/') != std::string::npos) {
    if (is_program(chosen)) return fs::absolute(chosen);
  } else {
    for (const std::string& program : split(chosen.empty() ? choice.programs : chosen, ':')) {
      for (const fs::path folder : split(environment("PATH"), ':')) {
        if (folder.is_absolute() && is_program(folder / program)) return folder / program;
      }
    }
  }
  throw StatusError(
      OA_UNAVAILABLE,
      chosen.empty() ? fmt::format("there is no {} compiler on the PATH", choice.language)
                     : fmt::format("the {} compiler '{}' was not found", choice.language, chosen),
      fmt::format("install {}, or set OMNIARRAY_{} to a compiler", choice.package, choice.setting));
}

std::string compiler_identity(const fs::path& compiler) {
  const fs::path real = fs::canonical(compiler);
  return fmt::format("{} {} {}", real.string(), fs::file_size(real),
                     fs::last_write_time(real).time_since_epoch().count());
}

std::string run_compiler(const std::vector<std::string>& command, const TemporaryFolder& folder) {
  ProcessResult result = run_process(command, time_limit);
  if (result.failed) fail(command[0], result.output, folder);
  return std::move(result.output);
}

std::string link_library(std::vector<std::string> command, const TemporaryFolder& folder) {
  const fs::path library = folder.path() / "kernel.so";
  command.insert(command.begin() + 1, {"-shared", "-fPIC", "-o", library});
  const std::string output = run_compiler(command, folder);
  std::optional<std::string> binary = read_file(library);
  if (!binary || binary->empty()) fail(command[0], output, folder);
  return std::move(*binary);
}

void* load_library(std::string_view binary, const std::string& symbol) {
  // The checked bytes are loaded from a copy, so the cache may be noexec, or change under us. The
  // dynamic loader knows a library by its path, which must therefore never repeat.
  static std::atomic<unsigned> loaded = 0;
  const TemporaryFolder folder;
  const fs::path copy = folder.write(fmt::format("kernel-{}.so", loaded++), binary);
  // A library linked with -ffast-math turns on flush-to-zero as it loads.
  std::fenv_t float_mode;
  std::fegetenv(&float_mode);
  void* library = dlopen(copy.c_str(), RTLD_NOW | RTLD_LOCAL);
  std::fesetenv(&float_mode);
  void* address = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
  if (address != nullptr) return address;
  const std::string cause = dlerror();
  const bool is_missing_library = cause.find("cannot open shared object") != std::string::npos;
  throw StatusError(OA_FAILED, "cannot load a compiled kernel: " + cause,
                    is_missing_library ? "add that library's folder to LD_LIBRARY_PATH"
                                       : "point TMPDIR at a folder that is not mounted noexec");
}

void* load_native(std::string_view name, const std::string& source,
                  const std::vector<std::string>& flags, const std::string& symbol) {
  const fs::path compiler = find_compiler();
  std::string key = compiler_identity(compiler);
  for (const std::string& flag : flags) (key += '\0') += flag;
  (key += '\0') += source;
  const std::string binary = cached_build(name, key, [&] {
    const TemporaryFolder folder;
    std::vector<std::string> command{compiler, folder.write("kernel.cpp", source)};
    command.insert(command.end(), flags.begin(), flags.end());
    return link_library(std::move(command), folder);
  });
  return load_library(binary, symbol);
}

}  // namespace omniarray::detail
