// The programs that time kernels beside a plain loop.
#include "common/comparison.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "embedded/logistic.cl.hpp"
#include "shell.hpp"
#include "support/backends.hpp"

namespace {

using oa::test::program;
using oa::test::Shell;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

/// The lines of the output that start with a method's name.
std::vector<std::string> rows_of(const std::string& output, const std::string& method) {
  std::vector<std::string> rows;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(method)) rows.push_back(line);
  }
  return rows;
}

double number_after(const std::string& output, const std::string& label) {
  const std::size_t at = output.find(label);
  return at == std::string::npos ? NAN : std::stod(output.substr(at + label.size()));
}

class Comparisons : public oa::test::BackendTest {
 protected:
  /// Runs a program, each of whose methods must be right at each size.
  oa::test::Outcome run(const std::string& name, const std::vector<int>& sizes,
                        const std::vector<std::string>& methods) {
    oa::test::Outcome outcome =
        shell.run(fmt::format("OMNIARRAY_PROFILE=1 OMNIARRAY_BACKEND={} {} -n {}", GetParam(),
                              program(name), fmt::join(sizes, " ")));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, testing::StartsWith(device().id()));
    EXPECT_THAT(rows_of(outcome.out, "plain loop"), SizeIs(sizes.size()));
    for (const std::string& method : methods) {
      EXPECT_THAT(rows_of(outcome.out, method), AllOf(SizeIs(sizes.size()), Each(EndsWith(" ok"))));
    }
    return outcome;
  }

  Shell shell;
};
OA_INSTANTIATE_FOR_BACKENDS(Comparisons);

TEST_P(Comparisons, MatmulHandlesWholeAndPartTiles) {
  run("oa-matmul", {10, 64, 68}, {"naive kernel", "tiled kernel", "array code"});
}

TEST_P(Comparisons, LogisticCopiesNothingOnACpu) {
  const auto outcome =
      run("oa-logistic", {100'003}, {"loop kernel", "unrolled kernel", "array code"});
  const bool is_cpu = device().info().kind == oa::DeviceKind::cpu;
  for (const char* method : {"loop kernel", "unrolled kernel"}) {
    EXPECT_THAT(rows_of(outcome.out, method),
                ElementsAre(EndsWith(is_cpu ? " 0  ok" : " 1600048  ok")));
  }
  if (!is_cpu) return;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("unrolled"), Not(HasSubstr("upload"))));
  if (device().backend() != "opencl") {
    EXPECT_THAT(outcome.err, Not(HasSubstr("download")));
  }
}

TEST_P(Comparisons, LogisticWrapsIn32Bits) {
  constexpr int n = 4096;
  std::vector<std::int32_t> input(n);
  std::vector<std::int32_t> expected(n);
  for (int i = 0; i < n; ++i) {
    std::int32_t x = input[i] = i * 8191;
    for (int round = 0; round < 10; ++round) {
      const auto bits = static_cast<std::uint32_t>(x);
      x = static_cast<std::int32_t>(22 * bits * (bits + 1)) % 6700417;
    }
    expected[i] = x;
  }
  ASSERT_THAT(expected, testing::Contains(testing::Lt(0))) << "nothing wrapped";

  const oa::KernelSource source(std::string(embedded::logistic_cl), {.options = "-D T=int"});
  for (const char* name : {"loop", "unrolled"}) {
    std::vector<std::int32_t> output(n);
    source.kernel(name)(n, n, oa::in(input), oa::out(output));
    EXPECT_EQ(output, expected) << name;
  }
}

TEST_P(Comparisons, PairdistCountsEachPairOnce) {
  const auto outcome = run("oa-pairdist", {5000, 2, 3, 38, 39}, {"array code", "custom kernel"});
  // Robbins' constant is the mean distance in a unit cube.
  EXPECT_NEAR(number_after(outcome.out, "mean distance: "), 0.6617, 0.01);
  // The table of these pairs would take 100 MB. Drivers take more than that by themselves.
  if (device().backend() != "opencl" && device().backend() != "cuda") {
    EXPECT_LT(number_after(outcome.out, "peak memory of the process: "), 50);
  }
}

TEST_P(Comparisons, NativeKMeansAgreesWithThePlainLoop) {
  run("example-native-kmeans", {3000}, {"native update"});
}

TEST(ComparisonCommand, NamesEachPhase) {
  const std::string output = Shell().run(program("oa-logistic") + " 10").out;
  EXPECT_THAT(output, testing::ContainsRegex("device +array +bytes *\nmethod +set-up +compile "
                                             "+set-up +execution +read-back +release +total"));
}

TEST(ComparisonCommand, HasHelpAndRefusesBadSizes) {
  const Shell shell;
  EXPECT_THAT(shell.run(program("oa-matmul") + " --help").out, HasSubstr("10 128 1028"));
  EXPECT_THAT(shell.run(program("oa-logistic") + " --help").out, HasSubstr("33554432"));
  for (const char* size : {"1", "-5", "2.5", "many", "10000001", "99999999999999999999"}) {
    const auto outcome = shell.run(fmt::format("{} --size={}", program("oa-pairdist"), size));
    EXPECT_THAT(outcome.status, AllOf(testing::Gt(0), testing::Lt(128)));
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(size), HasSubstr("from 2 to 10000000")));
  }
}

TEST(ComparisonCommand, SaysWhyItCannotRun) {
  const Shell shell;
  const auto outcome = shell.run("OMNIARRAY_CXX=/nonexistent " + program("oa-matmul") + " 10");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("OMNIARRAY_CXX"));
}

TEST(ComparisonCommand, FailsIfAResultIsWrong) {
  const auto run = [](std::int64_t size) {
    apps::Stopwatch watch("guess");
    watch.verify([&] { return size != 2; });
    return apps::Results{"A problem", {watch.finish()}};
  };
  const char* name = "program";
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int status = apps::run_command(
      {.program = name, .default_sizes = {1, 2, 3}, .min_size = 1, .max_size = 3, .run = run}, 1,
      &name);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("at size 2, the guess disagrees"));
  EXPECT_THAT(rows_of(testing::internal::GetCapturedStdout(), "guess"),
              ElementsAre(EndsWith("ok"), EndsWith("WRONG"), EndsWith("ok")));
  EXPECT_EQ(status, 1);
}

}  // namespace
