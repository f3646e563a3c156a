#include "library.hpp"

namespace omniarray::cuda {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_major = 11;

// The empty one stands for the loader's own search.
std::vector<fs::path> search_folders() {
  std::vector<fs::path> folders{file_holding(&search_folders).parent_path(), ""};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    const char* root = std::getenv(variable);
    if (root == nullptr || !fs::path(root).is_absolute()) continue;
    folders.push_back(fs::path(root) / "lib64");
    folders.push_back(fs::path(root) / "lib");
  }
  folders.emplace_back("/usr/local/cuda/lib64");
  folders.emplace_back("/opt/cuda/lib64");
  return folders;
}

}  // namespace

Library find_library(std::string_view stem, int driver_major, const char* cure) {
  const std::vector<fs::path> folders = search_folders();
  for (int major = driver_major; major >= oldest_major; --major) {
    const bool has_minor = major == 11 && stem == "libnvrtc";
    const std::string name = fmt::format("{}.so.{}{}", stem, major, has_minor ? ".2" : "");
    for (const fs::path& folder : folders) {
      if (Library library(folder / name); library) return library;
    }
    if (Library library(fmt::format("/usr/local/cuda-{}/lib64/{}", major, name)); library) {
      return library;
    }
  }
  std::string places = "the library path";
  for (const fs::path& folder : folders) places += folder.empty() ? "" : ", " + folder.string();
  throw sdk::Failure(OA_UNAVAILABLE,
                     fmt::format("no {}.so of CUDA {} to {} could be loaded from {}", stem,
                                 oldest_major, driver_major, places),
                     cure);
}

}  // namespace omniarray::cuda
