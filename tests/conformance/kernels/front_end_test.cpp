// Where OpenCL compilers differ from each other or from C++, every backend gives one answer.
#include <gtest/gtest.h>

#include <climits>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(FrontEnd);

TEST_P(FrontEnd, CompilersAreMadeToAgree) {
  const KernelSource source(R"(
    const int seven = 7;
    inline int hadd(int a, int b) { return a - b; }
    __kernel void first(__global long* out) { *out = sizeof(long long) + seven; }
    __attribute__((num_simd_work_items(4)))
    __kernel void all(__global long* restrict const out, __constant int in[], int big, int y) {
      first(out);
      out[1] = hadd(in[0], in[1]);
      out[2] = big + 1 > big;
      out[3] = y * y * 22 % 6700417;
      out[4] = big * 2 / 2;
      out[5] = min(get_global_size(0), y) + max((uchar)y, -1);
      out[6] = max((float)y, 0.0) * clamp(0.5f, 0, 1) + sqrt(y);
    })");
  const Array block = zeros({8}, int64);
  const Array in = astype(arange(5), int32);
  source.kernel("all")(1, block[slice(1, none)], in[slice(3, 5)], INT_MAX, 10'000);
  EXPECT_TRUE(holds(block, {0, 15, -1, 0, -4'437'192, -1, 17, 5100}));
}

}  // namespace
}  // namespace omniarray::test
