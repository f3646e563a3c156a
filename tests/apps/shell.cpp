#include "shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

}  // namespace

std::string word(const fs::path& path) {
  std::string quoted = "'";
  for (const char c : path.string()) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

std::string program(std::string_view name) {
  return word(fs::canonical("/proc/self/exe").parent_path() / name);
}

Shell::Shell() {
  std::string pattern = fs::temp_directory_path() / "omniarray-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw fmt::system_error(errno, "mkdtemp {}", pattern);
  folder_ = fs::canonical(pattern);
}

Shell::~Shell() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Shell::write(const fs::path& name, std::string_view text) const {
  std::ofstream(folder_ / name, std::ios::binary) << text;
}

Outcome Shell::run(const std::string& command) const {
  const std::string script = fmt::format(
      "cd {} && unset OMNIARRAY_PLUGIN_PATH OMNIARRAY_PROFILE && export OMNIARRAY_BACKEND=serial "
      "&& ({}) </dev/null >.out 2>.err",
      word(folder_), command);
  const int status = std::system(script.c_str());
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = contents(folder_ / ".out"),
          .err = contents(folder_ / ".err")};
}

}  // namespace omniarray::test
