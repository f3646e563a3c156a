#include <dlfcn.h>

#include <filesystem>
#include <omniarray/sdk/companion.hpp>

namespace omniarray::sdk {

void* find_in_companion(std::string_view name, const char* symbol) {
  // The core loads a plugin by its absolute path.
  Dl_info plugin{};
  if (dladdr(reinterpret_cast<void*>(&find_in_companion), &plugin) == 0) return nullptr;
  const auto file = std::filesystem::path(plugin.dli_fname).replace_filename(name).concat(".so");
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, symbol) : nullptr;
}

}  // namespace omniarray::sdk
