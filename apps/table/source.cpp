#include "source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "error.hpp"

namespace table {

Source::Source(const std::filesystem::path& file) : file_(nullptr, gzclose), named_(file != "-") {
  const int descriptor = named_ ? open(file.c_str(), O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
  struct stat status {};
  if (descriptor < 0 || fstat(descriptor, &status) != 0) throw Error(std::strerror(errno));
  file_.reset(gzdopen(descriptor, "rb"));
  if (!file_) throw std::bad_alloc();
  if (S_ISDIR(status.st_mode)) throw Error("this is a folder, not a file");
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
  // With a pipe's usual 64 KiB, the two ends would spend their time waking each other.
  if (S_ISFIFO(status.st_mode)) fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
  std::string head;
  append_to(head, 16);
  head_ = head;
}

bool Source::append_to(std::string& text, std::size_t bytes) {
  const std::size_t before = text.size();
  text += std::exchange(head_, {});
  const std::size_t start = text.size();
  text.resize(start + bytes);
  text.resize(start + gzfread(&text[start], 1, bytes, file_.get()));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw Error(std::strerror(errno));
  if (status != Z_OK) throw Error("its gzip data is damaged or cut short");
  return text.size() > before;
}

std::optional<double> Source::share_read() const {
  if (size_ == 0) return std::nullopt;
  return std::min(1.0, static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_));
}

bool Source::is_plain_file() const { return named_ && size_ > 0 && gzdirect(file_.get()) == 1; }

std::string name_of(const std::filesystem::path& file) {
  return file == "-" ? "standard input" : file.string();
}

}  // namespace table
