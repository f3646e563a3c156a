// The sorting cases on a plugin that has no extension for them.
#include <gtest/gtest.h>

#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

TEST(Kit, APluginAwayFromItsCompanionGetsThePortableSort) {
  const ScratchFolder folder;
  const auto plugin = folder.path() / "omniarray_serial.so";
  std::filesystem::copy_file(build_tree() / "lib/omniarray/omniarray_serial.so", plugin);
  const Outcome outcome =
      Process({build_tree() / "bin/oa-conformance", "--plugin", plugin, "--gtest_filter=Sorting.*"},
              {"OMNIARRAY_PROFILE=1"})
          .finish();
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(mentions(outcome.err, {"argsort:portable"}));
}

}  // namespace
}  // namespace omniarray::test
