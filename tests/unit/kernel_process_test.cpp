// What an application with custom kernels sees of its settings, of fork and of its exit.
#include "support/backends.hpp"
#include "unit/scenarios.hpp"

namespace omniarray::test {
namespace {

Outcome run(const std::string& scenario, std::vector<std::string> environment) {
  return Process({build_tree() / "bin/oa-test-kernel-scenarios", scenario}, std::move(environment))
      .finish();
}

OA_BACKEND_SUITE(KernelApplications);

TEST_P(KernelApplications, FinishTheirLaunchesAndCallbacksBeforeTheyExit) {
  EXPECT_TRUE(prints(run("exit", {"OMNIARRAY_BACKEND=" + GetParam()}), "8"));
}

TEST_P(KernelApplications, TakeChecksFromTheEnvironment) {
  const std::string backend = "OMNIARRAY_BACKEND=" + GetParam();
  EXPECT_TRUE(prints(run("overrun", {backend, "OMNIARRAY_CHECK=1"}),
                     "increment: index 4 is out of range for 'x', which has 4 elements\n"));
  EXPECT_TRUE(prints(run("overrun", {backend, "OMNIARRAY_CHECK=yes"}),
                     "OMNIARRAY_CHECK: 'yes' is neither 0 nor 1\n"));
}

TEST(CustomKernels, AForkedChildIsToldOfPendingLaunchesAndRunsItsOwn) {
  EXPECT_TRUE(prints(run("fork", {"OMNIARRAY_BACKEND=serial"}),
                     "a kernel was still to write this array when the process forked\n"
                     "this launch had not finished when the process forked\n"
                     "child 1\nstatus 0, parent 7\n"));
}

TEST(CustomKernels, WithoutACompilerTheQuestionAndTheErrorsNameTheCure) {
  const Outcome outcome = run("compiler", {"OMNIARRAY_BACKEND=serial", "PATH=/nowhere"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, {"false: install g++", "\nincrement: ", "\nElementwiseKernel: ",
                                     "To fix: install g++"}));
}

TEST(CustomKernels, APluginThatTakesNoSourceSaysSo) {
  const Outcome outcome =
      run("compiler", {"OMNIARRAY_BACKEND=tiny",
                       "OMNIARRAY_PLUGIN_PATH=" + (build_tree() / "lib/test-plugins").string()});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(
      mentions(outcome.out, {"false: use another backend",
                             "increment: the plugin of tiny:0 compiles no custom kernels"}));
}

TEST(CustomKernels, PatternsGiveTheSameBitsOnEveryHostBackendAndThreadCount) {
  const Outcome reference = run("digests", {"OMNIARRAY_BACKEND=serial"});
  ASSERT_EQ(reference.status, 0) << reference.err;
  for (const std::string backend : {"openmp", "tbb"}) {
    for (const std::string threads : {"2", "7"}) {
      if (!is_built(backend)) continue;
      EXPECT_TRUE(
          prints(run("digests", {"OMNIARRAY_BACKEND=" + backend, "OMP_NUM_THREADS=" + threads}),
                 reference.out));
    }
  }
}

}  // namespace
}  // namespace omniarray::test
