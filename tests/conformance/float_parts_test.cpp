// frexp, modf, logb and ilogb, beside the C library's.
#include <cmath>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

/// The edge values, and a few numbers of each exponent, subnormal ones too.
Model every_exponent(DType dtype) {
  std::vector<Real> values = edge_values(dtype);
  for (Real power = std::exp2(std::logb(highest(dtype))); convert(power, float64, dtype) != 0;
       power /= 2) {
    for (const Real factor : {1.0L, -1.3L, 1.99L}) {
      values.push_back(convert(static_cast<double>(power * factor), float64, dtype));
    }
  }
  return {dtype, values};
}

OA_BACKEND_SUITE(FloatParts);

TEST_P(FloatParts, AreExactAtEveryExponent) {
  for (const DType dtype : {float32, float64}) {
    const Twin x(every_exponent(dtype));
    std::vector<Real> mantissas, exponents, fractions, wholes, logs, whole_logs;
    for (const Real value : x.model.values()) {
      int exponent = 0;
      mantissas.push_back(std::frexp(value, &exponent));
      exponents.push_back(std::isfinite(value) ? exponent : 0);
      fractions.push_back(std::modf(value, &wholes.emplace_back()));
      logs.push_back(std::logb(value));
      whole_logs.push_back(value == 0          ? INT32_MIN
                           : std::isnan(value) ? INT32_MAX
                                               : std::ilogb(value));
    }
    const auto [mantissa, exponent] = frexp(x.array);
    const auto [fraction, whole] = modf(x.array);
    const Tolerance exact = {.signed_zeros = true};
    Batch batch;
    batch.expect("mantissa", mantissa, Model(dtype, mantissas), exact);
    batch.expect("exponent", exponent, Model(int32, exponents));
    batch.expect("fraction", fraction, Model(dtype, fractions), exact);
    batch.expect("whole", whole, Model(dtype, wholes), exact);
    batch.expect("logb", logb(x.array), Model(dtype, logs), exact);
    batch.expect("ilogb", ilogb(x.array), Model(int32, whole_logs));
    batch.expect("the round trip", ldexp(mantissa, exponent), x.model, exact);
    batch.check();
  }
}

TEST_P(FloatParts, TakeIntegersAsReals) {
  const auto [mantissa, exponent] = frexp(asarray<std::int16_t>({0, 1, -6}));
  EXPECT_TRUE(matches(mantissa, Model(float32, {0, 0.5, -0.75})));
  EXPECT_TRUE(matches(exponent, Model(int32, {0, 1, 3})));
}

}  // namespace
}  // namespace omniarray::test
