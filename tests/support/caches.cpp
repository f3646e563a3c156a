#include "support/caches.hpp"

#include <cstdlib>

#include "support/processes.hpp"

namespace omniarray::test {

bool is_installed() { return !exists(build_tree() / "CTestTestfile.cmake"); }

void keep_caches_in_build_tree() {
  if (is_installed()) return;
  const std::filesystem::path folder = build_tree() / "test-cache";
  setenv("OMNIARRAY_CACHE_DIR", (folder / "omniarray").c_str(), 0);
  setenv("POCL_CACHE_DIR", (folder / "pocl").c_str(), 0);
  setenv("CUDA_CACHE_PATH", (folder / "cuda").c_str(), 0);
}

}  // namespace omniarray::test
