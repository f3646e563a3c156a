#include "runtime/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace omniarray::detail {
namespace {

constexpr std::size_t max_output = 1 << 26;
constexpr int poll_milliseconds = 200;

/// Starts the program in a process group of its own, with default signals. Returns an errno value.
int spawn(pid_t& child, const std::vector<std::string>& arguments, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  const int error = posix_spawn(&child, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/// Reads until the pipe closes, or until the child has ended, since a fork of the application may
/// hold the pipe open. Returns false if the deadline comes first.
bool drain(int pipe, pid_t child, std::chrono::steady_clock::time_point deadline,
           std::string& output) {
  std::array<char, 4096> block{};
  while (true) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    pollfd request{pipe, POLLIN, 0};
    const int ready = poll(&request, 1, poll_milliseconds);
    if (ready == 0 && has_ended(child)) return true;
    if (ready <= 0) continue;
    const ssize_t count = read(pipe, block.data(), block.size());
    if (count == 0) return true;
    if (count > 0 && output.size() < max_output) output.append(block.data(), count);
  }
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& arguments, std::chrono::seconds limit) {
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0) return {true, std::generic_category().message(errno)};
  pid_t child = 0;
  const int error = spawn(child, arguments, pipe[1]);
  close(pipe[1]);
  ProcessResult result{error != 0, error != 0 ? std::generic_category().message(error) : ""};
  if (error == 0) {
    if (!drain(pipe[0], child, std::chrono::steady_clock::now() + limit, result.output)) {
      kill(-child, SIGKILL);
      result = {true, "it did not finish in " + std::to_string(limit.count()) + " seconds"};
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    result.failed = result.failed || status != 0;
  }
  close(pipe[0]);
  return result;
}

}  // namespace omniarray::detail
