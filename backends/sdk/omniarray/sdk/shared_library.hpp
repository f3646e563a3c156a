// Shared libraries that are loaded at run time, so that a plugin loads without them.
#pragma once

#include <dlfcn.h>
#include <fmt/core.h>

#include <omniarray/sdk/backend.hpp>
#include <string>
#include <variant>

namespace omniarray::sdk {

/// It is never unloaded: it may have threads of its own.
class SharedLibrary {
 public:
  /// A bare name is looked for on the library path, which includes the plugin's own run path.
  explicit SharedLibrary(const std::string& path)
      : SharedLibrary(path, dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {}
  /// Takes what the loader has just returned.
  SharedLibrary(std::string path, void* handle) : path_(std::move(path)), handle_(handle) {
    if (handle_ == nullptr) problem_ = dlerror();
  }

  explicit operator bool() const { return handle_ != nullptr; }
  /// The loader's reason for failing.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  /// Throws OA_UNAVAILABLE if the library or the symbol is missing.
  template <class Symbol>
  void bind(Symbol*& address, const char* symbol, const char* cure) const {
    if (handle_ == nullptr) throw Failure(OA_UNAVAILABLE, problem_, cure);
    address = reinterpret_cast<Symbol*>(dlsym(handle_, symbol));
    if (address == nullptr) {
      throw Failure(OA_UNAVAILABLE, fmt::format("{} is too old: it lacks {}", path_, symbol), cure);
    }
  }

 private:
  std::string path_;
  void* handle_;
  std::string problem_;
};

/// The process's one `Api`, whose constructor loads a library. If that throws a Failure, every call
/// does, and the search is not repeated.
template <class Api>
const Api& loaded_once() {
  using Outcome = std::variant<Api, Failure>;
  // Never destroyed, since the destructors of an application's statics may still compute.
  static const Outcome* const outcome = [] {
    try {
      return new Outcome(std::in_place_type<Api>);
    } catch (const Failure& failure) {
      return new Outcome(std::in_place_type<Failure>, failure);
    }
  }();
  if (const Failure* failure = std::get_if<Failure>(outcome)) throw Failure(*failure);
  return std::get<Api>(*outcome);
}

}  // namespace omniarray::sdk
