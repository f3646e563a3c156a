#include <fmt/ranges.h>

#include "kmeans_command.hpp"
#include "support/backends.hpp"

namespace {

using nlohmann::json;
using oa::test::KMeansCommand;
using oa::test::Outcome;
using oa::test::parse_output;
using oa::test::program;
using oa::test::Shell;
using testing::AllOf;
using testing::DoubleNear;
using testing::HasSubstr;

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
                                 HasSubstr("inertia     4\n"), HasSubstr("share  x  y\n"),
                                 HasSubstr("2   50.0%  9  1\n")));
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

TEST_F(KMeansCommand, StartsFromWhereItIsTold) {
  // These lead to the worse of the two stable results, which k-means++ would seldom find.
  shell.write("start.csv", ",y,x\n0,0,4\n1,2,4\n");
  const json result = parse_output(run("points.csv --init start.csv --json"));
  EXPECT_EQ(result["inertia"], 81);
  EXPECT_EQ(result["centres"], (json{{4.5, 0}, {4.5, 2}}));
  EXPECT_EQ(parse_output(run("points.csv -k 2 --init random --restarts 20 --json"))["inertia"], 4);
  expect_refusal(run("points.csv --init start.csv -k 3"), HasSubstr("start.csv holds 2 centres"));
  expect_refusal(run("points.csv --init start.csv --restarts 2"), HasSubstr("--restarts"));
  shell.write("wide.csv", "1,5,2\n4,3,8\n");
  expect_refusal(run("points.csv --init wide.csv"), HasSubstr("the centres have 3 columns, but 2"));
}

TEST_F(KMeansCommand, TakesWeightsFromAColumnOrAFile) {
  shell.write("weighed.csv", "x,w\n0,3\nNA,5\n\n4,1\n");
  shell.write("weights.txt", "3\n5\n1\n");
  for (const char* how : {"--weights w", "--columns x --weights-file weights.txt"}) {
    const json result =
        parse_output(run(fmt::format("weighed.csv -k 1 --drop-missing --json {}", how)));
    EXPECT_EQ(result["centres"][0], json{1});
    EXPECT_EQ(result["inertia"], 12);
  }
  expect_refusal(run("points.csv -k 1 --weights-file weights.txt"),
                 HasSubstr("the data needs 4 rows"));
}

TEST_F(KMeansCommand, IsRightWhereFloat32IsNot) {
  shell.write("close.csv", "-1.0001\n-0.9999\n0.9999\n1.0001\n");
  EXPECT_THAT(inertia("close.csv -k 2"), DoubleNear(4e-8, 1e-18));
  EXPECT_THAT(inertia("close.csv -k 2 --dtype float32"), DoubleNear(4.0013e-8, 1e-12));
  shell.write("far.csv", "1e9\n1000000001\n1000000010\n1000000011\n");
  EXPECT_EQ(inertia("far.csv -k 2"), 1);

  // Tables this large are held in float32 at first.
  const auto fit_large = [&](const char* rows) {
    std::string text;
    for (int i = 0; i < 150'000; ++i) text += rows;
    shell.write("large.csv", text);
    return parse_output(run("large.csv -k 2 --json"));
  };
  const json near = fit_large("0.1,0\n0.3,0\n10.1,9\n10.3,9\n");
  EXPECT_EQ(near["dtype"], "float32");
  EXPECT_NEAR(near["inertia"].get<double>(), 6000, 0.03);
  for (const char* rows : {"500000.1,0\n500000.3,0\n500010.1,9\n500010.3,9\n",
                           "1000.1,0\n1000.3,0\n-1000.1,9\n-1000.3,9\n"}) {
    const json far = fit_large(rows);
    EXPECT_EQ(far["dtype"], "float64");
    EXPECT_NEAR(far["inertia"].get<double>(), 6000, 1e-4);
  }
}

TEST_F(KMeansCommand, StandardizesWithoutMergingPoints) {
  save<float>("apart.npy", {0, 0, 0.001F, 0.001F, 1e6, 1e6}, {6});
  const json result = parse_output(run("apart.npy -k 3 --standardize --json"));
  EXPECT_EQ(result["sizes"], (json{2, 2, 2}));
}

TEST_F(KMeansCommand, RefusesToRoundIntegersWhereThatMatters) {
  constexpr std::int64_t now = 1'700'000'000'000'000'000;
  for (const std::int64_t step : {1, 1'000'000'001}) {
    const std::vector times{now, now + step, now + 100 * step, now + 101 * step};
    save("times.npy", times, {4});
    shell.write("times.csv", fmt::format("{}\n", fmt::join(times, "\n")));
    for (const std::string file : {"times.npy", "times.csv"}) {
      if (step > 1) {
        EXPECT_NEAR(inertia(file + " -k 2"), 1e18, 1e12);
        continue;
      }
      for (const char* how : {" -k 2", " -k 2 --standardize"}) {
        expect_refusal(run(file + how),
                       AllOf(HasSubstr("float64 cannot hold"), HasSubstr("least value")));
      }
    }
  }
  shell.write("close.csv", fmt::format("{}\n{}\n", now, now + 1));
  EXPECT_EQ(inertia("close.csv -k 1 --dtype float64"), 0);
}

TEST_F(KMeansCommand, IsNotStoppedEarlyByAFarPoint) {
  // From these centres, the border between two halves of a line takes several moves to settle.
  std::vector<double> values(1'100'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i % 1000);
  values.back() = 1e9;
  save("far.npy", values, {std::ssize(values)});
  shell.write("start.csv", "1\n2\n1e9\n");
  const json result = parse_output(run("far.npy --init start.csv --json"));
  EXPECT_NEAR(result["centres"][0][0].get<double>(), 249.5, 5);
  EXPECT_NEAR(result["centres"][1][0].get<double>(), 749.5, 5);
  EXPECT_EQ(result["converged"], true);
}

TEST_F(KMeansCommand, GivesTheSameResultOnAnyNumberOfRanks) {
  if (shell.run("command -v mpirun").status != 0 ||
      shell.run(fmt::format("ls $(dirname {})/../lib/libomniarray_mpi.so", program("oa-kmeans")))
              .status != 0) {
    GTEST_SKIP() << "this needs mpirun, and a build with MPI";
  }
  std::vector<double> values;
  std::string text = "x,y\n";
  for (int i = 0; i < 200; ++i) {
    values.insert(values.end(), {i % 41 == 7 ? NAN : i * 37 % 101 * 1.0, i * 53 % 89 * 1.0});
    text += fmt::format("{},{}\n{}", values[2 * i], values[2 * i + 1], i % 33 == 0 ? "\n" : "");
  }
  save("many.npy", values, {200, 2});
  shell.write("many.csv", text);
  constexpr auto launch =
      "mpirun --allow-run-as-root --oversubscribe --quiet --mca btl self,vader -n 3";
  for (const char* file : {"many.npy", "many.csv"}) {
    const std::string fit =
        fmt::format("{} -k 5 --drop-missing --standardize --json --plot p.svg --labels ", file);
    const json alone = parse_output(run(fit + "alone.csv"));
    const json shared = parse_output(run(fit + "shared.csv", launch));
    EXPECT_EQ(shared["ranks"], 3);
    EXPECT_EQ(shared["dropped_rows"], 5);
    EXPECT_NEAR(shared["inertia"].get<double>(), alone["inertia"].get<double>(), 1e-9);
    EXPECT_EQ(contents("shared.csv"), contents("alone.csv"));
  }
  expect_refusal(run("many.npy -k 5", launch),
                 "oa-kmeans: many.npy: row 8, column 1: the value is missing (NaN): give "
                 "--drop-missing to skip such rows\n");
  save<double>("one.npy", {1, 2, 3}, {3});
  save<double>("longer.npy", {1, 2, 3, 4}, {4});
  save<double>("stale.npy", {1, 2, 4}, {3});
  for (const char* other : {"longer.npy", "stale.npy"}) {
    expect_refusal(
        run(fmt::format("one.npy -k 2 : -n 1 {} {} -k 2", program("oa-kmeans"), other), launch),
        HasSubstr("ranks 0 and 3 see different files"));
  }
}

TEST_F(KMeansCommand, StreamsWhatIsOverTheDevicesLimit) {
  if (run("points.csv -k 1", "OMNIARRAY_BACKEND=openmp").status != 0)
    GTEST_SKIP() << "this needs the openmp backend";
  const auto fit = [&](const char* limit) {
    return parse_output(
        run(fmt::format("- -k 3 --json {}", limit), "seq 9000 | OMNIARRAY_BACKEND=openmp"));
  };
  const json whole = fit("");
  const json streamed = fit("--device-memory 32KiB");
  EXPECT_EQ(whole["streamed"], false);
  EXPECT_EQ(streamed["streamed"], true);
  EXPECT_EQ(streamed["sizes"], whole["sizes"]);
}

TEST_F(KMeansCommand, WarnsOfResultsThatFallShort) {
  shell.write("pairs.csv", "0\n0\n1\n1\n");
  const Outcome duplicates = run("pairs.csv -k 3 --json");
  EXPECT_EQ(parse_output(duplicates)["inertia"], 0);
  EXPECT_THAT(duplicates.err, HasSubstr("only 2 of the points are distinct"));
  EXPECT_THAT(run("points.csv -k 2 --max-iter 1").err, HasSubstr("still moving"));
  shell.write("units.csv", "g,m\n1000,1\n3000,2\n");
  EXPECT_THAT(run("units.csv -k 1").err, HasSubstr("column 1 (g) has over 99% of the variance"));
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
