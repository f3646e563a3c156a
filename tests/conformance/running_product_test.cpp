// Products whose partial results would leave the range in some order of multiplying.
#include "support/backends.hpp"
#include "support/complex.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(RunningProducts);

TEST_P(RunningProducts, AZeroOutlastsAnyGrowth) {
  for (const DType dtype : cases<DType>({float32}, {float64, complex64})) {
    // Whole blocks need fewer kernels to be compiled.
    const Array x = full({exhaustive() ? 1000001 : 1 << 18}, 1.5, dtype);
    x[0] = 0;
    EXPECT_TRUE(holds_complex(prod(x), {0})) << dtype;
    EXPECT_FALSE(any(cumulative_prod(x)).item<bool>()) << dtype;
  }
}

TEST_P(RunningProducts, LargeAndSmallFactorsCancelInAnyOrder) {
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    const Real large = dtype == float32 ? 0x1p100L : 0x1p1000L;
    for (const std::int64_t size :
         cases<std::int64_t>({5002}, {2, 128, 130, 1024, 1026, 2062, 300000, 2100002})) {
      std::vector<Real> factors(size, large);
      std::vector<Real> running(size, large);
      for (std::int64_t n = 1; n < size; n += 2) {
        factors[n] = 1 / large;
        running[n] = 1;
      }
      const Array x = Model(dtype, factors).upload();
      EXPECT_TRUE(holds(prod(x), {1})) << size;
      EXPECT_TRUE(holds(cumulative_prod(x), running)) << size;
    }
  }
}

TEST_P(RunningProducts, OnlyTheWholeOverflowsOrVanishes) {
  const float inf = std::numeric_limits<float>::infinity();
  const Array x =
      asarray<float>({0x1p100F, -0x1p100F, 0x1p-149F, 0x1p-100F, 0x1.8p-99F, 0x1p-9F, inf, 0});
  const Model expected(float32, {0x1p100L, -infinity, -0x1p51L, -0x1p-49L, -0x1.8p-148L, -0.0L,
                                 -infinity, not_a_number});
  EXPECT_TRUE(matches(cumulative_prod(x), expected, {.signed_zeros = true}));
  for (std::int64_t n = 0; n < x.size(); ++n) {
    EXPECT_TRUE(matches(prod(x[slice(0, n + 1)]), expected.at({n}), {.signed_zeros = true})) << n;
  }
}

// The length is prime, so the last block is not whole. Each row climbs or falls for 2000 steps.
TEST_P(RunningProducts, ComeBackFromFarOutOfRange) {
  constexpr std::int64_t size = 4001;
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    const Real least = dtype == float32 ? 0x1p-149L : 0x1p-1074L;
    const Real largest = dtype == float32 ? 0x1p127L : 0x1p1023L;
    std::vector<Real> factors;
    for (const Real factor : {1.4140625L, 1.416015625L, largest, 1 / largest}) {
      factors.insert(factors.end(), size / 2, factor);
      factors.insert(factors.end(), size / 2, 1 / factor);
      factors.push_back(factor > 1 ? -1 : least);
    }
    const Array x = Model(dtype, {4, size}, factors).upload();
    const Model expected(dtype, {-1, -1, -1, least});
    const Tolerance tolerance{.ulps = 2 * size};
    EXPECT_TRUE(matches(prod(x, 1), expected, tolerance));
    const Array running = cumulative_prod(x, 1);
    EXPECT_TRUE(matches(running[{slice(), -1}], expected, tolerance));
    EXPECT_TRUE(holds(running[{slice(2, 4), size / 2}], {infinity, 0}));
    EXPECT_TRUE(holds(running[{3, slice(-2, none)}], {1, least}));
  }
}

TEST_P(RunningProducts, ATableOfPairsIsNotStored) {
  const std::int64_t size = 1000;
  const Array k = arange(size, float32);
  const Profile profile;
  const Array signs = prod(where(k[{slice(), newaxis}] > k, -1, ones({}, float32)), 1);
  EXPECT_TRUE(holds(signs[slice(-4, none)], {1, -1, 1, -1}));
  EXPECT_LT(profile.report().peak_bytes, size * size);
}

TEST_P(RunningProducts, FollowEveryAxisOfComplexAndRealFactors) {
  const Complexes units = {{1, 1}, {0, -1}, {0.5L, -0.5L}, {-1, 0}, {0, 2}, {0.5L, 0}, {1, 0}};
  const Complexes reals = {2, -1, 0.5L, 1, -2, -0.5L, 1};
  for (const DType dtype : cases<DType>({complex64}, {complex128, float32})) {
    for (const std::int64_t rows : cases<std::int64_t>({18}, {1, 2, 4, 5, 16, 17, 64, 277, 4099})) {
      const std::int64_t columns = 3;
      Complexes factors;
      Complexes running;
      for (std::int64_t n = 0; n < rows * columns; ++n) {
        factors.push_back((is_complex(dtype) ? units : reals)[n % 7]);
        running.push_back(factors[n] * (n < columns ? 1 : running[n - columns]));
      }
      const Complexes last(running.end() - columns, running.end());
      const Array given = reshape(upload_complex(complex64, factors), {rows, 1, columns});
      const Array x = astype(is_complex(dtype) ? given : real(given), dtype);
      SCOPED_TRACE(describe(dtype, x.shape()));
      EXPECT_TRUE(holds_complex(prod(x, 0), last));
      EXPECT_TRUE(holds_complex(cumulative_prod(x, 0), running));
      if (!exhaustive()) continue;
      EXPECT_TRUE(holds_complex(cumulative_prod(x.T(), -1).T(), running));
      EXPECT_TRUE(holds_complex(prod(x), {last[0] * last[1] * last[2]}));
      EXPECT_EQ(prod(x, 2).shape(), Shape({rows, 1}));
      EXPECT_EQ(prod(x, {0, 1}, {.keepdims = true}).shape(), Shape({1, 1, columns}));
    }
  }
}

}  // namespace
}  // namespace omniarray::test
