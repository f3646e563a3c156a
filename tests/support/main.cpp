// The main function of every test program but oa-conformance.
#include <gtest/gtest.h>

#include "support/caches.hpp"

int main(int argc, char** argv) {
  omniarray::test::keep_caches_in_build_tree();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
