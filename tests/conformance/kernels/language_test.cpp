// Where OpenCL C differs from the C++ that most backends compile it as.
#include <fmt/format.h>

#include <climits>
#include <numeric>

#include "embedded/c_features.cl.hpp"
#include "embedded/expect.cl.hpp"
#include "embedded/groups.cl.hpp"
#include "embedded/integer_operators.cl.hpp"
#include "embedded/vector_types.cl.hpp"
#include "support/backends.hpp"
#include "vendor.hpp"

namespace omniarray::test {
namespace {

/// Runs a kernel of EXPECT lines; see language/expect.cl.
void check_expectations(std::string_view source, const std::string& file) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = source.find("EXPECT(", at + 1)) != std::string_view::npos;)
    ++count;
  std::vector<std::int64_t> results(1 + 3 * count);
  GridKernel(fmt::format("{}#line 1\n{}", embedded::expect_cl, source), {.file_name = file})(
      1, inout(results), 0, 0);
  ASSERT_EQ(results[0], 3 * count);
  for (std::size_t at = 1; at < results.size(); at += 3) {
    EXPECT_EQ(results[at + 1], results[at + 2]) << file << ':' << results[at];
  }
}

std::string compile_error(const std::string& source) {
  try {
    GridKernel(source).compile();
  } catch (const CompileError& error) {
    return error.what();
  }
  return "it compiled";
}

OA_BACKEND_SUITE(OpenclC);

TEST_P(OpenclC, IntegerOperatorsWrapAndShiftModuloTheWidth) {
  check_expectations(embedded::integer_operators_cl, "integer_operators.cl");
}

TEST_P(OpenclC, VectorsHaveLiteralsSwizzlesAndOperators) {
  check_expectations(embedded::vector_types_cl, "vector_types.cl");
}

TEST_P(OpenclC, WhatCppLacksOrReservesStillWorks) {
  check_expectations(embedded::c_features_cl, "c_features.cl");
}

TEST_P(OpenclC, DivisionByZeroLeavesTheProcessAlive) {
  const GridKernel kernel(R"(
    __kernel void divide(__global const int* a, __global const int* b, __global long* out) {
      const int i = get_global_id(0);
      long rest = a[i] * 0x100000000L;
      rest %= b[i];
      int quotient = a[i];
      quotient /= b[i] * 1;
      int spare[2] = {0, 9}, *next = spare;
      *++next /= b[i];
      spare[0] = a[i];
      spare[0] /= b[i];
      spare[0] += ((uchar2)(200) % (uchar2)(b[i])).x;
      out[3 + i] = spare[0];
      out[i] = a[i] / b[i] + a[i] % b[i] + (uint)a[i] / b[i] + ((int2)(a[i]) / b[i]).y + rest;
      out[i] += quotient + *next + (a[i] + 1) * 2 / b[i] / b[i] + a[i] / get_global_id(0);
    })");
  std::vector<std::int64_t> results(6);
  kernel(3, in(std::vector{7, INT_MIN, 7}), in(std::vector{0, -1, 2}), out(results));
  EXPECT_EQ(results[2], 3 + 1 + 3 + 3 + 3 + 4 + 4 + 3);
  EXPECT_EQ(results[5], 3);
}

TEST_P(OpenclC, LocalDeclaresVariablesAndQualifiesPointers) {
  std::vector<int> results(16);
  KernelSource(std::string(embedded::groups_cl))
      .kernel("declarations")(Grid(16).in_groups(8), out(results));
  for (int i = 0; i < 16; ++i) {
    EXPECT_EQ(results[i], 1000 * i + 100 * (i / 8) + 10 * (7 - i % 8) + i % 8) << i;
  }
}

TEST_P(OpenclC, GroupCopiesStrideThroughTheGlobalSide) {
  std::vector<int> values(48);
  std::iota(values.begin(), values.end(), 0);
  std::vector<int> results(72, -1);
  KernelSource(std::string(embedded::groups_cl))
      .kernel("copies")(Grid(16).in_groups(8), in(values), inout(results));
  for (int i = 0; i < 72; ++i) EXPECT_EQ(results[i], i % 3 == 0 ? i / 3 * 4 : -1) << i;
}

TEST_P(OpenclC, PrintfTakesVectors) {
  if (is_nvidia_opencl(device())) GTEST_SKIP() << "its printf drops the text beside a vector";
  const GridKernel kernel(R"(
    __kernel void say(int n) {
      printf("%d%% %s " "%.1v2hlf %v4hhu|%ld\n", n, "of", (float2)(n, 0.5f), (uchar4)(n), 1L << 40);
    })");
  testing::internal::CaptureStdout();
  kernel(1, 7);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "7% of 7.0,0.5 7,7,7,7|1099511627776\n");
}

TEST_P(OpenclC, SnippetsMayUseTheNamesOfGridBuiltIns) {
  const Array x = zeros({3}, float32);
  ElementwiseKernel(
      "float* a",
      "float barrier = 2, class = i; a[i] = dot((float2)(barrier), (float2)(class, 1));")(x);
  EXPECT_EQ(x.to_vector<float>(), (std::vector<float>{2, 4, 6}));
}

TEST_P(OpenclC, MistakesAreReportedFirstAtTheUsersLine) {
  for (const char* mistake :
       {"out[0] = v.xyz.x;", "out[0] = sin(out);", "out[0] = out / v.x;", "v = (float2)(1, 2, 3);",
        "v.xx = 1;", "out[0] = convert_int4(v).x;", "v = v + (int2)(1);", "atomic_add(out, 1);",
        "out[0] = ((int2)(3) * 0.5f).x;"}) {
    if (!sampled(3)) continue;
    // That driver does not check the width of a conversion's argument.
    if (is_nvidia_opencl(device()) && std::string_view(mistake).starts_with("out[0] = convert"))
      continue;
    const std::string message = compile_error(fmt::format(
        "__kernel void k(__global float* out) {{\n  float2 v = out[1];\n  {}\n}}", mistake));
    // The compilers write `source:3:` or `source(3)`.
    const std::size_t place = std::min(message.find("source:3:"), message.find("source(3"));
    EXPECT_NE(place, std::string::npos) << mistake << '\n' << message;
    EXPECT_LT(place, message.find("built-ins")) << message;
  }
}

}  // namespace
}  // namespace omniarray::test
