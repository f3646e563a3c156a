// Finding the libraries of the CUDA Toolkit.
#pragma once

#include <filesystem>
#include <omniarray/sdk/shared_library.hpp>

namespace omniarray::cuda {

using Library = sdk::SharedLibrary;

/// The newest release of a library, such as "libnvrtc", that a driver for this major version of
/// CUDA can run. Throws, with the places where it looked and with `cure`, if there is none.
Library find_library(std::string_view stem, int driver_major, const char* cure);

template <class Function>
std::filesystem::path file_holding(Function* function) {
  Dl_info info{};
  return dladdr(reinterpret_cast<void*>(function), &info) != 0 ? info.dli_fname : "";
}

}  // namespace omniarray::cuda
