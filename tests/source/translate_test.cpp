#include "front_end.hpp"

namespace omniarray::detail {
namespace {

Translation translated(const std::string& text, const Target& target = {OA_DIALECT_OPENCL_C, {"k"}},
                       std::string_view options = "") {
  return translate(Module(preprocess(text, options)), BuildOptions(options), target);
}

std::string kernel_with(const std::string& body) {
  return "kernel void k(global int* p, int x) {\n" + body + "\n}";
}

std::string words_of(const Translation& translation) {
  return joined(tokenize(translation.text, "-"));
}

TEST(Translate, KeepsOnlyWhatTheEntryReaches) {
  const std::string text = words_of(translated(R"(
    __constant sampler_t sampler = 0;
    typedef half4 Pixel;
    enum { FIRST, SECOND };
    __constant int table[] = {SECOND};
    int unused(int x) { return unused(x); }
    kernel void picture(read_only image2d_t image) { Pixel p = read_imageh(image, sampler, 0); }
    kernel __attribute__((reqd_work_group_size(1, 1, 1))) void inner(int unused) { table[0]; }
    kernel void k(void);
    kernel void k(void) { inner(1); })"));
  EXPECT_EQ(text,
            "enum { FIRST , SECOND } ; __constant int table [ ] = { SECOND } ; "
            "void oa_user_inner ( int unused ) { table [ 0 ] ; } "
            "kernel void oa_entry ( void ) { oa_user_inner ( 1 ) ; }");
}

TEST(Translate, FlagsSayWhatIsReached) {
  const auto flags = [](const std::string& body) {
    return translated("void wait() { barrier(0); }\n" + kernel_with(body)).flags;
  };
  EXPECT_EQ(flags("int barrier = get_global_id(0);"), 0);
  EXPECT_EQ(flags("wait();"), OA_SOURCE_USES_BARRIERS);
  EXPECT_EQ(flags("wait_group_events(0, 0);"), OA_SOURCE_USES_BARRIERS);
  EXPECT_EQ(flags("local int a;"), OA_SOURCE_USES_GROUPS);
  EXPECT_EQ(flags("get_num_groups(0);"), OA_SOURCE_USES_GROUPS);
  EXPECT_EQ(flags("atom_inc(p); printf(\"\");"), OA_SOURCE_USES_ATOMICS | OA_SOURCE_PRINTS);
  EXPECT_EQ(flags("#pragma OPENCL FP_CONTRACT OFF"), OA_SOURCE_NO_CONTRACTION);
  EXPECT_EQ(
      translated(kernel_with(""), {OA_DIALECT_OPENCL_C, {"k"}}, "-cl-fast-relaxed-math").flags,
      OA_SOURCE_RELAXED_MATH);
}

TEST(Translate, NamesWhatIsUnsupportedInEachDialect) {
  const std::vector<std::array<std::string, 3>> cases{
      {"sampler_t s = 0;", "2:1", "images and samplers"},
      {"x = get_image_width(p);", "2:5", "images"},
      {"const half h = 1;", "2:7", "half arithmetic"},
      {"x = (half4)(1).x;", "2:6", "half arithmetic"},
      {"int (^f)(void);", "2:6", "blocks"},
      {"x = work_group_reduce_add(x);", "2:5", "2.0"},
      {"long double d;", "2:6", "long double"},
      {"asm volatile(\"\");", "2:1", "assembly"},
      {"static int calls;", "2:1", "static variables"},
      {"k(p, x);", "2:1", "recursion"},
      {"#pragma OPENCL EXTENSION cl_khr_fp16 : require", "2:1", "cl_khr_fp16"},
      {"#pragma pack(1)", "2:1", "#pragma pack"},
  };
  for (const oa_dialect dialect : {OA_DIALECT_OPENCL_C, OA_DIALECT_CPP}) {
    const Target target{dialect, {"k"}};
    for (const auto& each : cases) {
      OA_EXPECT_ERROR(translated(kernel_with(each[0]), target), CompileError, "k.cl:" + each[1],
                      each[2]);
    }
  }
  OA_EXPECT_ERROR(
      translated("int b(); int a() { return b(); } int b() { return a(); }" + kernel_with("a();")),
      CompileError, "'a' in 'b' is recursion");
  OA_EXPECT_ERROR(translated("int f();" + kernel_with("f();")), CompileError, "'f'",
                  "only declared");
  OA_EXPECT_ERROR(translated("int n;" + kernel_with("n++;")), CompileError, "k.cl:1:5",
                  "__constant");
  OA_EXPECT_ERROR(translated("kernel void a() { local int n; }" + kernel_with("a();")),
                  CompileError, "kernel 'a' declares __local");
  const Target single{.dialect = OA_DIALECT_OPENCL_C, .entries = {"k"}, .has_float64 = false};
  OA_EXPECT_ERROR(translated(kernel_with("double2 d;"), single), CompileError, "no float64");
}

TEST(Translate, LetsPassWhatOnlyLooksUnsupported) {
  EXPECT_NO_THROW(translated(kernel_with(R"(
    #pragma OPENCL EXTENSION cl_amd_printf : enable
    #pragma OPENCL EXTENSION cl_khr_fp64 : require
    int pipe = x ^ 1, work_group_size = pipe * sizeof(half);
    static __constant int one = 1;
    p[0] = vload_half(0, (const global half*)p);)")));
}

TEST(Translate, SettlesWhatCompilersDisagreeOn) {
  const Translation translation = translated(
      "const float c = 0.5 + 1e3 + 2.f + 0xe;\nfloat f() { unsigned long long a = 1ULL;\n"
      "#pragma omp parallel\n#pragma unroll\nfor (;;) return c; }",
      {OA_DIALECT_OPENCL_C, {"f"}}, "-cl-single-precision-constant");
  EXPECT_EQ(words_of(translation),
            "__constant const float c = 0.5f + 1e3f + 2.f + 0xe ; "
            "float f ( ) { unsigned long a = 1UL ; for ( ; ; ) return c ; }");
  EXPECT_TRUE(test::mentions(translation.text, {"#pragma unroll"}));
  EXPECT_EQ(translation.text.find("omp"), std::string::npos);
}

TEST(Translate, OnlyScalarsOfKnownTypesAreConverted) {
  const auto rewritten = [](const std::string& expression) {
    std::string text = words_of(translated(
        "void f(int a, long b, short s, uint u, int2 v, float r, int* p) { " + expression + "; }",
        {OA_DIALECT_OPENCL_C, {"f"}}));
    std::erase(text, ' ');
    return text.substr(text.find('{') + 1, text.find(';') - text.find('{') - 1);
  };
  EXPECT_EQ(rewritten("a*s+1>a"), "(int)(a*(uint)(s)+(uint)(1))>a");
  EXPECT_EQ(rewritten("b-=a*v.x"), "b-=(ulong)((int)(a*(uint)(v.x)))");
  EXPECT_EQ(rewritten("p[a*a%7]"), "p[(int)(a*(uint)(a))%7]");
  EXPECT_EQ(rewritten("min(a,u)"), "min((uint)(a),u)");
  EXPECT_EQ(rewritten("pow(r*2,.5)"), "pow((double)(r*2),.5)");
  for (const char* same :
       {"min(s,s)", "min(v,a)", "fmax(r,sin(r)*M_PI_F)", "pow(r,native_sin(r))", "ldexp(r,a)"}) {
    EXPECT_EQ(rewritten(same), same);
  }
  for (const char* same :
       {"a*u", "a*r", "a*v", "a*1.0", "p[a*a+1]", "p+a*a", "(sin(v)>0)*a", "(v?1:2)*a", "v.xy*a"}) {
    EXPECT_EQ(rewritten(same), same);
  }
}

TEST(Translate, AssertsTheSizesOfStructs) {
  EXPECT_TRUE(test::mentions(
      words_of(translated("struct S { char a; int b; }; kernel void k(global struct S* s) {}")),
      {"[ sizeof ( struct S ) == 8 ? 1 : - 1 ]"}));
}

TEST(Translate, DeepCodeIsReadOrRefusedWithoutOverflowingTheStack) {
  const Target checked{OA_DIALECT_OPENCL_C, {"k"}, true};
  EXPECT_NO_THROW(
      translated(kernel_with(repeated("(", 250) + "*p" + repeated(")", 250) + ";"), checked));
  EXPECT_NO_THROW(translated(kernel_with(repeated("if (x) x = 1; else ", 5000) + ";"), checked));
  for (const char* step : {"x = ", "- ", "x ? 1 : ", "while (x) ", "(int)"}) {
    OA_EXPECT_ERROR(translated(kernel_with(repeated(step, 5000) + "x;"), checked), CompileError,
                    "too deeply");
  }
}

}  // namespace
}  // namespace omniarray::detail
