#include <fmt/core.h>

#include "front_end.hpp"
#include "kernels/source/constant.hpp"

namespace omniarray::detail {
namespace {

using namespace std::string_literals;

std::string place_of(const Token& token) {
  return fmt::format("{}:{}:{}", *token.place.file, token.place.line, token.place.column);
}

TEST(Tokens, PlacesSurviveSplicesCommentsAndAnyLineEnd) {
  const Tokens tokens = preprocess("\xEF\xBB\xBF a /* \xFF\n */ b\\\r\nc\r\n\t1e+5\r>>=\xC2\xA0x");
  ASSERT_EQ(joined(tokens), "a bc 1e+5 >>= x");
  EXPECT_EQ(place_of(tokens[0]), "k.cl:1:2");
  EXPECT_EQ(place_of(tokens[1]), "k.cl:2:5");
  EXPECT_EQ(place_of(tokens[2]), "k.cl:4:2");
  EXPECT_EQ(place_of(tokens[3]), "k.cl:5:1");
}

TEST(Tokens, TextThatIsNotSourceIsNamed) {
  OA_EXPECT_ERROR(preprocess("\xFF\xFEi\0n\0"s), CompileError, "k.cl:1:1", "UTF-16");
  OA_EXPECT_ERROR(preprocess("i\0n\0t\0"s), CompileError, "k.cl:1:2", "NUL");
  OA_EXPECT_ERROR(preprocess("a /* b"), CompileError, "k.cl:1:3", "comment is not closed");
  OA_EXPECT_ERROR(preprocess("\n  \"abc\n"), CompileError, "k.cl:2:3", "not closed");
  OA_EXPECT_ERROR(preprocess("a @ b"), CompileError, "k.cl:1:3", "stray '@'");
  EXPECT_EQ(joined(preprocess("a\0"s)), "a");
}

TEST(Tokens, ReadsPreprocessedCpp) {
  const Tokens tokens =
      tokenize("# 7 \"a.cpp\" 2\n#pragma x\nstd::f(1'000, R\"x(\")\n)x\") y", "-");
  ASSERT_EQ(joined(tokens), "std :: f ( 1'000 , R\"x(\")\n)x\" ) y");
  EXPECT_EQ(place_of(tokens[0]), "a.cpp:8:1");
  EXPECT_EQ(place_of(tokens.back()), "a.cpp:9:6");
}

TEST(Tokens, TextKeepsEachPlace) {
  Tokens tokens = preprocess("a = -b;\n\n   c++ + d;\n#line 90 \"q\\\"\\\\.cl\"\n e.f\n#line 3\ng");
  for (const int at : {9, 6, 2, 0}) {
    const Tokens extra = generated("something_long -");
    tokens.insert(tokens.begin() + at, extra.begin(), extra.end());
  }
  const Tokens again = tokenize(to_text(tokens), "-");
  ASSERT_EQ(joined(again), joined(tokens));
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].place.file) continue;
    EXPECT_EQ(place_of(again[i]), place_of(tokens[i]));
  }
}

TEST(Tokens, TextNeverMergesTokens) {
  const Tokens tokens = preprocess(
      "#define M -\n#define S(x) x\n#define D /\n"
      "M-1 S(a)S(b) S(1)S(.) S(0xe)+1 D* S(.)5 S(<)< S(L)'a' S(.)..");
  EXPECT_EQ(joined(tokenize(to_text(tokens), "-")), joined(tokens));
}

TEST(Tokens, BracketsMustMatch) {
  EXPECT_EQ(matching(preprocess("( [ ] { ( ) } ) )"), 0), 7);
  OA_EXPECT_ERROR(matching(preprocess("( [ )"), 0), CompileError, "k.cl:1:5", "expected ']'");
  OA_EXPECT_ERROR(matching(preprocess("( { }"), 0), CompileError, "k.cl:1:1", "not closed");
}

TEST(Constants, FollowTheTypesOfC) {
  const auto value = [](const char* text) {
    return evaluate_constant(generated(text)).value().value;
  };
  EXPECT_EQ(value("2 + 3 * 4 - (1 << 2)"), 10);
  EXPECT_EQ(value("0u - 1"), UINT32_MAX);
  EXPECT_EQ(value("-1 < 0u"), 0);
  EXPECT_EQ(value("-1L < 0u"), 1);
  EXPECT_EQ(value("0xffffffff + 1"), 0);
  EXPECT_EQ(value("4294967295 + 1"), std::int64_t{1} << 32);
  EXPECT_EQ(value("(-9223372036854775807 - 1) / -1"), INT64_MIN);
  for (const char* text : {"1 / 0", "1.5", "n", "1 +", "(1", "1 2", "09", "99999999999999999999"}) {
    EXPECT_FALSE(evaluate_constant(generated(text))) << text;
  }
}

TEST(Options, AreThoseOfOpenCL) {
  const BuildOptions options(
      R"( -DA -D B=2  -D"C=1 + 2" -DS=\"s\" -I "my folder" -Iinc -w -cl-mad-enable -cl-std=CL1.1
          -cl-fast-relaxed-math)");
  EXPECT_EQ(options.definitions, (std::vector<std::string>{"A", "B=2", "C=1 + 2", "S=\"s\""}));
  EXPECT_EQ(options.include_folders, (std::vector<std::string>{"my folder", "inc"}));
  EXPECT_TRUE(options.relaxed_math);
  EXPECT_FALSE(options.single_precision_constants);
  OA_EXPECT_ERROR(BuildOptions("-fplugin=x"), ValueError, "'-fplugin=x' is unknown");
  OA_EXPECT_ERROR(BuildOptions("-cl-std=CL2.0"), ValueError, "CL2.0", "1.2");
  OA_EXPECT_ERROR(BuildOptions("-w -I"), ValueError, "-I needs a folder");
  OA_EXPECT_ERROR(BuildOptions("-I \"a"), ValueError, "quote");
}

}  // namespace
}  // namespace omniarray::detail
