// A shared library that is loaded at run time, so that the plugin loads without it.
#pragma once

#include <dlfcn.h>
#include <fmt/core.h>

#include <omniarray/sdk/backend.hpp>
#include <string>

namespace omniarray::cuda {

/// It is never unloaded: a driver may have threads of its own.
class Library {
 public:
  explicit Library(std::string path)
      : path_(std::move(path)), handle_(dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) problem_ = dlerror();
  }

  explicit operator bool() const { return handle_ != nullptr; }
  /// The loader's reason for failing.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  template <class Function>
  void bind(Function*& function, const char* symbol, const char* cure) const {
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    if (function == nullptr) {
      throw sdk::Failure(OA_UNAVAILABLE, fmt::format("{} is too old: it lacks {}", path_, symbol),
                         cure);
    }
  }

 private:
  std::string path_;
  void* handle_;
  std::string problem_;
};

}  // namespace omniarray::cuda
