// The bytes of a file or of standard input, unpacked if gzip packed them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s;

namespace table {

class Source {
 public:
  /// "-" is standard input. Throws Error.
  explicit Source(const std::filesystem::path& file);

  /// Of a source that has not been read from. The prefix is at most 16 bytes long.
  [[nodiscard]] bool starts_with(std::string_view prefix) const {
    return head_.starts_with(prefix);
  }
  /// Adds about `bytes` more to `text`. Gives false if there were none left.
  bool append_to(std::string& text, std::size_t bytes);

  /// How much has been read, from 0 to 1. A pipe does not say.
  [[nodiscard]] std::optional<double> share_read() const;
  /// Whether opening the path again gives the same bytes as this does.
  [[nodiscard]] bool is_plain_file() const;

 private:
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::int64_t size_ = 0;  ///< 0 unless it is a regular file
  bool named_;
  std::string head_;
};

/// What messages call the file.
std::string name_of(const std::filesystem::path& file);

}  // namespace table
