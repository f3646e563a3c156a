#include "runtime/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <map>

#include "runtime/lifetime.hpp"
#include "runtime/mutex.hpp"
#include "runtime/services.hpp"
#include "runtime/settings.hpp"
#include "runtime/status.hpp"
#include "runtime/text.hpp"

namespace omniarray {
namespace detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_prefix = "omniarray_";

/// By path, and by the file that shadows it, if any. Guarded by Lock::settings.
struct Registry : std::map<std::pair<fs::path, fs::path>, Plugin> {};

/// Taken when the core is loaded, since the path may be relative to a working folder that changes.
const fs::path& bundled_folder = *new fs::path([] {
  std::error_code ignored;
  return fs::weakly_canonical(boost::dll::this_line_location(ignored), ignored).parent_path() /
         "omniarray";
}());

const char* missing_slot(const oa_plugin& table) {
#define OA_REQUIRE(slot) \
  if (table.slot == nullptr) return #slot;
  OA_REQUIRE(name)
  OA_REQUIRE(list_devices)
  OA_REQUIRE(describe_device)
  OA_REQUIRE(open_device)
  OA_REQUIRE(allocate)
  OA_REQUIRE(deallocate)
  OA_REQUIRE(upload)
  OA_REQUIRE(download)
  OA_REQUIRE(compile)
  OA_REQUIRE(launch)
  OA_REQUIRE(release_kernel)
  OA_REQUIRE(synchronize)
  if (table.record_event != nullptr) {
    OA_REQUIRE(elapsed)
    OA_REQUIRE(query_event)
    OA_REQUIRE(release_event)
  }
#undef OA_REQUIRE
  return nullptr;
}

/// A full-size copy of the plugin's table. Throws the reason for refusing it.
oa_plugin checked_table(const oa_plugin* offered, const std::string& name) {
  const auto refusal = [](const std::string& cause) {
    return StatusError(OA_FAILED, cause, "rebuild the plugin against this omniarray, or remove it");
  };
  if (offered == nullptr) throw refusal("it is not a plugin: it gives no oa_plugin_entry table");
  if (offered->abi_major != OA_ABI_MAJOR) {
    throw refusal(fmt::format("it has plugin ABI version {}.{}, and this library has {}.{}",
                              offered->abi_major, offered->abi_minor, OA_ABI_MAJOR, OA_ABI_MINOR));
  }
  oa_plugin table{};
  std::memcpy(&table, offered, std::min<std::size_t>(offered->struct_size, sizeof table));
  if (const char* slot = missing_slot(table)) {
    throw refusal(fmt::format("it lacks the slot '{}'", slot));
  }
  if (table.name != name) {
    throw StatusError(OA_FAILED, fmt::format("it calls itself '{}'", table.name),
                      fmt::format("rename the file to {}{}.so", file_prefix, table.name));
  }
  return table;
}

std::vector<fs::path> plugin_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    const std::string name = file->path().filename();
    if (name.starts_with(file_prefix) && name.ends_with(".so")) files.push_back(file->path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

void Plugin::load() {
  try {
    if (!shadowed_by_.empty()) {
      throw StatusError(OA_UNAVAILABLE,
                        shadowed_by_.string() + " has the same name and comes first",
                        "remove one of the two");
    }
    const auto library = std::make_shared<boost::dll::shared_library>(
        path_, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
    library_ = library;
    using Entry = const oa_plugin*();
    table_ = checked_table(
        library->has("oa_plugin_entry") ? library->get<Entry>("oa_plugin_entry")() : nullptr,
        name_);
    is_usable_ = true;
  } catch (const StatusError& error) {
    cause_ = error.cause;
    cure_ = error.cure;
  } catch (const std::system_error& error) {
    cause_ = error.what();
    // Boost wraps the dynamic loader's message, which is the part that helps.
    constexpr std::string_view opening = "(dlerror: ";
    if (const auto at = cause_.find(opening); at != std::string::npos) {
      cause_ = cause_.substr(at + opening.size(), cause_.rfind(')') - at - opening.size());
    }
    cause_ = "it cannot be loaded: " + cause_;
    cure_ = "install the library that it lacks, or remove the file";
  }
}

void Plugin::start() {
  if (table() == nullptr) return;
  try {
    std::uint32_t count = 0;
    call_slot({}, table_.list_devices, &services, &count);
    if (count == 0) throw StatusError(OA_UNAVAILABLE, "it has no device");
    for (std::uint32_t index = 0; index < count; ++index) devices_.emplace_back(table_, index);
    has_started_ = true;
    return;
  } catch (const StatusError& error) {
    cause_ = error.cause;
    cure_ = error.cure;
  } catch (const MemoryError& error) {
    cause_ = error.what();
  }
  devices_.clear();
}

const oa_plugin* Plugin::table() {
  std::call_once(loading_, [this] { load(); });
  return is_usable_ ? &table_ : nullptr;
}

std::deque<DeviceState>& Plugin::devices() {
  std::call_once(starting_, [this] { start(); });
  return devices_;
}

std::vector<Plugin*> find_plugins() {
  std::vector<Plugin*> plugins;
  for (const fs::path& folder : plugin_search_path()) {
    for (const fs::path& file : plugin_files(folder)) {
      const std::string name = file.stem().string().substr(file_prefix.size());
      const auto earlier = std::ranges::find(plugins, name, &Plugin::name);
      const fs::path rival = earlier != plugins.end() ? (*earlier)->path() : fs::path();
      const std::scoped_lock lock(mutex(Lock::settings));
      plugins.push_back(
          &immortal<Registry>().try_emplace({file, rival}, name, file, rival).first->second);
    }
  }
  return plugins;
}

std::vector<Plugin*> known_plugins() {
  const std::scoped_lock lock(mutex(Lock::settings));
  std::vector<Plugin*> plugins;
  for (auto& [path, plugin] : immortal<Registry>()) plugins.push_back(&plugin);
  return plugins;
}

}  // namespace detail

std::vector<std::filesystem::path> plugin_search_path() {
  std::vector<std::string> listed = detail::split(detail::setting("PLUGIN_PATH"), ':');
  listed.push_back(detail::bundled_folder);
  std::vector<std::filesystem::path> folders;
  for (const std::string& entry : listed) {
    std::error_code error;
    const auto folder =
        std::filesystem::weakly_canonical(std::filesystem::absolute(entry, error), error);
    if (!error && std::ranges::find(folders, folder) == folders.end()) folders.push_back(folder);
  }
  return folders;
}

}  // namespace omniarray
