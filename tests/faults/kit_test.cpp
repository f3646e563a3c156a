// oa-conformance as the author of a backend runs it.
#include <gtest/gtest.h>

#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

Outcome run_kit(std::vector<std::string> words, std::vector<std::string> environment = {}) {
  words.insert(words.begin(), build_tree() / "bin/oa-conformance");
  environment.insert(environment.end(), {"GTEST_FILTER=*", "GTEST_COLOR=no"});
  return Process(std::move(words), std::move(environment)).finish();
}

std::string plugin(const std::string& name) {
  return build_tree() / "lib/test-faults" / name / ("omniarray_" + name + ".so");
}

/// Whether the first case of the quick kit that the plugin fails is this one.
testing::AssertionResult is_caught(const std::string& name, const std::string& by) {
  const Outcome outcome = run_kit({"--plugin", plugin(name), "--quick", "--gtest_fail_fast"});
  if (outcome.status != 1) {
    return testing::AssertionFailure() << "status " << outcome.status << '\n' << outcome.out;
  }
  return mentions(outcome.out, {"[  FAILED  ] Required." + by + "/" + name, ", 1 failed"});
}

TEST(Faults, AnIgnoredOffsetIsCaught) {
  EXPECT_TRUE(is_caught("ignores_offset", "MapsFollowOffsetsAndStrides"));
  EXPECT_TRUE(is_caught("ignores_copy_offset", "ADownloadStartsAtItsOffset"));
}

TEST(Faults, ADroppedTailIsCaught) {
  EXPECT_TRUE(is_caught("drops_map_tail", "MapsReachTheLastElement"));
  EXPECT_TRUE(is_caught("drops_reduce_tail", "ReductionsReachTheLastElement"));
}

TEST(Faults, ALostNaNIsCaught) { EXPECT_TRUE(is_caught("loses_nan", "NaNIsNeverLost")); }

TEST(Faults, ReturningBeforeACopyEndsIsCaught) {
  EXPECT_TRUE(is_caught("early_upload", "ACopyIsOverWhenItsCallReturns"));
  EXPECT_TRUE(is_caught("early_download", "ACopyIsOverWhenItsCallReturns"));
}

TEST(Faults, PoisonShowsMemoryThatWasNeverWritten) {
  EXPECT_TRUE(is_caught("skips_zeros", "ZerosAreWritten"));
  const Outcome outcome =
      run_kit({"--plugin", plugin("skips_zeros"), "--gtest_filter=*.ZerosAre*"});
  EXPECT_TRUE(mentions(outcome.out, {"100003 wrong", "got " + std::to_string(0x7b7b7b7b)}));
}

TEST(Faults, ABackendThatSupportsNothingFails) {
  EXPECT_TRUE(is_caught("has_nothing", "TheTypesAreDeclaredAndSurviveARoundTrip"));
  const Outcome outcome = run_kit({"--plugin", plugin("has_nothing"), "--gtest_filter=Required.*"});
  EXPECT_TRUE(mentions(outcome.out, {"has_nothing: 0 passed", " 0 skipped"}));
}

TEST(Kit, PassesTheWrapperWithoutAFaultAndUsesEverySlotOperationAndType) {
  const Outcome outcome = run_kit(
      {"--plugin", plugin("sound"), "--gtest_filter=Required.*:Optional.*:Large.MoreKernels*"},
      {"OMNIARRAY_TEST_LARGE=1"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(mentions(outcome.out, {"\nsound: ", " passed, 0 failed, "}));
  EXPECT_EQ(outcome.err, "unused: 0\n");
}

TEST(Kit, CountsWhatIsOptionalAndMissing) {
  const ScratchFolder folder;
  const std::string report = folder.path() / "report.xml";
  const Outcome outcome =
      run_kit({"--quick", "--plugin=" + plugin("modest"), "--gtest_output=xml:" + report});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(mentions(outcome.out, {" passed, 0 failed, ", "  lacks custom kernels: 2 skipped\n",
                                     "  lacks events: 1 skipped\n", "  lacks float64: 1 skipped\n",
                                     "  lacks complex128: 1 skipped\n", "  lacks sort: 1 skipped\n",
                                     "  lacks uint8: 1 skipped\n"}));
  EXPECT_FALSE(mentions(outcome.out, {"SKIPPED ] Required."}));
  EXPECT_TRUE(mentions(read_text(report), {"Float64/modest", R"(name="lacks" value="float64")"}));
}

TEST(Kit, SkipsAnyCaseThatNeedsWhatIsMissing) {
  const Outcome outcome = run_kit({"--plugin", plugin("modest"),
                                   "--gtest_filter=Elementwise.Clip/*:Elementwise.WhereTakesANaN*:"
                                   "Grids.RunEachWorkItemOnce/*"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(mentions(outcome.out, {"modest: 1 passed, 0 failed, 2 skipped\n"
                                     "  lacks custom kernels: 1 skipped\n"
                                     "  lacks float64: 1 skipped\n"}));
}

TEST(Kit, DoesNotRunACaseWhoseFixtureNeedsWhatIsMissing) {
  const Outcome outcome =
      run_kit({"--plugin", plugin("modest"), "--gtest_filter=Wrapping.TwoArrays*"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(mentions(outcome.out, {"  lacks wrapping: 1 skipped\n"}));
}

TEST(Kit, ExcusesOnlyWhatIsMissing) {
  const Outcome outcome = run_kit({"--plugin", plugin("modest_loses_nan"), "--quick"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.out, {"FAILED  ] Required.NaNIsNeverLost", "got 9, expected nan",
                                     " 1 failed", "lacks float64"}));
}

TEST(Kit, QuickNarrowsTheFilter) {
  const Outcome outcome =
      run_kit({"--backend", "serial", "--quick", "--gtest_filter=*Scans*-*Strides*:*EachType*"},
              {"OMNIARRAY_TEST_BACKENDS=absent"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(mentions(outcome.out, {"OK ] Required.ScansReachTheLastElement/serial",
                                     "serial: 1 passed, 0 failed, 0 skipped"}));
}

TEST(Kit, ABackendThatCannotRunFailsWithTheCause) {
  const Outcome absent = run_kit({"--backend", "absent"});
  EXPECT_EQ(absent.status, 1);
  EXPECT_TRUE(mentions(absent.err, {"no backend named 'absent'", "serial"}));

  const ScratchFolder folder;
  write_text(folder.path() / "omniarray_prose.so", std::string(200, 'x'));
  const Outcome prose = run_kit({"--plugin", folder.path() / "omniarray_prose.so"});
  EXPECT_EQ(prose.status, 1);
  EXPECT_TRUE(mentions(prose.err, {"prose cannot run", "cannot be loaded"}));
}

TEST(Kit, ExplainsItsCommandLine) {
  const Outcome help = run_kit({"--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(mentions(help.out, {"--backend NAME", "--plugin FILE", "--quick", "--gtest_filter"}));

  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{"--quack"}, "no option --quack"},
      {{"--quick", "-xy"}, "no option -xy"},
      {{"--gtest_fliter=*"}, "no option --gtest_fliter"},
      {{"serial"}, "'serial' is not an option"},
      {{"--backend"}, "--backend needs a value"},
      {{"--backend", "cuda,serial"}, "one device"},
      {{"--plugin", "omniarray_absent.so"}, "no file 'omniarray_absent.so'"},
      {{"--plugin", build_tree() / "lib/libomniarray.so"}, "must be named omniarray_NAME.so"}};
  for (const auto& [words, message] : mistakes) {
    const Outcome outcome = run_kit(words);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_TRUE(mentions(outcome.err, {message}));
  }
}

}  // namespace
}  // namespace omniarray::test
