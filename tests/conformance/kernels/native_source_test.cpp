// Compiling native functions: mistakes, missing compilers and the cache.
#include <cstdlib>

#include "native.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

using NativeSources = NativeTest<Language::c, Language::cpp>;
OA_INSTANTIATE_FOR_SERIAL(NativeSources);

TEST_P(NativeSources, AMistakeShowsTheUsersPlace) {
  for (const Language language : {Language::c, Language::cpp}) {
    try {
      const NativeFunction wrong("int f(void) {\n\treturn 1 + oops;\n}", "f",
                                 {.language = language, .file_name = "mine.txt"});
      ADD_FAILURE() << "it compiled";
    } catch (const CompileError& error) {
      EXPECT_TRUE(mentions(error.what(), {"mine.txt:2:13: error", "oops"}));
      EXPECT_FALSE(mentions(error.what(), {"omniarray-"})) << error.what();
      EXPECT_FALSE(mentions(error.what(), {"oa_"})) << error.what();
    }
  }
  OA_EXPECT_ERROR(NativeFunction("\nint f(void) { return (1; }", "f"), CompileError, "source:2:24");
  OA_EXPECT_ERROR(NativeFunction("#include \"absent.h\"", "f"), CompileError, "source:1:10");
  // C would take the result of an undeclared function for an int.
  OA_EXPECT_ERROR(NativeFunction("double f(void) { return drand48(); }", "f"), CompileError,
                  "source:1:25", "drand48");
}

TEST_P(NativeSources, WhatIsMissingIsNamed) {
  OA_EXPECT_ERROR(NativeFunction("void f(void); void g(void) {} void h(void) {}", "f"),
                  CompileError, "no function 'f'", "'g', 'h'");
  OA_EXPECT_ERROR(NativeFunction("", "f"), CompileError, "no function 'f'");
  OA_EXPECT_ERROR(NativeFunction("int helper(void); int f(void) { return helper(); }", "f"),
                  CompileError, "undefined symbol 'helper'");
  OA_EXPECT_ERROR(NativeFunction("void f(void) {}", "f", {.options = "-lno_such_library"}),
                  CompileError, "no_such_library");
}

TEST_P(NativeSources, WhatCannotBeCalledIsNamed) {
  const auto in_c = [](const char* source) { return NativeFunction(source, "f"); };
  OA_EXPECT_ERROR(in_c("void f(int n, ...) {}"), CompileError, "f: ", "variadic");
  OA_EXPECT_ERROR(in_c("void f(int (*each)(int)) {}"), CompileError, "'each'", "function");
  OA_EXPECT_ERROR(in_c("void f(float* rows[]) {}"), CompileError, "'rows'", "float*");
  OA_EXPECT_ERROR(in_c("void f(long double x) {}"), CompileError, "'x'", "long double");
  OA_EXPECT_ERROR(in_c("struct hidden; void f(struct hidden* p) {}"), CompileError,
                  "f: ", "hidden");
  OA_EXPECT_ERROR(in_c("char* f(void) { return 0; }"), CompileError, "f: ", "result");

  const auto cpp = [](const char* source) { return NativeFunction(source, "f", in_cpp); };
  OA_EXPECT_ERROR(cpp("void f(int) {} void f(float) {}"), CompileError, "f: ", "overloaded");
  OA_EXPECT_ERROR(cpp("template <class T = int> void f(T) {}"), CompileError, "f: ", "template");
  OA_EXPECT_ERROR(cpp("namespace a { void f() {} } namespace b { void f() {} }"), CompileError,
                  "'a::f' or 'b::f'");
  OA_EXPECT_ERROR(cpp("struct Owner { ~Owner() {} }; void f(Owner owner) {}"), CompileError,
                  "'owner'", "Owner");
}

TEST_P(NativeSources, AMissingCompilerHasACure) {
  set_c_compiler("/nonexistent/cc");
  const Support support = can_compile(Language::c);
  OA_EXPECT_ERROR(NativeFunction("void f(void) {}", "f"), DeviceError, "/nonexistent/cc",
                  "install gcc", "OMNIARRAY_CC");
  const char* usual = std::getenv("OMNIARRAY_CC");
  set_c_compiler(usual != nullptr ? usual : "");
  EXPECT_FALSE(support);
  EXPECT_TRUE(mentions(support.cure, {"OMNIARRAY_CC"}));
}

TEST_P(NativeSources, TheCacheFollowsHeaders) {
  const ScratchFolder scratch;
  const std::filesystem::path early = scratch.path() / "early";
  const std::filesystem::path late = scratch.path() / "late $folder #2";
  create_directory(early);
  create_directory(late);
  const NativeOptions options{.options = "-I " + early.string() + " -I \"" + late.string() + '"'};
  const auto expect_run = [&](int value, std::size_t compiles) {
    const Profile profile;
    const NativeFunction get("#include <outer.h>\nint get(void) { return VALUE; }", "get", options);
    EXPECT_EQ(get().value<int>(), value);
    EXPECT_EQ(profile.report().compiles.size(), compiles) << value;
  };
  write_text(late / "outer.h", "#include \"inner.h\"\n");
  write_text(late / "inner.h", "#define VALUE 1\n");
  expect_run(1, 1);
  expect_run(1, 0);

  const auto time = last_write_time(late / "inner.h");
  write_text(late / "inner.h", "#define VALUE 2\n");
  last_write_time(late / "inner.h", time);
  expect_run(2, 1);

  write_text(early / "outer.h", "#define VALUE 3\n");
  expect_run(3, 1);
  expect_run(3, 0);
}

TEST_P(NativeSources, PragmasAndMacrosEndWithTheSource) {
  const char* source = R"(
    #pragma pack(1)
    #define int long
    struct packed { char tag; int value; };
    int get(struct packed p) { return p.value; })";
  const Argument packed = by_value(std::array<char, 9>{1, 0, 0, 0, 0, 1});
  EXPECT_EQ(NativeFunction(source, "get")(packed).value<std::int64_t>(), 1L << 32);
  EXPECT_EQ(NativeFunction(source, "get", in_cpp)(packed).value<std::int64_t>(), 1L << 32);
}

TEST_P(NativeSources, AHeaderIsFoundBesideTheFile) {
  const ScratchFolder scratch;
  write_text(scratch.path() / "beside.h", "static int get(void) { return 7; }\n");
  const NativeFunction get("#include \"beside.h\"", "get", {.file_name = scratch.path() / "a.c"});
  EXPECT_EQ(get().value<int>(), 7);
}

}  // namespace
}  // namespace omniarray::test
