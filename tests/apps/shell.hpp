// Running the programs as a user does.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace omniarray::test {

struct Outcome {
  int status = 0;  ///< as a shell gives it: 128 and up for a signal
  std::string out;
  std::string err;
};

/// A path as one word of a shell command.
std::string word(const std::filesystem::path& path);

/// The built program with this name, as one word.
std::string program(std::string_view name);

/// A scratch folder, removed with this object, in which commands run.
class Shell {
 public:
  Shell();
  ~Shell();
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  void write(const std::filesystem::path& name, std::string_view text) const;
  /// Runs with OMNIARRAY_BACKEND=serial, and without the caller's plugin path.
  [[nodiscard]] Outcome run(const std::string& command) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace omniarray::test
