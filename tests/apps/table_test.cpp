#include "table/table.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "shell.hpp"

namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;

table::Table parse(std::string_view text, const table::Options& options = {}) {
  const omniarray::test::Shell shell;
  shell.write("table", text);
  table::Source source(shell.folder() / "table");
  return table::read(source, options);
}

std::vector<double> all_of(const table::Numbers& numbers) {
  std::vector<double> values(numbers.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = numbers[i];
  return values;
}

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

void expect_values(std::string_view text, std::size_t columns, const std::vector<double>& values,
                   const table::Options& options = {}) {
  SCOPED_TRACE(text.substr(0, 200));
  const table::Table parsed = parse(text, options);
  EXPECT_EQ(parsed.columns.size(), columns);
  EXPECT_EQ(parsed.rows, values.size() / columns);
  EXPECT_EQ(all_of(parsed.values), values);
}

void expect_error(std::string_view text, const char* message, const table::Options& options = {}) {
  EXPECT_THAT([&] { parse(text, options); },
              testing::ThrowsMessage<table::Error>(HasSubstr(message)))
      << text.substr(0, 200);
}

TEST(Table, ReadsOneTableHoweverItWasSaved) {
  for (const std::string_view text : {
           "1.5,2\n.28,-4\n7,80",
           "x,y\n1.5,2\n0.28,-4\n7,80\n",
           "\uFEFF1.5,2\r\n0.28,-4\r\n7,80\r\n",
           "1.5,2\r0.28,-4\r7,80\r",
           "\n\n1.5,2\n,\n  \n0.28,-4\n7,80\n\n",
           "1.5 , 2\n0.28, -4\n7,  80 \n",
           "\"x\";\"y, z\"\n1.5;2\n0.28;-4\n7;80\n",
           "x;y\n1,5;2\n0,28;-4\n7;80\n",
           "\"1,5\",\"2\"\n\"0,28\",\" -4 \"\n\"7\",\"80\"\n",
           "sepal length\tpetal length\n1.5\t2\n0.28\t-4\n7\t80\n",
           "1.5D+00 2.0d+00\n2.8D-01 -4.0D+00\n7.0D+00 8.0D+01\n",
           "\"x\" \"y\"\n\"1\" 1.5 2\n\"2\" 0.28 -4\n\"3\" 7 80\n",
           "x\ty\nMazda RX4\t1.5\t2\nFiat\t0.28\t-4\nVolvo\t7\t80\n",
           "      x   y\n0  1.50   2\n1  0.28  -4\n2  7.00  80\n",
           ",400,410\n0,1.5,2\n1,0.28,-4\n2,7,80\n",
           ",2000,2005\na,1.5,2\nb,0.28,-4\nc,7,80\n",
           "     x    y\n   1.5    2\n  0.28   -4\n     7   80  \n",
           "1,5 2\n0,28 -4\n7 80\n",
           "1.5|2\n0.28|-4\n7|80\n",
           "+1.5,2e0\n2.8E-1,\u22124\n7.,080\n",
           "x,y\n1.5,2,,\n0.28,-4,,\n7,80\n",
           "Survey of 2024\n\nx,y\n1.5,2\n0.28,-4\n7,80\n",
           "Survey,\nx,y\n1.5,2\n0.28,-4\n7,80\n",
           "sep=;\n1.5;2\n0.28;-4\n7;80\n",
           "# x y\n1.5 2\n0.28 -4\n7 80\n",
           ",x,y\n0,1.5,2\n1,0.28,-4\n2,7,80\n",
           "1.5,a;b,2\n0.28,c;d,-4\n7,e;f,80\n",
           "1.5,\"one, \"\"two\"\"\nthree\",2\n0.28,,-4\n7,2024-01-02,80\n",
           "sep=;\r\nx;y\r\n1,5;2\r\n0,28;-4\r\n7;80\r\n",
           "1.5\u00a0,2\n0.28,\u00a0-4\n7,80\n",
           "Sample ID,x,y\n17,1.5,2\n4,0.28,-4\n9,7,80\n",
           "% a \"note\n@relation r\n@attribute c {a,b}\n@DATA\n1.5,2,a\n0.28,-4,b\n7,80,a\n",
           "1.5,2\n# a remark\n0.28,-4\n7,80\n%\n",
           ",0,1\n0,1.5,2\n1,0.28,-4\n2,7,80\n",
           "L\xE4nge,y\n1.5,2\n0.28,-4\n7,80\n",
       }) {
    expect_values(text, 2, {1.5, 2, 0.28, -4, 7, 80});
  }
}

TEST(Table, ReadsOneColumnOrOneRow) {
  expect_values("1\n2.5\n", 1, {1, 2.5});
  expect_values("height in 2024\n1\n2.5\n", 1, {1, 2.5});
  expect_values("1,2,3", 3, {1, 2, 3});
  expect_values("x,y\n1,2", 2, {1, 2});
}

TEST(Table, NamesWhatItLeavesOut) {
  const auto parsed = parse("Birds\n,kind,mass,sex,notes\n0,a,5,f,\n1,b,7,NA,\n");
  EXPECT_THAT(all_of(parsed.values), ElementsAre(5, 7));
  EXPECT_THAT(parsed.notes, ElementsAre("skipped the title above line 2",
                                        "left out column 1, which has no name, as row labels",
                                        "left out column 5 (notes), which has no numbers",
                                        "left out text columns 2 (kind), 4 (sex)"));
}

TEST(Table, SelectsColumnsByNumberRangeAndName) {
  const auto text = "a,b,\"c, d\",x-y,b\n1,2,3,4,5\n6,7,8,9,oops\n"sv;
  expect_values(text, 3, {4, 1, 2, 9, 6, 7}, {.columns = "4, 1-2"});
  expect_values(text, 2, {4, 3, 9, 8}, {.columns = "x-y,\"c, d\""});
  expect_error(text, "outside the table, whose columns are 1-5", {.columns = "1-6"});
  expect_error(text, "0 is outside", {.columns = "0"});
  expect_error(text, "runs backwards", {.columns = "3-1"});
  expect_error(text, "column 1 (a) is listed twice", {.columns = "1,a"});
  expect_error(text, "2 columns are named", {.columns = "b"});
  expect_error(text, "\"z\" is not a number, a range", {.columns = "z"});
  expect_error(text, "the list is empty", {.columns = ""});
}

TEST(Table, DropsRowsOnlyForColumnsThatAreRead) {
  const auto text = "x,y,z\n1,2,NA\nn/a,4,5\n6,,7\n8,9,10\n"sv;
  const auto parsed = parse(text, {.columns = "1-2", .drop_missing = true});
  EXPECT_THAT(all_of(parsed.values), ElementsAre(1, 2, 8, 9));
  EXPECT_EQ(parsed.dropped_rows, 2);
  expect_error(text, "line 2, column 3 (z): the value is missing (\"NA\"): give --drop-missing");
  expect_error("1,NA\nNA,2\n", "every row has a missing value", {.drop_missing = true});
  expect_values("NA,NA\n1,2\n", 2, {1, 2}, {.drop_missing = true});
  expect_values("1\t2\t3\n4\t\t6\n", 3, {1, 2, 3}, {.drop_missing = true});
}

TEST(Table, FaultsGiveTheLineAndTheColumn) {
  expect_error("1,2\n\n3,oops\n5,6\n", "line 3, column 2: \"oops\" is not a number");
  expect_error("1,2\n3,oops\n5,6\n", "line 2, column 2", {.drop_missing = true});
  expect_error("1,oops\n3,4\n5,6\n", "line 1, column 2: \"oops\" is not a number");
  expect_error("x,y\nkg,m\n1,2\n3,4\n", "line 2, column 1 (x): \"kg\"");
  expect_error("1,\"a\nb\"\r\n2,c\r\n3x,d\r\n", "line 4, column 1: \"3x\"");
  expect_error("1,a\n2,b\n3,4\n", "line 3, column 2: \"4\" is a number in a column that is mostly");
  expect_error("1,2\n3,1e999\n", "line 2, column 2: \"1e999\" is not a finite number");
  expect_error("1,2\n3,--4\n5,6\n", "line 2, column 2");
  expect_error("1,2\n3,0x10\n5,6\n", "line 2, column 2");
  expect_error("1,2,3\n4,5\n6,7,8\n",
               "line 2, column 3: this row has 2 fields, but the table has 3");
  expect_error("1,2\n3,4\n5,6,7\n", "line 3, column 3: this row has 3 fields");
  expect_error("1,2\n3,4,5\n6,7,8\n", "line 1 has 2 fields, but the rows below have 3");
  expect_error("1,a\n2,\"b\n3,c\n", "line 2, column 2: this quote is never closed");
  expect_error("1,a\n2,\"b\"c\n3,\"d\"\n", "line 2, column 2: a quote is out of place");
  expect_error("a,1\nb,2\nTotal,3\n", "line 3, column 1: \"Total\" marks a summary");
  expect_values("average,1\ngood,2\naverage,3\n", 1, {1, 2, 3});
}

TEST(Table, FindsFaultsBeyondTheRowsThatItSamples) {
  std::string text;
  for (int i = 0; i < 3000; ++i) text += "5;2\n";
  expect_error(text + "3;oops\n", "line 3001, column 2");
  expect_error(repeated("5,,2\n", 3000) + "1,2,3\n",
               "line 3001, column 2: \"2\" is a number in a column that has no values");
  expect_error(text + "3;4;5\n", "line 3001, column 3");
  expect_error(text + "3;4,5\n", "line 3001, column 2: \"4,5\" has thousands separators, or a");
}

TEST(Table, AmbiguityIsAnErrorThatAnOptionCures) {
  const auto commas = "1,234;5\n2,345;6\n"sv;
  expect_error(commas, "give --decimal point or --decimal comma");
  expect_values(commas, 2, {1234, 5, 2345, 6}, {.decimal = '.'});
  expect_values(commas, 2, {1.234, 5, 2.345, 6}, {.decimal = ','});

  const auto points = "1.234;5\n2.345;6\n"sv;
  expect_error(points, "line 1, column 1: the point in \"1.234\" could mark decimals or thousands");
  expect_values(points, 2, {1234, 5, 2345, 6}, {.decimal = ','});

  expect_values("1 234,5;2\n12.345.678;0,5\n", 2, {1234.5, 2, 12345678, 0.5});
  expect_values("\"1,234.5\",2\n\"7,000\",0.5\n", 2, {1234.5, 2, 7000, 0.5});
  expect_values("1.234;2\n7.000;0,5\n", 2, {1234, 2, 7000, 0.5});
  expect_error("0.25,2\n\"7,125\",0.5\n", "line 2, column 1: \"7,125\" has thousands separators");
  expect_error("1,5;2\n1.25;3\n", "line 2, column 1", {.decimal = ','});

  const auto lone = "x\n1,5\n2,25\n"sv;
  expect_error(lone, "could name one column with decimal commas");
  expect_error("1,5\n2,05\n", "line 2: \"2,05\" could be one number or two");
  expect_values(lone, 1, {1.5, 2.25}, {.delimiter = ';'});
  expect_values(lone, 2, {1, 5, 2, 25}, {.delimiter = ','});
  expect_error("x,y\n1,5,2,5\n3,5,4,5\n", "line 1 has 2 fields, but the rows below have 4");

  const auto numbered = "0,1\n1.5,2\n"sv;
  expect_error(numbered, "give --header or --no-header");
  expect_values(numbered, 2, {1.5, 2}, {.header = true});
  expect_values(numbered, 2, {0, 1, 1.5, 2}, {.header = false});
  expect_error("country,2019,2020\nChad,5,9\n", "give --header or --no-header");
  expect_values("0,1,2\n3,4,5\n", 3, {0, 1, 2, 3, 4, 5});

  const auto titled = "Run 7 of the survey\n1.5 2\n3 4\n"sv;
  expect_error(titled, "give --skip 1");
  expect_values(titled, 2, {1.5, 2, 3, 4}, {.skip = 1});
}

TEST(Table, MergesTabsOnlyWhereManyRowsShowThatTheyAlign) {
  expect_error("1\t\t3\t\n\t5\t6\n7\t8\n", "line 1: the extra tabs");
  const auto ragged = "x\ty\tz\n1\t2\t3\n4\t\t6\t7\n7\t8\t9\n"sv;
  expect_error(ragged, "line 3: the extra tabs could line the columns up");
  expect_values(ragged, 3, {1, 2, 3, 4, 6, 7, 7, 8, 9}, {.delimiter = ' '});
  const auto aligned = parse(repeated("1.5\t2\n0.28\t\t-4\n7\t80\n", 4));
  EXPECT_EQ(aligned.columns.size(), 2);
  EXPECT_THAT(aligned.notes, ElementsAre(HasSubstr("runs of tabs, as on line 2")));
}

TEST(Table, AsksAboutAFirstRowOfNumbersThatIsUnlikeTheRest) {
  for (const std::string names : {"2000,2005,2010", "2021,2020,2019", "1,2,3", "400,410,420",
                                  "400.2,411.7,419.9", "7157,672,1956"}) {
    const std::string text = "name," + names + "\na,0.1,0.2,0.3\nb,0.2,0.3,0.5\nc,0.3,0.1,0.2\n";
    expect_error(text, "give --header or --no-header");
    EXPECT_EQ(parse(text, {.header = true}).rows, 3);
    EXPECT_EQ(parse(text, {.header = false}).rows, 4);
  }
  expect_error("0\n99.5\n101.25\n100.5\n", "give --header or --no-header");
  expect_error("0,1\n15,200\n25,300\n72,100\n", "give --header or --no-header");
  expect_error("name;400,5;401;401,5\na;0,1;0,2;0,4\nb;0,2;0,3;0,5\nc;0,3;0,1;0,2\n", "--header");
  for (const auto text : {"0\n-0.5\n1.25\n0.5\n"sv, "0\n1\n1\n1\n"sv, "0,1\n3,0\n0,4\n2,2\n"sv}) {
    EXPECT_THAT(parse(text).notes, ElementsAre(HasSubstr("read line 1 as data: give --header")));
  }
  for (const auto text : {"0\n1\n2\n3\n4\n5\n"sv, "0,0\n5.5,7.5\n5.6,7.1\n5.2,7.7\n"sv,
                          "1950,2010\n1931,1999\n1960,2020\n1944,2001\n"sv,
                          "5,3\n5.1,3.5\n4.9,3.1\n4.7,2.9\n"sv, "1,2,3\n4,5,6\n7,8,9\n"sv}) {
    const auto parsed = parse(text);
    EXPECT_EQ(parsed.rows, std::ranges::count(text, '\n')) << text;
    EXPECT_THAT(parsed.notes, ElementsAre()) << text;
  }
}

TEST(Table, AsksAboutRowLabelsThatCouldBeData) {
  const auto shuffled = "a b\n9 1.5 2.5\n4 3.5 4.5\n"sv;
  expect_error(shuffled, "--header if the first column holds row labels");
  expect_error("a,1\nb,2,3\nc,4,5\n", "line 1 has 2 fields, but the rows below have 3");
  expect_values(shuffled, 2, {1.5, 2.5, 3.5, 4.5}, {.header = true});
  expect_values("a b\n1 5 2\n2 3 4\n", 1, {2, 4}, {.columns = "b"});
  expect_values("\"x\"\n\"1\" 2.5\n\"2\" 7\n", 1, {2.5, 7});
}

TEST(Table, AsksAboutPointsThatMixWithWholeNumbersAsThousandsDo) {
  const auto text = "a\tb\n1.234\t980\n2.500\t1.100\n750\t12.300\n"sv;
  expect_error(text, "could mark decimals or thousands");
  expect_values(text, 2, {1234, 980, 2500, 1100, 750, 12300}, {.decimal = ','});
  expect_values("a\tb\n1.234\t980\n2.500\t7\n", 2, {1.234, 980, 2.5, 7});
}

TEST(Table, TakesAnEmptyRowOfOneColumnAsAMissingValue) {
  for (const auto text : {"x\n1\n\n5\n8\n\n"sv, "x\n1\n\"\"\n5\n8\n"sv}) {
    expect_error(text, "line 3, column 1 (x): the value is missing");
    const auto parsed = parse(text, {.drop_missing = true});
    EXPECT_THAT(all_of(parsed.values), ElementsAre(1, 5, 8));
    EXPECT_EQ(parsed.dropped_rows, 1);
    EXPECT_EQ(parsed.row_kinds.rows(), 4);
  }
  const std::string rows = repeated("5\n", 300'000);
  expect_error(rows + "\n5\n", "line 300001, column 1");
  EXPECT_EQ(parse(rows + repeated("\n", 600'000)).row_kinds.rows(), 300'000);
}

TEST(Table, PointsOutOddRows) {
  EXPECT_THAT(parse("x,y\n1,2\n,\n,\n3,4\n,\n").notes,
              ElementsAre("line 3 and 1 more: skipped a row of empty cells"));
  EXPECT_THAT(parse("n,a\nfoo,1\n\",3\n\",5\nbar,7\n").notes,
              testing::Contains(HasSubstr("line 3: a field in quotes runs over several lines")));
  EXPECT_THAT(parse("n,a\nfoo,1\nSubtotal,1\nbar,7\n").notes,
              testing::Contains(HasSubstr("line 3: a row is labelled as a total")));
}

TEST(Table, PointsOutNumbersThatAreNotMeasurements) {
  std::string text = "n,day,zip,price,acid\n";
  for (int i = 0; i < 12; ++i)
    text += fmt::format("{},202401{},0{},$4.50,{}\n", i + 1, 28 - i, 2100 - i, i % 3);
  const auto parsed = parse(text);
  EXPECT_EQ(parsed.columns.size(), 4);
  EXPECT_THAT(parsed.notes, ElementsAre(HasSubstr("1 (n) counts up in ones"),
                                        HasSubstr("2 (day) seems to hold dates"),
                                        HasSubstr("3 (zip) seems to hold codes"),
                                        HasSubstr("4 (price), whose numbers have units")));
  expect_values("userId,x\n5,1\n9,2\n", 2, {5, 1, 9, 2}, {.columns = "1-"});
  expect_values("id,x\n0.5,1\n9,2\n", 2, {0.5, 1, 9, 2});
}

TEST(Table, RefusesARowOfTotalsUnlessItIsToldWhatToDo) {
  const std::string rows = "1,20\n3,10\n2,30\n4,15\n";
  expect_error(rows + "10,75\n\n", "line 5 holds the sums of the rows above it");
  expect_values(rows + "10,75\n\n", 2, {1, 20, 3, 10, 2, 30, 4, 15}, {.skip_last = 1});
  EXPECT_EQ(parse(rows + "10,75\n", {.skip_last = 0}).rows, 5);
  EXPECT_EQ(parse(rows + "10,76\n").rows, 5);
  expect_error("a,x,1\nb,y,2\n,TOTAL:,3\n", "line 3, column 2");
  expect_error(rows + "Source: a survey\n", "--skip-last");
  EXPECT_EQ(parse(repeated(rows, 60'000) + "Note\n\nSource\n,\n", {.skip_last = 2}).rows, 240'000);
}

TEST(Table, SetsWeightsApart) {
  const auto text = "x,w,y\n1,0.5,2\nNA,1,3\n4,2,5\n"sv;
  const auto parsed = parse(text, {.weights = "w", .drop_missing = true});
  EXPECT_THAT(all_of(parsed.values), ElementsAre(1, 2, 4, 5));
  EXPECT_THAT(all_of(parsed.weights), ElementsAre(0.5, 2));
  expect_values(text, 1, {2, 3, 5}, {.columns = "2-3", .weights = "2"});
  expect_error("x,w\n1,2\n3,-1\n", "line 3, column 2 (w): the weight -1 is negative",
               {.weights = "w"});
}

/// Rows in every form that either scanner takes, over several blocks, with what they should give.
struct Mixture {
  explicit Mixture(std::string_view ending) {
    constexpr std::array words{
        "a", "", "\"b,c\"", " \"d\" ", "\"e\"\"f\"", "\"g{0}1,2,3{0}\"", "\"{0}\"\"{0}{0}\""};
    constexpr std::array numbers{"{}", " {} ", "\"{}\"", "+{}", "{}e0"};
    std::mt19937 random(1);
    text = fmt::format("x,word,y{}", ending);
    for (int i = 0; i < 120'000; ++i) {
      const auto number = [&](double value) {
        return fmt::format(fmt::runtime(numbers[random() % numbers.size()]), value);
      };
      const unsigned draw = random() % 50;
      kinds.push_back(draw == 0  ? table::RowKind::blank
                      : draw < 3 ? table::RowKind::left_out
                                 : table::RowKind::kept);
      if (draw == 1) text += ",,";
      if (draw == 2) text += "NA,a,1";
      if (draw > 2) {
        values.insert(values.end(), {i / 4.0, i % 7 * 1.0});
        text += number(i / 4.0) + ',';
        text += fmt::format(fmt::runtime(words[random() % words.size()]), ending) + ',';
        text += number(i % 7);
      }
      text += ending;
    }
  }

  std::string text;
  std::vector<double> values;
  std::vector<table::RowKind> kinds;
};

TEST(Table, CutsBlocksOnlyBetweenRecords) {
  for (const std::string_view ending : {"\n", "\r\n", "\r"}) {
    const Mixture mixture(ending);
    const auto parsed = parse(mixture.text, {.drop_missing = true});
    EXPECT_TRUE(all_of(parsed.values) == mixture.values);
    ASSERT_EQ(parsed.row_kinds.size(), mixture.kinds.size());
    for (std::size_t i = 0; i < mixture.kinds.size(); ++i)
      ASSERT_EQ(parsed.row_kinds[i], mixture.kinds[i]);

    const std::string place =
        fmt::format("line {}, column 3", std::ranges::count(mixture.text, ending[0]) + 1);
    for (const std::string_view fault : {"1,a,oops", "1,a,2\"", "1,a,\"2"}) {
      expect_error(fmt::format("{0}{1}{2}{0}", mixture.text, fault, ending), place.c_str(),
                   {.drop_missing = true});
    }
  }
}

TEST(Table, KeepsFloat32OnlyWhileItLosesNoDigit) {
  const table::Options least{.precision = table::Precision::least};
  const std::string rows = repeated("5.1,-0.000123456\n9999999,0.12345679\n3e-9,255\n", 40'000);
  const table::Table narrow = parse(rows, least);
  EXPECT_FALSE(narrow.values.is_wide());
  EXPECT_TRUE(all_of(narrow.values) == all_of(parse(rows).values));
  for (const char* fine : {"16777217", "1000000.11", "0.1234567891", "1e39", "1e-50"}) {
    const std::string text = fmt::format("{0}{1},1\n{0}", rows, fine);
    const table::Table wide = parse(text, least);
    EXPECT_TRUE(wide.values.is_wide()) << fine;
    EXPECT_TRUE(all_of(wide.values) == all_of(parse(text).values)) << fine;
  }
  expect_error("1\n1e39\n", "line 2, column 1: \"1e39\" is too large for float32",
               {.precision = table::Precision::float32});
}

TEST(Table, RefusesWhatHasNoNumbers) {
  expect_error("", "no rows of data");
  expect_error("kind,Delta 15 N\n", "no row has a number");
  expect_error("PK\3\4", "a workbook");
  expect_error("\n \n", "no rows of data");
  expect_error("1,2\n", "no rows of data", {.header = true});
  expect_error("\"x\";\"y\"\n", "no row has a number");
  expect_error(
      "\xFF\xFE"
      "1\0,\0"sv,
      "UTF-16");
}

}  // namespace
