// The expected texts are NumPy 2.4's.
#include <iomanip>
#include <limits>
#include <locale>
#include <numeric>
#include <sstream>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class T>
std::string str(const T& value) {
  std::ostringstream text;
  text << value;
  return text.str();
}

template <class T>
std::string scalar(T value) {
  return str(asarray<T>({value}, {}));
}

/// Holds 0, 1, 2 and so on.
Array counting(const Shape& shape) {
  std::vector<int> values(element_count(shape));
  std::iota(values.begin(), values.end(), 0);
  return asarray(values, shape);
}

OA_BACKEND_SUITE(Printing);

TEST_P(Printing, AlignsEachPartOfComplexNumbers) {
  using Single = std::complex<float>;
  using Double = std::complex<double>;
  EXPECT_EQ(str(asarray<Single>({{1, 2}, {3.5, -4.25}, 100})),
            "[  1. +2.j     3.5-4.25j 100. +0.j  ]");
  EXPECT_EQ(scalar(Single(1e7, 0.1F)), "(1e+07+0.1j)");
  EXPECT_EQ(str(asarray<Double>({{nan, inf}, {1.5, -1}, {-inf, nan}})),
            "[ nan+infj  1.5 -1.j -inf+nanj]");
  EXPECT_EQ(str(asarray<Double>({{1e10, 1}, {1, 1e-7}})), "[1.e+10+1.e+00j 1.e+00+1.e-07j]");
  EXPECT_EQ(scalar(Double(1, -inf)), "(1-infj)");
  EXPECT_EQ(scalar(Double(0, -0.0)), "-0j");
  EXPECT_EQ(scalar(Double(-0.0, 1)), "(-0+1j)");
}

TEST_P(Printing, PadsWholeNumbersAndBools) {
  EXPECT_EQ(str(asarray({1, -20, 300})), "[  1 -20 300]");
  EXPECT_EQ(str(asarray<std::int8_t>({-128, 65})), "[-128   65]");
  EXPECT_EQ(str(asarray<std::uint64_t>({UINT64_MAX})), "[18446744073709551615]");
  EXPECT_EQ(str(asarray<std::int64_t>({INT64_MIN})), "[-9223372036854775808]");
  EXPECT_EQ(str(asarray({true, false})), "[ True False]");
  EXPECT_EQ(str(asarray({true})), "[ True]");
}

TEST_P(Printing, AlignsRealsAtThePoint) {
  EXPECT_EQ(str(asarray({1.0, -0.0})), "[ 1. -0.]");
  EXPECT_EQ(str(asarray({0.5, -12.25, 100.0})), "[  0.5  -12.25 100.  ]");
  EXPECT_EQ(str(asarray({2.0 / 3, 0.1 + 0.2, 0.999999999})), "[0.66666667 0.3        1.        ]");
  EXPECT_EQ(str(asarray({0.1F, 1.0F / 3})), "[0.1        0.33333334]");
  EXPECT_EQ(str(asarray({1.0 / 512, 3.0 / 512})), "[0.00195312 0.00585938]");
}

TEST_P(Printing, SwitchesToScientificNotation) {
  EXPECT_EQ(str(asarray({1.0, 1000.0})), "[   1. 1000.]");
  EXPECT_EQ(str(asarray({1.0, 1001.0})), "[1.000e+00 1.001e+03]");
  EXPECT_EQ(str(asarray({99999999.0})), "[99999999.]");
  EXPECT_EQ(str(asarray({1e8})), "[1.e+08]");
  EXPECT_EQ(str(asarray({999999.0F})), "[999999.]");
  EXPECT_EQ(str(asarray({1e6F})), "[1.e+06]");
  EXPECT_EQ(str(asarray({1e-4F})), "[0.0001]");
  EXPECT_EQ(str(asarray({0.0, -9.5e-5})), "[ 0.0e+00 -9.5e-05]");
  EXPECT_EQ(str(asarray({1.5, 9.999999999e99})), "[1.5e+000 1.0e+100]");
  EXPECT_EQ(str(asarray({1e-5F, 1.0F / 3})), "[9.9999997e-06 3.3333334e-01]");
}

TEST_P(Printing, FitsInNanAndInfinity) {
  EXPECT_EQ(str(asarray({nan, -nan, inf})), "[nan nan inf]");
  EXPECT_EQ(str(asarray({1.0, -inf})), "[  1. -inf]");
  EXPECT_EQ(str(asarray({nan, 1.125})), "[  nan 1.125]");
  EXPECT_EQ(str(asarray({inf, 1.5e10})), "[    inf 1.5e+10]");
}

TEST_P(Printing, ShowsEveryDigitOfAScalar) {
  EXPECT_EQ(scalar(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(scalar(-0.0), "-0.0");
  EXPECT_EQ(scalar(1e15), "1000000000000000.0");
  EXPECT_EQ(scalar(1e16), "1e+16");
  EXPECT_EQ(scalar(1e-4), "0.0001");
  EXPECT_EQ(scalar(1e-4F), "1e-04");
  EXPECT_EQ(scalar(1.5e6F), "1.5e+06");
  EXPECT_EQ(scalar(-inf), "-inf");
  EXPECT_EQ(scalar(true), "True");
  EXPECT_EQ(scalar(-7), "-7");
}

TEST_P(Printing, NestsAxes) {
  EXPECT_EQ(str(counting({2, 0, 3})), "[]");
  EXPECT_EQ(str(counting({1, 1, 1})), "[[[0]]]");
  EXPECT_EQ(str(counting({2, 3}).T()), "[[0 3]\n [1 4]\n [2 5]]");
  EXPECT_EQ(str(counting({2, 2, 2, 1})),
            "[[[[0]\n   [1]]\n\n  [[2]\n   [3]]]\n\n\n [[[4]\n   [5]]\n\n  [[6]\n   [7]]]]");
}

TEST_P(Printing, WrapsLines) {
  EXPECT_EQ(str(counting({26})),
            "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]");
  EXPECT_EQ(str(counting({1, 1, 24})),
            "[[[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22\n   23]]]");
  EXPECT_EQ(str(asarray({1.0 / 3, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0})),
            "[0.33333333 1.         2.         3.         4.         5.\n 6.        ]");
}

TEST_P(Printing, SummarisesOverAThousandElements) {
  EXPECT_EQ(str(counting({1000})).find("..."), std::string::npos);
  EXPECT_EQ(str(counting({1001})), "[   0    1    2 ...  998  999 1000]");
  EXPECT_EQ(str(flip(counting({501, 2}), 0)),
            "[[1000 1001]\n [ 998  999]\n [ 996  997]\n ...\n"
            " [   4    5]\n [   2    3]\n [   0    1]]");
  EXPECT_EQ(str(counting({7, 1, 150})), R"([[[   0    1    2 ...  147  148  149]]

 [[ 150  151  152 ...  297  298  299]]

 [[ 300  301  302 ...  447  448  449]]

 ...

 [[ 600  601  602 ...  747  748  749]]

 [[ 750  751  752 ...  897  898  899]]

 [[ 900  901  902 ... 1047 1048 1049]]])");
}

TEST_P(Printing, ReadsOnlyWhatItShows) {
  std::vector<double> values(100000, 1.5);
  values[50000] = 1e300;
  const Array x = asarray(values);
  const Profile profile;
  EXPECT_EQ(str(x), "[1.5 1.5 1.5 ... 1.5 1.5 1.5]");
  const ProfileReport report = profile.report();
  ASSERT_EQ(report.transfers.size(), 1U);
  EXPECT_EQ(report.transfers[0].bytes, 6 * sizeof(double));

  const Array too_large_to_store = arange(std::int64_t{1} << 40);
  for (int time = 0; time < 5; ++time) {
    EXPECT_EQ(str(too_large_to_store),
              "[            0             1             2 ... 1099511627773 1099511627774\n"
              " 1099511627775]");
  }
}

TEST_P(Printing, IgnoresTheStreamsLocaleAndPrecision) {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  std::ostringstream text;
  text.imbue(std::locale(std::locale::classic(), new Continental));
  text << std::setprecision(2) << std::hex << asarray({1234.5625}) << asarray({1234567});
  EXPECT_EQ(text.str(), "[1234.5625][1234567]");
}

TEST_P(Printing, NamesTypesAndDevices) {
  EXPECT_EQ(str(uint16), "uint16");
  EXPECT_EQ(str(bool_), "bool");
  EXPECT_EQ(str(device()), device().id());
}

TEST_P(Printing, RefusesWhatItCannotShow) {
  OA_EXPECT_ERROR(str(Array()), ValueError, "holds nothing");
  OA_EXPECT_ERROR(str(zeros(Shape(30, 2))), ValueError, "print", "1073741824", "16777216");
}

}  // namespace
}  // namespace omniarray::test
