// Writing a file piece by piece, so that it appears whole or not at all.
#pragma once

#include <filesystem>
#include <memory>
#include <omniarray/array.hpp>
#include <span>

namespace omniarray {

namespace detail::io {
class Replacement;
}

/// The new contents of a file. They are kept beside it, and dropped unless they are committed.
/// Every failure is a FileError.
class OA_API OutputFile {
 public:
  /// Throws at once if the file could not be replaced.
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void append(std::span<const std::byte> bytes);
  /// Starts a .npy array. Its elements must follow, in row-major order.
  void append_npy_header(DType dtype, const Shape& shape);
  /// Flushes the contents to the disk, and puts them in the file's place with its permissions.
  void commit();

 private:
  std::unique_ptr<detail::io::Replacement> file_;
};

}  // namespace omniarray
