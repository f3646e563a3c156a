// Child processes and scratch folders.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace omniarray::test {

/// The folder that holds `bin` and `lib`, found from the running program.
std::filesystem::path build_tree();

std::string read_text(const std::filesystem::path& file);
void write_text(const std::filesystem::path& file, const std::string& text);

/// A new private folder in the build tree, removed with the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct Outcome {
  int status = 0;  ///< the exit status, or 128 plus the signal
  std::string out;
  std::string err;
};

/// A running program. It inherits the environment, less the library's settings other than
/// OMNIARRAY_CACHE_DIR, and works in a scratch folder. An alarm ends it if it hangs.
class Process {
 public:
  /// `environment` holds NAME=VALUE entries.
  Process(std::vector<std::string> command, std::vector<std::string> environment);

  /// Waits for it. Call this once.
  [[nodiscard]] Outcome finish() const;

 private:
  ScratchFolder folder_;
  pid_t id_ = 0;
};

/// Of this process.
std::ptrdiff_t thread_count();

}  // namespace omniarray::test
