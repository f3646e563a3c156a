#include <fmt/core.h>

#include <embedded/macros.cl.hpp>

#include "front_end.hpp"
#include "kernels/source/lexer.hpp"
#include "kernels/source/limits.hpp"
#include "support/processes.hpp"

namespace omniarray::detail {
namespace {

using test::ScratchFolder;
using test::write_text;

std::string expanded(std::string_view text, std::string_view options = "") {
  return joined(preprocess(text, options));
}

TEST(Preprocessor, AgreesWithTheCCompiler) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "macros.c";
  write_text(file, std::string(embedded::macros_cl));
  const test::Outcome theirs = test::Process({OA_C_COMPILER, "-E", "-P", "-w", file}, {}).finish();
  ASSERT_EQ(theirs.status, 0) << theirs.err;

  Lexer lexer(theirs.out, nullptr, Lexer::Syntax::c);
  Tokens expected;
  for (Tokens line; !(line = lexer.next_line()).empty();) append(expected, line);
  EXPECT_EQ(expanded(embedded::macros_cl), joined(expected));
}

TEST(Preprocessor, TakesDefinitionsFromOptions) {
  EXPECT_EQ(expanded("A B C F(3)", "-DA -D B= -DC=x==1 -DF(x)=x*x"), "1 x == 1 3 * 3");
  OA_EXPECT_ERROR(expanded("", "-D1x=2"), CompileError, "-D 1x=2", "name of a macro");
}

TEST(Preprocessor, PredefinesWhatHoldsOnEveryBackend) {
  const auto holds = [](const char* condition, bool has_float64 = true) {
    const std::string text = fmt::format("#if {}\nyes\n#endif", condition);
    return !Preprocessor(BuildOptions(""), has_float64).run(text, "k.cl").empty();
  };
  EXPECT_TRUE(holds("__OPENCL_VERSION__ == CL_VERSION_1_2 && cl_khr_int64_base_atomics && true"));
  EXPECT_FALSE(holds("__OPENCL_C_VERSION__ >= CL_VERSION_2_0"));
  EXPECT_FALSE(holds("defined __cplusplus || defined __IMAGE_SUPPORT__ || defined cl_khr_fp16"));
  EXPECT_TRUE(holds("cl_khr_fp64 && defined M_PI && defined FLT_MAX"));
  EXPECT_FALSE(holds("defined cl_khr_fp64 || defined M_PI", false));
  EXPECT_TRUE(holds("INT_MAX == 2147483647 && LONG_MIN < INT_MIN && CHAR_BIT == 8"));
  OA_EXPECT_ERROR(holds("FLT_MAX > 1"), CompileError, "k.cl:1:5", "'FLT_MAX'");
}

TEST(Preprocessor, ConstantsStayWordsUntilTheUserTakesThem) {
  EXPECT_EQ(expanded("INT_MAX M_PI\n#define M_PI 3\nM_PI"), "INT_MAX M_PI 3");
  EXPECT_EQ(expanded("#undef NAN\n#ifndef NAN\nNAN\n#endif"), "oa_undefined_NAN");
}

TEST(Preprocessor, PragmasStayInOrder) {
  EXPECT_EQ(
      expanded("#define N 4\n#define U(n) _Pragma(#n)\na\n#pragma unroll N\nb U(unroll 2) c\n"
               "#pragma OPENCL EXTENSION cl_khr_fp64 : enable"),
      "a #pragma unroll 4 b #pragma unroll 2 c #pragma OPENCL EXTENSION cl_khr_fp64 : enable");
}

TEST(Preprocessor, AMacroTakesThePlaceOfItsUseAndArgumentsKeepTheirs) {
  const Tokens tokens = preprocess("#define NEG(x) -x\n  NEG(\n a)");
  ASSERT_EQ(tokens.size(), 2);
  EXPECT_EQ(std::pair(tokens[0].place.line, tokens[0].place.column), std::pair(2, 3));
  EXPECT_EQ(std::pair(tokens[1].place.line, tokens[1].place.column), std::pair(3, 2));
}

TEST(Preprocessor, IncludesFromBesideTheFileAndThenFromOptions) {
  const ScratchFolder beside;
  const ScratchFolder other;
  write_text(beside.path() / "a.h", "near");
  write_text(other.path() / "a.h", "far");
  write_text(other.path() / "b.h", "#pragma once\n#include \"a.h\"\nonce\n");
  write_text(other.path() / "bad.h", "\n#if 1\n");
  const auto run = [&](std::string_view text) {
    Preprocessor preprocessor(BuildOptions(fmt::format("-I \"{}\"", other.path().string())), true);
    return joined(preprocessor.run(text, beside.path() / "k.cl"));
  };
  EXPECT_EQ(
      run("#include \"a.h\"\n#include <a.h>\n#define B \"b.h\"\n#include B\n#include <./b.h>"),
      "near far far once");
  OA_EXPECT_ERROR(run("#include \"c.h\""), CompileError, "k.cl:1:2", "'c.h'", other.path(), "-I");
  OA_EXPECT_ERROR(run("#include \".\""), CompileError, "no file '.'");
  OA_EXPECT_ERROR(run("#include \"bad.h\"\n#endif"), CompileError, "bad.h:2:2", "#endif");
  write_text(beside.path() / "loop.h", "#include \"loop.h\"");
  OA_EXPECT_ERROR(run("#include \"loop.h\""), CompileError, "200 deep");
}

TEST(Preprocessor, MistakesHaveAPlaceAndACause) {
  const std::vector<std::array<std::string, 3>> cases{
      {"\n#error N must be even", "2:2", "#error N must be even"},
      {"#defin A", "1:2", "#defin"},
      {"#define", "1:2", "name of a macro"},
      {"#define F(a, a)", "1:10", "different names"},
      {"#define F(a) #b", "1:14", "parameter"},
      {"#define F ## a", "1:11", "each side"},
      {"#define F(a) a\nF(1, 2)", "2:1", "takes 1 argument, not 2"},
      {"#define F(a) a\nF(1", "2:1", "')'"},
      {"#define F(a) a##+\nF(x)", "2:1", "'x' and '+'"},
      {"#else", "1:2", "no #if"},
      {"#if 1\n#else\n#elif 1\n#endif", "3:2", "follows an #else"},
      {"#if\n#endif", "1:2", "needs a condition"},
      {"#if 1 / 0\n#endif", "1:7", "division by zero"},
      {"#if 1.5\n#endif", "1:5", "'1.5'"},
      {"#if defined(\n#endif", "1:5", "'defined'"},
      {"#line x", "1:2", "#line"},
      {"_Pragma(1)", "1:1", "_Pragma"},
  };
  for (const auto& each : cases) {
    OA_EXPECT_ERROR(expanded(each[0]), CompileError, "k.cl:" + each[1], each[2]) << each[0];
  }
}

TEST(Preprocessor, RefusesWhatIsPastItsLimits) {
  std::string doubling = "#define A0\n";
  for (int i = 1; i <= 60; ++i) doubling += fmt::format("#define A{0} A{1} A{1}\n", i, i - 1);
  OA_EXPECT_ERROR(expanded(doubling + "A60"), CompileError, "k.cl:62:1", "4000000 tokens");
  const auto nested = [](int depth) { return repeated("F(", depth) + "x" + repeated(")", depth); };
  OA_EXPECT_ERROR(expanded("#define G(x) x##x\n#define F(x) G(x)\n" + nested(60)), CompileError,
                  "4000000 tokens");
  EXPECT_EQ(expanded("#define F(x) x\n" + nested(source_limits::nesting)), "x");
  OA_EXPECT_ERROR(expanded("#define F(x) x\n" + nested(300)), CompileError, "256 deep");
  OA_EXPECT_ERROR(expanded("#if " + repeated("(-", 50'000) + "\n#endif"), CompileError, "256 deep");
  OA_EXPECT_ERROR(expanded(std::string(source_limits::bytes + 1, ' ')), CompileError, "16 MiB");
}

TEST(Preprocessor, LongChainsNeedNoStack) {
  std::string chain = "#define A0 end\n";
  for (int i = 1; i <= 50'000; ++i) chain += fmt::format("#define A{} A{}\n", i, i - 1);
  EXPECT_EQ(
      expanded(chain + repeated("#if 1\n", 50'000) + "A50000\n" + repeated("#endif\n", 50'000)),
      "end");
}

}  // namespace
}  // namespace omniarray::detail
