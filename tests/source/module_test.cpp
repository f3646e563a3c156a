#include <fmt/core.h>

#include "front_end.hpp"

namespace omniarray::detail {
namespace {

using Passing = Parameter::Passing;

Signature signature_of(std::string_view text) {
  const Module module(preprocess(text));
  return module.signature(*module.find("k"));
}

TEST(Module, FindsFunctionsHoweverTheyAreDressed) {
  const Module module(preprocess(R"(
    enum { WIDE = 4, WIDER };
    __constant int table[] = {1, 2}, other = 3;
    static inline struct pair { int a; } *first(void);
    __attribute__((reqd_work_group_size(WIDER * 2, sizeof(int), 1))) kernel void a(void);
    kernel void a(void) {}
    void __kernel __attribute__((vec_type_hint(float4))) b() { if (1) {} };)"));
  ASSERT_EQ(module.functions().size(), 4);
  EXPECT_EQ(module.find("first"), nullptr);
  EXPECT_EQ(module.find("a")->required_group, (std::array<std::int64_t, 3>{10, 4, 1}));
  EXPECT_TRUE(module.find("b")->is_kernel);
  EXPECT_EQ(joined(within(module.tokens(), module.find("b")->body)), "{ if ( 1 ) { } }");
}

TEST(Module, ReadsParameters) {
  const std::vector<Parameter> all = signature_of(R"(
    typedef double real;
    typedef __global const real* reals;
    typedef enum { ON } Mode;
    __kernel void k(unsigned a, long int b, reals c, float3 constant* restrict d,
                    volatile __local unsigned short e[], const Mode f, global char* const g,
                    global signed char* h __attribute__((unused)), global int rows[][5],
                    unsigned long long j) {})")
                                         .parameters;
  const std::vector<std::tuple<std::string, Passing, DType, std::size_t, std::string>> expected{
      {"a", Passing::value, uint32, 4, "unsigned"},
      {"b", Passing::value, int64, 8, "long int"},
      {"c", Passing::pointer, float64, 8, "real"},
      {"d", Passing::pointer, float32, 16, "float3"},
      {"e", Passing::local, uint16, 2, "unsigned short"},
      {"f", Passing::value, int32, 4, "Mode"},
      {"g", Passing::pointer, int8, 1, "char"},
      {"h", Passing::pointer, int8, 1, "signed char"},
      {"rows", Passing::pointer, uint8, 20, "int[5]"},
      {"j", Passing::value, uint64, 8, "unsigned long long"}};
  ASSERT_EQ(all.size(), expected.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Parameter& p = all[i];
    EXPECT_EQ(std::tie(p.name, p.passing, p.type.dtype, p.type.bytes, p.type.spelling),
              expected[i]);
  }
  EXPECT_EQ(all[3].type.kind, DataType::Kind::vector);
  EXPECT_EQ(all[6].type.kind, DataType::Kind::character);
  EXPECT_EQ(all[7].type.kind, DataType::Kind::number);
}

// The compiler of this file is the oracle.
#define EXPECT_LAYOUT(...)                                                              \
  {                                                                                     \
    __VA_ARGS__;                                                                        \
    const DataType type = Module(preprocess(#__VA_ARGS__ ";")).type_named("T").value(); \
    EXPECT_EQ(std::pair(type.bytes, type.alignment), std::pair(sizeof(T), alignof(T)))  \
        << #__VA_ARGS__;                                                                \
  }

TEST(Module, LaysOutStructsAsCDoes) {
  // clang-format off
  EXPECT_LAYOUT(typedef struct { char a; double b; short c; } T)
  EXPECT_LAYOUT(typedef union { char a[9]; int b; } T)
  EXPECT_LAYOUT(typedef struct S T; struct S { T* next; char a, b[2][3], (*c)[7]; })
  EXPECT_LAYOUT(enum { N = 2, M }; typedef struct { struct { short a[M]; } b[N + 1]; char c; } T)
  EXPECT_LAYOUT(typedef struct { char a; union { int b; long c; }; } T)
  EXPECT_LAYOUT(typedef struct __attribute__((packed)) { char a; long b; } T)
  EXPECT_LAYOUT(typedef struct { char a; int b; } __attribute__((packed, aligned(2))) T)
  EXPECT_LAYOUT(typedef struct { char a; int b __attribute__((aligned(32))); } T)
  EXPECT_LAYOUT(typedef struct { char a; int b __attribute__((__packed__)); short c; } T)
  EXPECT_LAYOUT(typedef struct { int a[3]; } T __attribute__((aligned(16))))
  EXPECT_LAYOUT(typedef struct { char pad[64 - sizeof(long[2]) / (unsigned char)258]; } T)
  // clang-format on
  const Module module(
      preprocess("typedef struct { char a; float3 b; short8 c; } V;"
                 "typedef struct { int a[(int)2.5]; } Unknown;"));
  EXPECT_EQ(module.type_named("V")->bytes, 48);
  EXPECT_EQ(module.type_named("Unknown")->bytes, 0);
  EXPECT_FALSE(module.type_named("float5"));
}

/// "read", "maybe" or "written".
std::string use_of(std::string_view body, std::string_view qualifier = "") {
  const Parameter p = signature_of(fmt::format(R"(
    typedef struct {{ float x, a[2]; float4 v; }} S;
    typedef struct {{ global S* to; }} Link;
    float get(global S* s) {{ return s->x; }}
    void set(const global S* s) {{ ((global S*)s)->x = 1; }}
    global S* next(const global S* s) {{ return (global S*)s + 1; }}
    kernel void k({} global S* p, global S* q, int i) {{ float f; {}; }})",
                                               qualifier, body))
                          .parameters[0];
  return p.does_write ? "written" : p.may_write ? "maybe" : "read";
}

TEST(Module, SeesWhichPointersAreOnlyRead) {
  for (const char* body :
       {"", "q[i] = p[i]", "f = p->x + (*p).a[i] * p[1].v.y", "q->x = (p + i)->x", "f = get(p + 1)",
        "q->v = vload4(i, (global float*)p)", "global S* r = p++; f = r->x", "q[(int)p->x].x = 1",
        "i = i & (int)p[0].x", "if (p && p != q) q->x = sizeof(p->x = 1)",
        "{ S a, *p = &a; p->x = 1; }", "const global float* a = p->a; f = a[1]"}) {
    EXPECT_EQ(use_of(body), "read") << body;
  }
}

TEST(Module, SeesEveryWayToWrite) {
  for (const char* body :
       {"p[i] = q[i]", "p->x += 1", "++(*p).x", "(p[i].a[1])--", "p[i].v.xy = 0", "i[p].x = 0",
        "(*p++).x = 0", "*p->a = 0", "if (i) (p)[0].x = 1", "set(p)", "vstore2((float2)0, 0, p->a)",
        "atomic_inc((global int*)&p->x)", "global float* a = p->a; a[0] = 1",
        "global S *r, *s; for (;;) { s->x = 0; s = r; r = p; }"}) {
    EXPECT_EQ(use_of(body), "written") << body;
    EXPECT_EQ(use_of(body, "const"), "written") << body;
  }
  for (const char* body :
       {"(i ? p : q)->x = 1", "f = sincos(f, &p->x)", "Link l = {p}; l.to->x = 1",
        "global S* a[1]; a[0] = p; a[0]->x = 1", "global S** r = &p; (*r)->x = 1",
        "((global S*)(ulong)p)->x = 1", "global S* t = q; q = p; p = t; q->x = 1", "unknown(p)"}) {
    EXPECT_EQ(use_of(body), "maybe") << body;
    EXPECT_EQ(use_of(body, "const"), "maybe") << body;
  }
  EXPECT_NE(use_of("next(p)->x = 1", "const"), "read");
  EXPECT_EQ(use_of("f = next(p)->x", "const"), "read");
  EXPECT_EQ(use_of("({ p; })->x = 1"), "maybe");
}

TEST(Module, RefusesParametersThatCannotBePassed) {
  const std::vector<std::array<std::string, 2>> cases{
      {"float* a", "needs __global"}, {"read_only image2d_t a", "images"},
      {"global flaot* a", "'flaot'"}, {"global int* global* a", "points to a pointer"},
      {"size_t a", "size_t"},         {"half a", "half arithmetic"},
      {"global int a", "no pointer"}, {"read_only pipe int a", "pipes"}};
  for (const auto& each : cases) {
    OA_EXPECT_ERROR(signature_of("kernel void k(" + each[0] + ") {}"), CompileError, "k.cl:1:15",
                    "parameter 'a' of 'k'", each[1]);
  }
  OA_EXPECT_ERROR(signature_of("kernel int k() {}"), CompileError, "must return void");
  EXPECT_EQ(signature_of("void k(float* a, bool b) {}").parameters[0].passing, Passing::pointer);
}

TEST(Module, MistakesHaveAPlaceAndACause) {
  const auto read = [](const std::string& text) { return Module(preprocess(text)); };
  OA_EXPECT_ERROR(read("void f() {}\nvoid f() {}"), CompileError, "k.cl:2:6", "defined twice");
  OA_EXPECT_ERROR(read("void f() {\n  if (1) {\n}"), CompileError, "k.cl:1:10", "not closed");
  OA_EXPECT_ERROR(read("void f() {}}"), CompileError, "k.cl:1:12", "closes nothing");
  OA_EXPECT_ERROR(read("typedef int T\nT x;"), CompileError, "k.cl:2:1", "expected ';'");
  OA_EXPECT_ERROR(read("__global__ void f() {}"), CompileError, "CUDA");
  OA_EXPECT_ERROR(read("__attribute__((reqd_work_group_size(N, 1, 1))) kernel void k() {}"),
                  CompileError, "three positive constants");
  OA_EXPECT_ERROR(read("int x = " + repeated("(", 300) + repeated(")", 300)), CompileError,
                  "256 deep");
  OA_EXPECT_ERROR(read("int " + repeated("*", 100'000) + "x;"), CompileError, "too deeply");
  OA_EXPECT_ERROR(read("int x" + repeated("[1]", 100'000) + ";"), CompileError, "too deeply");
}

}  // namespace
}  // namespace omniarray::detail
