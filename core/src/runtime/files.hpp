// Whole files and temporary folders.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace omniarray::detail {

/// Empty if the file cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Makes a file that only this user can read. Returns false if it exists or was not fully written.
bool write_new_file(const std::filesystem::path& path, std::string_view bytes);

/// A private folder under TMPDIR, removed with its contents at the end of the scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Writes a file in the folder, or throws.
  [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace omniarray::detail
