#include "support/processes.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <system_error>

#include "support/caches.hpp"

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;

constexpr unsigned hang_seconds = 300;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

void inherit(std::vector<std::string>& environment) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    const bool is_setting = name.starts_with("OMNIARRAY_") && name != "OMNIARRAY_CACHE_DIR=";
    const auto sets_it = [&](const std::string& given) { return given.starts_with(name); };
    if (!is_setting && std::ranges::none_of(environment, sets_it)) environment.emplace_back(text);
  }
}

}  // namespace

fs::path build_tree() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

std::string read_text(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

void write_text(const fs::path& file, const std::string& text) { std::ofstream(file) << text; }

ScratchFolder::ScratchFolder() {
  const fs::path parent =
      is_installed() ? fs::temp_directory_path() : build_tree() / "test-scratch";
  fs::create_directories(parent);
  std::string name = parent / "omniarray-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Process::Process(std::vector<std::string> command, std::vector<std::string> environment) {
  inherit(environment);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (id_ > 0) return;
  if (chdir(folder_.path().c_str()) == 0) {
    dup2(creat("out", S_IRWXU), STDOUT_FILENO);
    dup2(creat("err", S_IRWXU), STDERR_FILENO);
    alarm(hang_seconds);
    execve(arguments[0], arguments.data(), variables.data());
  }
  _exit(127);
}

Outcome Process::finish() const {
  int status = 0;
  waitpid(id_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_text(folder_.path() / "out"), read_text(folder_.path() / "err")};
}

std::ptrdiff_t thread_count() {
  return std::distance(fs::directory_iterator("/proc/self/task"), {});
}

}  // namespace omniarray::test
