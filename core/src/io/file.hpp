// Reading a regular file, and replacing one atomically. Every failure is a FileError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace omniarray::detail::io {

/// Owns a file descriptor, or -1.
struct Descriptor {
  explicit Descriptor(int opened = -1) : number(opened) {}
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number;
};

class InputFile {
 public:
  /// `context` starts each error's message.
  InputFile(std::string context, const std::filesystem::path& path);

  [[nodiscard]] const std::string& context() const { return context_; }
  /// As it was when the file was opened.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Fills all of `target`.
  void read(std::uint64_t offset, std::span<std::byte> target) const;
  /// Shorter than `bytes` where the file ends first.
  [[nodiscard]] std::string text(std::uint64_t offset, std::uint64_t bytes) const;

 private:
  std::string context_;
  Descriptor file_;
  std::uint64_t size_ = 0;
};

/// The new contents of a file, which are kept beside it and dropped unless they are committed.
class Replacement {
 public:
  /// `context` starts each error's message.
  Replacement(std::string context, const std::filesystem::path& path);

  /// Claims the space, so that a lack of it shows before the work of filling it.
  void reserve(std::uint64_t bytes);
  void append(std::span<const std::byte> bytes);
  /// Flushes the contents to the disk, and gives them the file's name.
  void commit();

 private:
  /// Removes the file at `path`, if that is set.
  struct Temporary {
    ~Temporary();
    std::filesystem::path path;
  };

  void create_temporary(unsigned mode);

  std::string context_;
  std::filesystem::path target_;
  Temporary temporary_;
  Descriptor file_;
};

}  // namespace omniarray::detail::io
