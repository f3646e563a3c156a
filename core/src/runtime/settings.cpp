#include "runtime/settings.hpp"

#include <atomic>
#include <cstdlib>
#include <map>
#include <omniarray/settings.hpp>

#include "runtime/lifetime.hpp"
#include "runtime/mutex.hpp"
#include "runtime/profiler.hpp"

namespace omniarray {
namespace detail {
namespace {

struct Overrides : std::map<std::string, std::string, std::less<>> {};
/// Every host launch reads a setting, and most programs set none.
std::atomic<bool> has_overrides = false;

void override_setting(const std::string& name, std::string value) {
  const std::scoped_lock lock(mutex(Lock::settings));
  immortal<Overrides>()[name] = std::move(value);
  has_overrides = true;
}

}  // namespace

std::string environment(const std::string& name) {
  const char* value = secure_getenv(name.c_str());
  return value != nullptr ? value : "";
}

std::string setting(std::string_view name) {
  if (has_overrides) {
    const std::scoped_lock lock(mutex(Lock::settings));
    const auto& overrides = immortal<Overrides>();
    if (const auto found = overrides.find(name); found != overrides.end()) return found->second;
  }
  return environment(std::string("OMNIARRAY_").append(name));
}

}  // namespace detail

void set_plugin_path(const std::vector<std::filesystem::path>& folders) {
  std::string joined;
  for (const auto& folder : folders) joined += folder.string() + ':';
  detail::override_setting("PLUGIN_PATH", joined);
}

void set_cache_dir(const std::filesystem::path& folder) {
  detail::override_setting("CACHE_DIR", folder);
}

void set_profile(std::string_view destination) {
  detail::profiler::report_at_exit(std::string(destination));
}

void set_jit(Jit mode) {
  detail::override_setting("JIT", mode == Jit::always  ? "always"
                                  : mode == Jit::never ? "never"
                                                       : "auto");
}

void set_compiler(const std::filesystem::path& program) {
  detail::override_setting("CXX", program);
}

void set_c_compiler(const std::filesystem::path& program) {
  detail::override_setting("CC", program);
}

void set_fortran_compiler(const std::filesystem::path& program) {
  detail::override_setting("FC", program);
}

void set_check(bool is_on) { detail::override_setting("CHECK", is_on ? "1" : "0"); }

std::string_view version() { return OA_VERSION; }

}  // namespace omniarray
