// The main function of every test program.
#include <gtest/gtest.h>

#include <cstdlib>

#include "support/processes.hpp"

namespace {

// Keeps the kernel caches of the library and of the drivers out of the user's home.
void keep_caches_in_build_tree() {
  const std::filesystem::path folder = omniarray::test::build_tree() / "test-cache";
  setenv("OMNIARRAY_CACHE_DIR", (folder / "omniarray").c_str(), 0);
  setenv("POCL_CACHE_DIR", (folder / "pocl").c_str(), 0);
  setenv("CUDA_CACHE_PATH", (folder / "cuda").c_str(), 0);
}

}  // namespace

int main(int argc, char** argv) {
  keep_caches_in_build_tree();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
