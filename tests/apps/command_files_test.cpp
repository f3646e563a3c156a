// The files that oa-kmeans reads, other than text tables, and those that it writes.
#include <csignal>

#include "kmeans_command.hpp"

namespace {

namespace oa = omniarray;
using nlohmann::json;
using oa::test::KMeansCommand;
using oa::test::parse_output;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(KMeansCommand, ReadsNpyAndGzipFromAFileOrAPipe) {
  const std::vector<std::uint8_t> values{0, 0, 0, 2, 9, 0, 9, 2};
  save("bytes.npy", values, {4, 2});
  save("images.npy", values, {4, 1, 2});
  save<double>("by-column.npy", {0, 0, 9, 9, 0, 2, 0, 2}, {2, 4});
  oa::save(shell.folder() / "by-column.npy", load("by-column.npy").T());
  for (const std::string file : {"bytes.npy", "images.npy", "by-column.npy", "points.csv"}) {
    SCOPED_TRACE(file);
    EXPECT_EQ(inertia(file + " -k 2"), 4);
    EXPECT_EQ(inertia("- -k 2", "cat " + file + " |"), 4);
    EXPECT_EQ(inertia("packed -k 2", "gzip <" + file + " >packed &&"), 4);
    EXPECT_EQ(inertia(file + " -k 1 --columns 2"), 4);
    EXPECT_EQ(inertia(file + " -k 1 --weights 1"), 18);
  }
  expect_refusal(run("- -k 2", "gzip <points.csv | head -c -4 |"), HasSubstr("cut short"));
  expect_refusal(run("- -k 2", "head -c -4 bytes.npy |"),
                 AllOf(HasSubstr("standard input: "), Not(HasSubstr("/proc"))));
  save<float>("gap.npy", {1, NAN, 3}, {3});
  expect_refusal(run("gap.npy -k 1"), HasSubstr("gap.npy: row 2, column 1: the value is missing"));
  EXPECT_EQ(run("gap.npy -k 1 --drop-missing --labels -").out, "0\n-1\n0\n");
}

TEST_F(KMeansCommand, KeepsLabelsBesideTheirRows) {
  shell.write("gaps.csv", "Title\n\nx,y\n0,0\n\nNA,1\n9,2\n,\n0,2\n\n");
  shell.write("start.csv", "0,0\n9,9\n");
  const std::string fit = "gaps.csv --init start.csv --drop-missing --labels ";
  EXPECT_EQ(run(fit + "labels.csv").status, 0);
  EXPECT_EQ(contents("labels.csv"), "\n\ncluster\n0\n\n-1\n1\n-1\n0\n");
  EXPECT_EQ(run(fit + "-").out, contents("labels.csv"));
  EXPECT_EQ(run(fit + "labels.npy").status, 0);
  EXPECT_THAT(load("labels.npy").to_vector<int>(), ElementsAre(0, -1, 1, -1, 0));

  // More rows than are written at a time.
  std::string rows;
  std::string labels;
  for (int i = 0; i < 100'000; ++i) {
    rows += i % 7 == 3 ? "?,1\n" : i % 3 == 0 ? "9,9\n" : "0,0\n";
    labels += i % 7 == 3 ? "-1\n" : i % 3 == 0 ? "1\n" : "0\n";
  }
  shell.write("long.csv", rows);
  EXPECT_TRUE(run("long.csv --predict start.csv --drop-missing --labels -").out == labels);
}

TEST_F(KMeansCommand, WritesHeadingsThatStayTextAndReadsThemBack) {
  shell.write("odd.csv", "=1+1,2019,\"a,\"\"b\",'c,NA\n1,2,3,4,0.1\n");
  EXPECT_EQ(run("odd.csv --header -k 1 --centres centres.csv").status, 0);
  EXPECT_EQ(contents("centres.csv"), "'=1+1,'2019,\"a,\"\"b\",''c,'NA\n1,2,3,4,0.1\n");
  shell.write("new.csv", "NA,more,'c,\"a,\"\"b\",2019,=1+1\n0.1,7,4,3,2,4\n");
  EXPECT_EQ(inertia("new.csv --header --predict centres.csv"), 9);
  expect_refusal(run("points.csv --predict centres.csv"),
                 HasSubstr("the centres have a column \"=1+1\""));

  shell.write("dates.csv", "Jan 5,SEPT2,TRUE,mark2,May\n1,2,3,4,5\n");
  EXPECT_EQ(run("dates.csv -k 1 --centres -").out, "'Jan 5,'SEPT2,'TRUE,mark2,May\n1,2,3,4,5\n");

  EXPECT_EQ(run("points.csv -k 1 --centres centres.npy").status, 0);
  EXPECT_EQ(load("centres.npy").shape(), (oa::Shape{1, 2}));
  EXPECT_THAT(load("centres.npy").to_vector<double>(), ElementsAre(4.5, 1));
}

TEST_F(KMeansCommand, PredictsWithTheScaleOfTheFit) {
  shell.write("fit.csv", "g,m,flat\n1000,1,7\n3000,5,7\n");
  // Nearer to the second centre in grams, and to the first in deviations of 1000 g and 2 m.
  shell.write("new.csv", "g,m,flat\n2500,1,7\n");
  for (const std::string file : {"centres.csv", "centres.tsv", "centres.npy"}) {
    const json fit =
        parse_output(run("fit.csv --init fit.csv --standardize --json --centres " + file));
    EXPECT_EQ(fit["centres"], (json{{1000, 1, 7}, {3000, 5, 7}}));
    const json prediction = parse_output(run("new.csv --json --predict " + file));
    EXPECT_EQ(prediction["sizes"], (json{1, 0}));
    EXPECT_EQ(prediction["inertia"], 2.25);
  }
  EXPECT_EQ(contents("centres.csv"),
            "g [scale 1000],m [scale 2],flat [scale 1]\n1000,1,7\n3000,5,7\n");
  EXPECT_EQ(run("new.csv --predict fit.csv --labels -").out, "cluster\n1\n");
  expect_refusal(run("new.csv --predict fit.csv --standardize"), HasSubstr("records no scales"));
}

TEST_F(KMeansCommand, ChecksOutputsBeforeItReads) {
  const std::string before = contents("points.csv");
  expect_refusal(run("points.csv -k 2 --labels ./points.csv"), HasSubstr("would replace an input"));
  expect_refusal(run("- -k 2 --centres link <points.csv", "ln -s points.csv link &&"),
                 HasSubstr("would replace an input"));
  expect_refusal(run("absent.csv -k 2 --labels a.csv --centres ./a.csv"),
                 HasSubstr("another output"));
  expect_refusal(run("absent.csv -k 2 --labels nowhere/a.csv"), HasSubstr("nowhere/a.csv"));
  expect_refusal(run("absent.csv -k 2 --plot a.png"), HasSubstr("must end in .svg"));
  expect_refusal(run("absent.csv -k 2 --labels a.xlsx"), HasSubstr("name a .csv"));
  expect_refusal(run("absent.csv -k 2 --labels - --json"), HasSubstr("only one of"));
  EXPECT_EQ(contents("points.csv"), before);
  EXPECT_EQ(shell.run("LC_ALL=C ls -A").out, ".err\n.out\nlink\npoints.csv\n");
}

TEST_F(KMeansCommand, LeavesOldFilesAsTheyWereIfASignalComesWhileItWrites) {
  shell.write("labels.csv", "old");
  // The limit on a file's size sends its signal in the midst of the labels.
  EXPECT_EQ(run("- -k 2 --centres centres.csv --labels labels.csv",
                "ulimit -c 0 && ulimit -f 8 && seq 20000 |")
                .status,
            128 + SIGXFSZ);
  EXPECT_EQ(contents("labels.csv"), "old");
  EXPECT_EQ(shell.run("LC_ALL=C ls -A").out, ".err\n.out\nlabels.csv\npoints.csv\n");
}

TEST_F(KMeansCommand, PlotsEscapedTextInABoundedSize) {
  std::string text = "<b>&,L\xE4nge\x1B\n";
  for (int i = 0; i < 50'000; ++i) text += fmt::format("{},{}\n", i % 97, i % 89);
  shell.write("many.csv", text);
  EXPECT_EQ(run("many.csv -k 2 --max-iter 1 --plot p.svg").status, 0);
  const std::string svg = contents("p.svg");
  EXPECT_THAT(svg, AllOf(HasSubstr(">&lt;b&gt;&amp;<"), HasSubstr(">L\uFFFDnge\uFFFD<"),
                         HasSubstr("10000 of 50000 rows")));
  EXPECT_LT(svg.size(), 1'000'000);
}

TEST_F(KMeansCommand, PlotsOnPrincipalAxes) {
  // Variances of 9 along (1, 2, 2) and 1 along (2, 1, -2).
  shell.write("tilted.csv", "5,7,4\n1,5,8\n-1,-5,-8\n-5,-7,-4\n");
  EXPECT_EQ(run("tilted.csv -k 2 --plot p.svg").status, 0);
  EXPECT_THAT(contents("p.svg"),
              AllOf(HasSubstr("axis 1 (90.0% of"), HasSubstr("axis 2 (10.0% of")));

  shell.write("same.csv", "1,1,1\n1,1,1\n");
  for (const std::string columns : {"1", "1-2", "1-3"}) {
    EXPECT_EQ(run("same.csv -k 1 --plot p.svg --columns " + columns).status, 0);
    EXPECT_THAT(contents("p.svg"),
                AllOf(HasSubstr("</svg>"), Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  }
}

}  // namespace
