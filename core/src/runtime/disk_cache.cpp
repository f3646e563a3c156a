#include "runtime/disk_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "runtime/files.hpp"
#include "runtime/profiler.hpp"
#include "runtime/settings.hpp"

namespace omniarray::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t size_cap = 256 << 20;
/// The folder's size is checked at a process's first store, and at each such number after it.
constexpr unsigned stores_per_check = 64;
constexpr std::string_view extension = ".oakernel";
constexpr std::size_t digest_size = 32;

/// Covers the entry's name too, so that a file under the wrong name is refused.
std::string checksum(const fs::path& entry, std::string_view payload) {
  return digest(entry.filename().string() + digest(payload));
}

fs::path configured_folder() {
  if (fs::path chosen = setting("CACHE_DIR"); !chosen.empty()) return chosen;
  if (const fs::path xdg = environment("XDG_CACHE_HOME"); xdg.is_absolute()) {
    return xdg / "omniarray";
  }
  const fs::path home = environment("HOME");
  return home.empty() ? home : home / ".cache" / "omniarray";
}

/// Entries are run as code, so only what no other user can have written is trusted.
bool is_private(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Empty if there is none that can be trusted.
fs::path usable_folder() {
  const fs::path folder = configured_folder() / "";
  std::error_code ignored;
  fs::create_directories(folder.parent_path().parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  return is_private(folder) ? folder : fs::path();
}

std::optional<std::string> load(const fs::path& entry) {
  std::optional<std::string> bytes = is_private(entry) ? read_file(entry) : std::nullopt;
  if (!bytes || bytes->size() < digest_size) return std::nullopt;
  std::string payload = bytes->substr(digest_size);
  if (!bytes->starts_with(checksum(entry, payload))) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  return payload;
}

/// Removes the entries that were used longest ago. Files that are not entries are left alone.
void enforce_cap(const fs::path& folder) {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    if (file->path().extension() != extension) continue;
    const std::uintmax_t size = file->file_size(error);
    if (!error) entries.emplace_back(file->last_write_time(error), size, file->path());
  }
  std::ranges::sort(entries, std::greater{});
  std::uintmax_t total = 0;
  for (const auto& [time, size, path] : entries) {
    total += size;
    if (total > size_cap) fs::remove(path, error);
  }
}

void store(const fs::path& entry, const std::string& payload) {
  static std::atomic<unsigned> stores = 0;
  const unsigned number = stores++;
  const fs::path draft = fmt::format("{}.{}-{}{}", entry.string(), getpid(), number, extension);
  std::error_code ignored;
  if (write_new_file(draft, checksum(entry, payload) + payload)) fs::rename(draft, entry, ignored);
  fs::remove(draft, ignored);
  if (number % stores_per_check == 0) enforce_cap(entry.parent_path());
}

}  // namespace

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string cached_build(std::string_view name, std::string_view key,
                         const std::function<std::string()>& build,
                         const std::function<bool(std::string_view)>& is_current) {
  const fs::path folder = usable_folder();
  const fs::path entry = folder / (digest(key) += extension);
  if (!folder.empty()) {
    std::optional<std::string> payload = load(entry);
    if (payload && (!is_current || is_current(*payload))) return std::move(*payload);
  }
  const double start = now();
  std::string payload = build();
  profiler::note_compile(name, start);
  if (!folder.empty()) store(entry, payload);
  return payload;
}

}  // namespace omniarray::detail
