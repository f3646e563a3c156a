// What an application sees of each backend from its start to its exit.
#include "support/backends.hpp"
#include "unit/scenarios.hpp"

namespace omniarray::test {
namespace {

class Applications : public BackendTest {
 protected:
  static Outcome run(const std::string& scenario) {
    return run_scenario(scenario, {"OMNIARRAY_BACKEND=" + GetParam(), "OMP_NUM_THREADS=4"});
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Applications);

TEST_P(Applications, StaticArraysOutliveMain) { EXPECT_TRUE(prints(run("statics"), "")); }

TEST_P(Applications, KeepTheirSignalHandlers) { EXPECT_TRUE(prints(run("signals"), "")); }

TEST_P(Applications, AForkedChildComputesOrIsRefusedButNeverHangs) {
  EXPECT_TRUE(prints(run("fork"), ""));
}

TEST_P(Applications, ConcurrentCallersShareOneSetOfWorkers) {
  if (device().info().kind != DeviceKind::cpu) GTEST_SKIP() << "a GPU has no worker threads";
  const Outcome outcome = run("workers");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LE(std::stoi(outcome.out), std::max(4, device().info().compute_units) + 1);
}

}  // namespace
}  // namespace omniarray::test
