#include "runtime/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "runtime/settings.hpp"
#include "runtime/status.hpp"

namespace omniarray::detail {
namespace {

constexpr const char* temporary_cure = "point TMPDIR at a folder with free space";

}  // namespace

std::optional<std::string> read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

bool write_new_file(const std::filesystem::path& path, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return false;
  const bool whole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  return close(file) == 0 && whole;
}

TemporaryFolder::TemporaryFolder() {
  const std::string base = environment("TMPDIR");
  std::string name = std::filesystem::absolute(base.empty() ? "/tmp" : base) / "omniarray-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw StatusError(OA_UNAVAILABLE, "cannot make the folder " + name, temporary_cure);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(std::string_view name, std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  if (!write_new_file(file, bytes)) {
    throw StatusError(OA_UNAVAILABLE, "cannot write " + file.string(), temporary_cure);
  }
  return file;
}

}  // namespace omniarray::detail
