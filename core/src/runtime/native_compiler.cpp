#include "runtime/native_compiler.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>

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

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// Changes when the compiler is replaced or upgraded, and costs no process to find.
std::string identity(const fs::path& compiler) {
  const fs::path real = fs::canonical(compiler);
  return fmt::format("{} {} {}", real.string(), fs::file_size(real),
                     fs::last_write_time(real).time_since_epoch().count());
}

std::string compile(const fs::path& compiler, const std::string& source,
                    const std::vector<std::string>& flags) {
  const TemporaryFolder folder;
  const fs::path library = folder.path() / "kernel.so";
  std::vector<std::string> command{compiler, "-shared", "-fPIC",
                                   "-o",     library,   folder.write("kernel.cpp", source)};
  command.insert(command.end(), flags.begin(), flags.end());
  const ProcessResult result = run_process(command, time_limit);
  std::optional<std::string> binary = read_file(library);
  if (result.failed || !binary || binary->empty()) {
    throw StatusError(OA_COMPILE_FAILED,
                      fmt::format("{} failed: {}", compiler.string(), result.output));
  }
  return std::move(*binary);
}

}  // namespace

fs::path find_compiler() {
  const std::string chosen = setting("CXX");
  if (chosen.find('/') != std::string::npos) {
    if (is_program(chosen)) return fs::absolute(chosen);
  } else {
    for (const std::string& program : split(chosen.empty() ? "c++:g++:clang++" : chosen, ':')) {
      for (const fs::path folder : split(environment("PATH"), ':')) {
        if (folder.is_absolute() && is_program(folder / program)) return folder / program;
      }
    }
  }
  throw StatusError(OA_UNAVAILABLE,
                    chosen.empty() ? "there is no C++ compiler on the PATH"
                                   : fmt::format("the C++ compiler '{}' was not found", chosen),
                    "install g++, or set OMNIARRAY_CXX to a compiler");
}

void* load_native(std::string_view name, const std::string& source,
                  const std::vector<std::string>& flags, const std::string& symbol) {
  const fs::path compiler = find_compiler();
  std::string key = identity(compiler);
  for (const std::string& flag : flags) (key += '\0') += flag;
  (key += '\0') += source;
  const std::string binary =
      cached_build(name, key, [&] { return compile(compiler, source, flags); });

  // The checked bytes are loaded from a copy, so the cache may be noexec, or change under us. The
  // dynamic loader knows a library by its path, which must therefore never repeat.
  static std::atomic<unsigned> loaded = 0;
  const TemporaryFolder folder;
  const fs::path copy = folder.write(fmt::format("{}-{}.so", name, loaded++), binary);
  void* library = dlopen(copy.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
  if (address == nullptr) {
    throw StatusError(OA_FAILED, fmt::format("cannot load a compiled kernel: {}", dlerror()),
                      "point TMPDIR at a folder that is not mounted noexec");
  }
  return address;
}

}  // namespace omniarray::detail
