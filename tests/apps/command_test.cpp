#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "shell.hpp"
#include "support/backends.hpp"

namespace {

using nlohmann::json;
using oa::test::Outcome;
using oa::test::program;
using oa::test::Shell;
using testing::AllOf;
using testing::HasSubstr;

json parse_output(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(outcome.out);
}

class KMeansCommand : public testing::Test {
 protected:
  KMeansCommand() { shell.write("points.csv", "x,y,kind\n0,0,a\n0,2,a\n9,0,b\n9,2,b\n"); }

  [[nodiscard]] Outcome run(const std::string& arguments, const std::string& before = "") const {
    return shell.run(fmt::format("{} {} {}", before, program("oa-kmeans"), arguments));
  }

  static void expect_refusal(const Outcome& outcome, const testing::Matcher<std::string>& message) {
    EXPECT_THAT(outcome.status, AllOf(testing::Gt(0), testing::Lt(128)));
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, message);
  }

  Shell shell;
};

TEST_F(KMeansCommand, PrintsJsonAndKeepsNotesOutOfIt) {
  const Outcome outcome = run("points.csv -k 2 --restarts 3 --seed 010 --json");
  const json result = parse_output(outcome);
  EXPECT_EQ(result["backend"], "serial");
  EXPECT_EQ(result["device"], "serial:0");
  EXPECT_EQ(result["dtype"], "float64");
  EXPECT_EQ(result["rows"], 4);
  EXPECT_EQ(result["columns"], 2);
  EXPECT_EQ(result["k"], 2);
  EXPECT_EQ(result["seed"], 10);
  EXPECT_EQ(result["inertia"], 4);
  EXPECT_GE(result["iterations"], 1);
  EXPECT_GT(result["seconds_per_iteration"], 0);
  EXPECT_THAT(result["centres"], testing::UnorderedElementsAre(json{0, 1}, json{9, 1}));
  EXPECT_EQ(outcome.err, "oa-kmeans: left out text column 3 (kind)\n");
}

TEST_F(KMeansCommand, PrintsASummary) {
  const Outcome outcome = run("points.csv -k 2");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("serial:0"), HasSubstr("columns     1-2\n"),
                                 HasSubstr("inertia     4\n"), HasSubstr("2  9, 1\n")));
}

TEST_F(KMeansCommand, PassesOnTheReadersOptions) {
  shell.write("odd.txt", "a \"title\n7;8\n1.000,5;1\nNA;2\n1.002,5;3\n");
  const json result =
      parse_output(run("- -k 1 --skip 1 --header --delimiter semicolon --decimal comma --columns 1 "
                       "--drop-missing --json",
                       "cat odd.txt |"));
  EXPECT_EQ(result["centres"][0][0], 1001.5);
  EXPECT_EQ(result["dropped_rows"], 1);
  shell.write("counts.csv", "0,1\n1.5,2\n");
  EXPECT_EQ(parse_output(run("counts.csv -k 1 --no-header --json"))["rows"], 2);
}

TEST_F(KMeansCommand, WarnsOfResultsThatFallShort) {
  shell.write("pairs.csv", "0\n0\n1\n1\n");
  const Outcome duplicates = run("pairs.csv -k 3 --json");
  EXPECT_EQ(parse_output(duplicates)["inertia"], 0);
  EXPECT_THAT(duplicates.err, HasSubstr("only 2 of the points are distinct"));
  EXPECT_THAT(run("points.csv -k 2 --max-iter 1").err, HasSubstr("still moving"));
}

TEST_F(KMeansCommand, RefusesBadInput) {
  expect_refusal(run("absent.csv -k 2"), HasSubstr("absent.csv: No such file"));
  expect_refusal(run(". -k 2"), HasSubstr("a folder"));
  expect_refusal(run("points.csv"), HasSubstr("-k is required"));
  expect_refusal(run("points.csv -k 0"), HasSubstr("0 is not a whole number from 1"));
  expect_refusal(run("points.csv -k 2.5"), HasSubstr("2.5 is not a whole number"));
  expect_refusal(run("points.csv -k 5"), HasSubstr("more than the number of points, 4"));
  expect_refusal(run("points.csv -k 2 --seed=-1"), HasSubstr("--seed"));
  expect_refusal(run("points.csv -k 2 --tol nan"), HasSubstr("tolerance"));
  expect_refusal(run("points.csv -k 2 --columns 2-3"),
                 HasSubstr("points.csv: line 2, column 3 (kind): \"a\" is not a number"));
  expect_refusal(run("points.csv -k 2 >/dev/full"), HasSubstr("cannot write"));
}

TEST_F(KMeansCommand, DoesNotFallBackFromABackendThatCannotRun) {
  expect_refusal(run("points.csv -k 2", "OMNIARRAY_BACKEND=opnemp"),
                 AllOf(HasSubstr("opnemp"), HasSubstr("serial")));
  expect_refusal(run("points.csv -k 2", "CUDA_VISIBLE_DEVICES= OMNIARRAY_BACKEND=cuda"),
                 AllOf(HasSubstr("cuda"), HasSubstr("serial")));
}

TEST(InfoCommand, ListsEachBackendWithItsDevicesOrItsCause) {
  const Shell shell;
  const std::string command = "CUDA_VISIBLE_DEVICES= " + program("oa-info");
  const json info = parse_output(shell.run(command + " --json"));
  const std::string text = shell.run(command).out;
  EXPECT_EQ(info["default"], "serial:0");
  EXPECT_THAT(text, HasSubstr("default device: serial:0"));
  ASSERT_FALSE(info["backends"].empty());
  for (const json& backend : info["backends"]) {
    EXPECT_EQ(backend["usable"], !backend["devices"].empty());
    for (const json& device : backend["devices"]) {
      EXPECT_THAT(device["dtypes"], testing::Contains("float32"));
      EXPECT_THAT(text, HasSubstr(device["id"].get<std::string>()));
    }
    if (backend["usable"]) continue;
    EXPECT_THAT(text, AllOf(HasSubstr(backend["cause"].get<std::string>()),
                            HasSubstr(backend["cure"].get<std::string>())));
  }
}

TEST(InfoCommand, StillListsWhenTheRequestedBackendCannotRun) {
  const Outcome outcome = Shell().run("OMNIARRAY_BACKEND=opnemp " + program("oa-info"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("default device: none"), HasSubstr("serial:0")));
  EXPECT_THAT(outcome.err, HasSubstr("opnemp"));
}

/// Public data sets, whose least inertia is known or is the best that many starts found.
class RealData : public oa::test::BackendTest {
 protected:
  void expect_inertia(const char* file, const char* arguments, int rows, double inertia,
                      double tolerance) const {
    const char* folder = std::getenv("OMNIARRAY_TEST_DATA");
    if (folder == nullptr || *folder == '\0') {
      GTEST_SKIP() << "set OMNIARRAY_TEST_DATA to a folder that holds " << file;
    }
    const json result = parse_output(Shell().run(
        fmt::format("OMNIARRAY_BACKEND={} {} {} {} --json", device().id(), program("oa-kmeans"),
                    oa::test::word(std::filesystem::absolute(folder) / file), arguments)));
    EXPECT_EQ(result["device"], device().id());
    EXPECT_EQ(result["rows"], rows);
    EXPECT_NEAR(result["inertia"].get<double>(), inertia, tolerance * inertia);
  }
};
OA_INSTANTIATE_FOR_BACKENDS(RealData);

TEST_P(RealData, Iris) {
  expect_inertia("iris-uci.csv", "-k 3 --restarts 50", 150, 78.940841, 1e-6);
}

TEST_P(RealData, Wine) {
  expect_inertia("wine.csv", "-k 3 --columns 1-13 --restarts 50", 178, 2370689.6868, 1e-6);
}

TEST_P(RealData, Digits) {
  expect_inertia("digits.csv", "-k 10 --columns 1-64 --restarts 50", 1797, 1165119.08, 1e-3);
}

TEST_P(RealData, WineQuality) {
  expect_inertia("winequality-red.csv", "-k 3 --columns 1-11 --restarts 50", 1599, 395284.80, 1e-3);
}

TEST_P(RealData, Penguins) {
  expect_inertia("penguins_raw.csv", "-k 3 --columns 10-13 --drop-missing --restarts 100", 342,
                 29178323.56, 1e-6);
}

}  // namespace
