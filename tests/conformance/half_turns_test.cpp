// Trigonometry in multiples of pi, with the special values that OpenCL C and C23 prescribe.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

constexpr Real pi = std::numbers::pi_v<Real>;

Real sine(Real x) {
  if (std::isfinite(x) && x == std::floor(x)) return std::copysign(Real{0}, x);
  const Real turn = std::remainder(x, Real{2});
  return std::sin(pi * (std::fabs(turn) <= 0.5L ? turn : std::copysign(Real{1}, turn) - turn));
}

Real cosine(Real x) { return std::sin(pi * (0.5L - std::fabs(std::remainder(x, Real{2})))); }

struct Case {
  const char* name;
  Array (*function)(const Array&);
  Real (*value)(Real);
  double ulps;
};

const Case unary_cases[] = {
    {"sinpi", sinpi, sine, 6},
    {"cospi", cospi, cosine, 6},
    {"tanpi", tanpi, [](Real x) { return sine(x) / cosine(x); }, 10},
    {"asinpi", asinpi, [](Real x) { return std::asin(x) / pi; }, 8},
    {"acospi", acospi, [](Real x) { return std::acos(x) / pi; }, 8},
    {"atanpi", atanpi, [](Real x) { return std::atan(x) / pi; }, 8},
};

void check_all(const Twin& x, const Twin& y) {
  const DType dtype = x.model.dtype();
  Batch batch;
  for (const Case& each : unary_cases) {
    std::vector<Real> values = x.model.values();
    std::ranges::transform(values, values.begin(), each.value);
    batch.expect(each.name, each.function(x.array), Model(dtype, values),
                 {.ulps = each.ulps, .signed_zeros = true});
  }
  std::vector<Real> angles = y.model.values();
  std::ranges::transform(angles, x.model.values(), angles.begin(),
                         [](Real rise, Real run) { return std::atan2(rise, run) / pi; });
  batch.expect("atan2pi", atan2pi(y.array, x.array), Model(dtype, angles),
               {.ulps = 10, .signed_zeros = true});
  batch.check();
}

OA_BACKEND_SUITE(HalfTurns);

TEST_P(HalfTurns, KeepTheirBoundsOnEdgesAndOverWideRanges) {
  for (const DType dtype : {float32, float64}) {
    std::vector<Real> edges = edge_values(dtype);
    const Twin x(Model(dtype, edges));
    std::ranges::reverse(edges);
    check_all(x, Twin(Model(dtype, edges)));
    for (const Real scale : {1e-6L, 1.0L, 10.0L, 1e4L, 1e7L, 1e16L}) {
      SCOPED_TRACE(fmt::format("{} up to {}", name(dtype), scale));
      check_all(Twin(Model::noise(dtype, {3001}, 1, -scale, scale)),
                Twin(Model::noise(dtype, {3001}, 2, -12, 12)));
    }
  }
}

TEST_P(HalfTurns, AreExactAtMultiplesOfAHalf) {
  const Array x = asarray<float>({-2, -1.5, -1, -0.5, -0.0, 0, 0.5, 1, 1.5, 4194304.5});
  const Real inf = infinity;
  const Tolerance exact = {.signed_zeros = true};
  Batch batch;
  batch.expect("sinpi", sinpi(x), Model(float32, {-0.0, 1, -0.0, -1, -0.0, 0, 1, 0, -1, 1}), exact);
  batch.expect("cospi", cospi(x), Model(float32, {1, 0, -1, 0, 1, 1, 0, -1, 0, 0}), exact);
  batch.expect("tanpi", tanpi(x),
               Model(float32, {-0.0, inf, 0, -inf, -0.0, 0, inf, -0.0, -inf, inf}), exact);
  batch.check();
  EXPECT_TRUE(holds(tanpi(asarray<float>({0.25, 0.75, -100.25})), {1, -1, -1}));
}

TEST_P(HalfTurns, TakeIntegersAsReals) {
  EXPECT_TRUE(matches(cospi(asarray<std::int8_t>({3, -128})), Model(float32, {-1, 1})));
}

}  // namespace
}  // namespace omniarray::test
