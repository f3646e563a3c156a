#include "io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <omniarray/errors.hpp>
#include <random>
#include <utility>

namespace omniarray::detail::io {
namespace {

namespace fs = std::filesystem;

/// Linux's own limit on a chain of symbolic links.
constexpr int max_links = 40;
constexpr std::size_t write_step = 4 << 20;
constexpr const char* access_list = "system.posix_acl_access";

[[noreturn]] void fail_with_errno(std::string_view context, std::string_view action) {
  const int cause = errno;
  throw FileError(
      fmt::format("{}: cannot {}: {}", context, action, std::generic_category().message(cause)));
}

void check_regular(std::string_view context, const struct stat& status) {
  if (S_ISREG(status.st_mode)) return;
  throw FileError(fmt::format("{}: it is {}, not a regular file", context,
                              S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device"));
}

/// Where a chain of symbolic links ends. Nothing need be there.
fs::path follow_links(fs::path path) {
  for (int links = 0; links < max_links; ++links) {
    std::error_code is_no_link;
    const fs::path next = fs::read_symlink(path, is_no_link);
    if (is_no_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// Gives `file` the owner and permissions of `old`, as far as this user and the file system can.
void copy_permissions(const fs::path& old, const struct stat& status, int file) {
  mode_t mode = status.st_mode & ACCESSPERMS;
  if (fchown(file, status.st_uid, status.st_gid) != 0 && fchown(file, -1, status.st_gid) != 0) {
    // The file has another group now, which must gain nothing that others lack.
    mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
  }
  std::string list(std::max<ssize_t>(getxattr(old.c_str(), access_list, nullptr, 0), 0), '\0');
  if (list.empty()) {
    fremovexattr(file, access_list);  // one inherited from the folder
  } else if (getxattr(old.c_str(), access_list, list.data(), list.size()) == std::ssize(list)) {
    fsetxattr(file, access_list, list.data(), list.size(), 0);
  }
  fchmod(file, mode);
}

}  // namespace

Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

InputFile::InputFile(std::string context, const fs::path& path)
    : context_(std::move(context)),
      // Without O_NONBLOCK, opening a pipe would wait for a writer.
      file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (file_.number < 0 || fstat(file_.number, &status) != 0) fail_with_errno(context_, "open it");
  check_regular(context_, status);
  size_ = status.st_size;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> target) const {
  while (!target.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(pread(file_.number, target.data(), target.size(), offset));
    if (count < 0) fail_with_errno(context_, "read it");
    if (count == 0) throw FileError(context_ + ": it was truncated while it was being read");
    offset += count;
    target = target.subspan(count);
  }
}

std::string InputFile::text(std::uint64_t offset, std::uint64_t bytes) const {
  std::string result(std::min(bytes, size_ - std::min(offset, size_)), '\0');
  read(offset, std::as_writable_bytes(std::span(result)));
  return result;
}

Replacement::Temporary::~Temporary() {
  if (!path.empty()) unlink(path.c_str());
}

Replacement::Replacement(std::string context, const fs::path& path)
    : context_(std::move(context)), target_(follow_links(path)) {
  struct stat old {};
  if (stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT || !target_.has_filename()) fail_with_errno(context_, "write it");
    create_temporary(DEFFILEMODE);
    return;
  }
  check_regular(context_, old);
  // A rename would get past a file's being read-only.
  if (faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) != 0)
    fail_with_errno(context_, "write it");
  create_temporary(S_IRUSR | S_IWUSR);
  copy_permissions(target_, old, file_.number);
}

void Replacement::create_temporary(unsigned mode) {
  // mkstemp would not apply the umask, which cannot be read without changing it for all threads.
  std::random_device random;
  fs::path path =
      target_.parent_path() / fmt::format(".omniarray-{:08x}{:08x}.tmp", random(), random());
  file_.number = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file_.number < 0) fail_with_errno(context_, "make a file in its folder");
  temporary_.path = std::move(path);
}

void Replacement::reserve(std::uint64_t bytes) {
  if (fallocate(file_.number, 0, 0, static_cast<off_t>(bytes)) == 0) return;
  // Any other error only says that this file system cannot reserve.
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail_with_errno(context_, "write it");
}

void Replacement::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t step = std::min(bytes.size(), write_step);
    const ssize_t count = TEMP_FAILURE_RETRY(write(file_.number, bytes.data(), step));
    if (count < 0) fail_with_errno(context_, "write it");
    // The disk starts on this while the rest is copied, which leaves less for commit() to wait for.
    if (step > write_step / 2) sync_file_range(file_.number, 0, 0, SYNC_FILE_RANGE_WRITE);
    bytes = bytes.subspan(count);
  }
}

void Replacement::commit() {
  // EINVAL: this file system has nothing to flush.
  if ((TEMP_FAILURE_RETRY(fsync(file_.number)) != 0 && errno != EINVAL) ||
      close(std::exchange(file_.number, -1)) != 0) {
    fail_with_errno(context_, "write it");
  }
  if (rename(temporary_.path.c_str(), target_.c_str()) != 0)
    fail_with_errno(context_, "replace it");
  temporary_.path.clear();
}

}  // namespace omniarray::detail::io
