// Elementwise functions, casts and promotion, on the edge values of every type.
#include <fmt/format.h>

#include <cmath>

#include "support/backends.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

// Every pair of an edge value of `a` and one of `b`, as two arrays with one axis.
std::pair<Twin, Twin> edge_pairs(DType a, DType b) {
  const Model column = Model(a, edge_values(a)).at({slice(), newaxis});
  const Model row(b, edge_values(b));
  const Shape grid = {column.size(), row.size()};
  return {Twin(Model(a, column.broadcast_to(grid).values())),
          Twin(Model(b, row.broadcast_to(grid).values()))};
}

void expect_function(Batch& batch, const Function& f, const Twin& a, const Twin& b) {
  const std::string label =
      fmt::format("{} of {} and {}", f.name, name(a.model.dtype()), name(b.model.dtype()));
  if (f.accepts(a.model.dtype(), b.model.dtype())) {
    const Model expected = f(a.model, b.model);
    batch.expect(label, f(a.array, b.array), expected, f.tolerance(expected.dtype()));
  } else {
    OA_EXPECT_ERROR(f(a.array, b.array), TypeError, std::string(f.name)) << label;
  }
}

// A real function of integers is a cast and then that of reals, so one stands for all in a sample.
void check_every_function(const std::vector<DType>& dtypes, bool all_real_functions) {
  for (const DType dtype : dtypes) {
    const auto [a, b] = edge_pairs(dtype, dtype);
    Batch batch;
    for (const Function& f : functions()) {
      if (all_real_functions || f.typing != Typing::real || f.name == "exp") {
        expect_function(batch, f, a, b);
      }
    }
    batch.expect("where", where(a.array, b.array, a.array),
                 expected_where(a.model, b.model, a.model), {.signed_zeros = true});
    batch.check();
  }
}

OA_BACKEND_SUITE(Elementwise);

TEST_P(Elementwise, EveryFunctionOnFloats) { check_every_function({float32, float64}, true); }

TEST_P(Elementwise, EveryFunctionOnSignedIntegers) {
  check_every_function(cases<DType>({int8, int64}, {int16, int32}), exhaustive());
}

TEST_P(Elementwise, ClipTakesBoundsBeyondTheType) {
  const Array x = asarray<std::uint8_t>({0, 100, 255});
  EXPECT_TRUE(holds(clip(x, -1, 300), {0, 100, 255}));
  EXPECT_TRUE(holds(clip(x, 50, 300), {50, 100, 255}));
  OA_EXPECT_ERROR(clip(x, 300, 400), ValueError, "clip", "300");
}

TEST_P(Elementwise, EveryFunctionOnUnsignedIntegersAndBool) {
  check_every_function(cases<DType>({bool_, uint32}, {uint8, uint16, uint64}), exhaustive());
}

TEST_P(Elementwise, RealFunctionsKeepTheirBoundsOverWideRanges) {
  for (const DType dtype : {float32, float64}) {
    for (const Real scale : {1e-6L, 1.0L, 10.0L, 80.0L, 700.0L, 1e6L, 1e30L}) {
      SCOPED_TRACE(fmt::format("values up to {}", scale));
      const Twin x(Model::noise(dtype, {3001}, 1, -scale / 2, scale));
      const Twin y(Model::noise(dtype, {3001}, 2, -12, 12));
      Batch batch;
      for (const Function& f : functions()) {
        if (f.typing == Typing::real) expect_function(batch, f, x, y);
      }
      for (const char* f : {"pow", "divide", "floor_divide", "remainder", "round"}) {
        expect_function(batch, function(f), x, y);
      }
      batch.check();
    }
  }
}

TEST_P(Elementwise, FmaRoundsOnceAndLdexpIsExact) {
  for (const DType dtype : {float32, float64}) {
    const auto [a, b] = edge_pairs(dtype, dtype);
    const Twin c(function("negative")(function("multiply")(a.model, b.model), a.model));
    std::vector<Real> fused;
    std::vector<Real> exponents;
    std::vector<Real> scaled;
    for (std::int64_t i = 0; i < a.model.size(); ++i) {
      const auto fma_as = [&]<class T>(T) -> Real {
        return std::fma(static_cast<T>(a.model[i]), static_cast<T>(b.model[i]),
                        static_cast<T>(c.model[i]));
      };
      fused.push_back(dtype == float32 ? fma_as(0.0F) : fma_as(0.0));
      exponents.push_back(convert(b.model[i] * 1.5L, float64, int64));
      scaled.push_back(
          std::ldexp(a.model[i], static_cast<int>(std::clamp<Real>(exponents[i], -9999, 9999))));
    }
    Batch batch;
    batch.expect("fma", fma(a.array, b.array, c.array), Model(dtype, fused),
                 {.signed_zeros = true});
    batch.expect("ldexp", ldexp(a.array, Model(int64, exponents).upload()), Model(dtype, scaled),
                 {.signed_zeros = true});
    batch.check();
  }
  EXPECT_TRUE(matches(ldexp(asarray<float>({3, -0.5}), -2), Model(float32, {0.75, -0.125})));
  OA_EXPECT_ERROR(ldexp(ones({2}), 0.5), TypeError, "ldexp", "integer");
  OA_EXPECT_ERROR(fma(ones({2}), 1, ones({3})), ShapeError, "fma", "(2,)", "(3,)");
}

TEST_P(Elementwise, TheSignOfANaNCanBeSetAndRead) {
  const Array x = copysign(asarray<float>({NAN, NAN}), asarray<float>({-0.0, 1}));
  EXPECT_TRUE(holds(signbit(x), {1, 0}));
}

TEST_P(Elementwise, IfPositive) {
  EXPECT_TRUE(holds(if_positive(asarray<float>({2, 0, -1, NAN}), 7, arange(4)), {7, 1, 2, 3}));
  OA_EXPECT_ERROR(if_positive(ones({2}), 1, ones({3})), ShapeError, "if_positive");
}

TEST_P(Elementwise, EveryCast) {
  for (const DType from : cases<DType>({int8, int64, uint64, float32, float64},
                                       {bool_, int16, int32, uint8, uint16, uint32})) {
    const Twin x(Model(from, edge_values(from)));
    Batch batch;
    for (const DType to : all_dtypes) {
      batch.expect(fmt::format("{} to {}", name(from), name(to)), astype(x.array, to),
                   x.model.astype(to), {.signed_zeros = true});
    }
    batch.check();
  }
}

TEST_P(Elementwise, MixedTypesPromoteAsInNumPy) {
  for (const DType left : all_dtypes) {
    for (const DType right : all_dtypes) {
      EXPECT_EQ(name(result_type(left, right)), name(promoted(left, right)))
          << name(left) << " and " << name(right);
      if (!sampled(25)) continue;
      const auto [a, b] = edge_pairs(left, right);
      Batch batch;
      for (const char* f :
           {"add", "divide", "remainder", "maximum", "less", "equal", "bitwise_xor", "copysign"}) {
        expect_function(batch, function(f), a, b);
      }
      batch.expect("where", where(b.array, a.array, b.array),
                   expected_where(b.model, a.model, b.model));
      batch.check();
    }
  }
}

TEST_P(Elementwise, SignedAndUnsignedWordsCompareExactly) {
  const auto [a, b] = edge_pairs(int64, uint64);
  Batch batch;
  for (const char* f : {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"}) {
    expect_function(batch, function(f), a, b);
    expect_function(batch, function(f), b, a);
  }
  batch.check();
}

TEST_P(Elementwise, ScalarsThatDoNotFitCompareExactly) {
  const Array bytes = asarray<std::uint8_t>({0, 44, 255});
  EXPECT_TRUE(holds(bytes == 300, {0, 0, 0}));
  EXPECT_TRUE(holds(-1 < bytes, {1, 1, 1}));
  EXPECT_TRUE(holds(asarray<std::uint64_t>({0, UINT64_MAX}) <= -1, {0, 0}));
  EXPECT_TRUE(holds(asarray<std::int64_t>({-1, INT64_MAX}) < UINT64_MAX, {1, 1}));
}

TEST_P(Elementwise, ScalarsTakeTheArraysTypeUnlessTheirKindIsHigher) {
  for (const DType dtype : cases<DType>({uint8, float32}, {bool_, int8, int32, uint64, float64})) {
    const Twin x(Model(dtype, edge_values(dtype)));
    Batch batch;
    for (const Scalar scalar : {Scalar(true), Scalar(std::int64_t{100}), Scalar(0.1)}) {
      const Model s = Model::scalar(scalar, dtype);
      const std::string label = fmt::format("{} and {}", name(dtype), s[0]);
      batch.expect(label, x.array * scalar, function("multiply")(x.model, s));
      batch.expect(label, scalar / x.array, function("divide")(s, x.model));
      batch.expect(label, x.array < scalar, function("less")(x.model, s));
      batch.expect(label, where(x.array, scalar, x.array), expected_where(x.model, s, x.model));
    }
    batch.check();
  }
}

TEST_P(Elementwise, ScalarsKeepAllTheirBits) {
  const Array words = asarray<std::uint64_t>({0, 1});
  EXPECT_TRUE(holds(words + UINT64_MAX, {UINT64_MAX, 0}));
  EXPECT_TRUE(holds(asarray<std::int64_t>({0, 1}) + INT64_MIN, {INT64_MIN, INT64_MIN + 1}));
  EXPECT_TRUE(
      matches(asarray({1.0, -1.0}) * -0.0, Model(float64, {-0.0, 0.0}), {.signed_zeros = true}));
}

TEST_P(Elementwise, AnArrayOfRankZeroIsNotAScalar) {
  EXPECT_EQ((ones({2}, float32) + ones({}, float64)).dtype(), float64);
  EXPECT_EQ((ones({2}, int8) + ones({}, int32)).dtype(), int32);
}

// The exponents that a library is tempted to turn into products, roots and reciprocals.
TEST_P(Elementwise, ScalarPowers) {
  const Function& power = function("pow");
  const Twin x(Model(float32, {0, -0.0, 1, -1, 2.5, -3, 1e20F, 1e-20F, infinity, not_a_number}));
  Batch batch;
  for (const double exponent : {0.0, 1.0, 2.0, 3.0, -1.0, -2.0, 0.5, 1.5}) {
    batch.expect(fmt::format("to the power {}", exponent), pow(x.array, exponent),
                 power(x.model, Model::scalar(exponent, float32)),
                 {.ulps = power.tolerance().ulps});
  }
  batch.check();
}

TEST_P(Elementwise, Clip) {
  const Array x = asarray<float>({-5, 0.5, 9, NAN});
  EXPECT_TRUE(holds(clip(x, 0, 1), {0, 0.5, 1, not_a_number}));
  EXPECT_TRUE(
      holds(clip(x, asarray<float>({-9, 2, NAN, 0}), 3), {-5, 2, not_a_number, not_a_number}));
  EXPECT_TRUE(holds(clip(x, 2, 1), {1, 1, 1, not_a_number}));
}

TEST_P(Elementwise, OperatorsNameTheirFunctions) {
  const Twin left(Model::sample(int32, {40}, 1));
  const Twin right(Model::sample(int32, {40}, 2));
  const Array& a = left.array;
  const Array& b = right.array;
  const std::vector<std::pair<const char*, Array>> results = {{"add", a + b},
                                                              {"subtract", a - b},
                                                              {"multiply", a * b},
                                                              {"divide", a / b},
                                                              {"remainder", a % b},
                                                              {"bitwise_and", a & b},
                                                              {"bitwise_or", a | b},
                                                              {"bitwise_xor", a ^ b},
                                                              {"bitwise_left_shift", a << b},
                                                              {"bitwise_right_shift", a >> b},
                                                              {"equal", a == b},
                                                              {"not_equal", a != b},
                                                              {"less", a < b},
                                                              {"less_equal", a <= b},
                                                              {"greater", a > b},
                                                              {"greater_equal", a >= b},
                                                              {"positive", +a},
                                                              {"negative", -a},
                                                              {"bitwise_invert", ~a},
                                                              {"logical_not", !a}};
  Batch batch;
  for (const auto& [f, result] : results) {
    batch.expect(f, result, function(f)(left.model, right.model));
  }
  batch.check();
}

TEST_P(Elementwise, IntegerDivisionNeverTraps) {
  const Array x = asarray({1, 2, 3});
  EXPECT_TRUE(holds(floor_divide(x, 0), {0, 0, 0}));
  EXPECT_TRUE(holds(x % 0, {0, 0, 0}));
  EXPECT_TRUE(holds(floor_divide(asarray({INT32_MIN, 1, 2}), -1), {INT32_MIN, -1, -2}));
  EXPECT_TRUE(holds(floor_divide(asarray({-7, 7}), asarray({2, -2})), {-4, -4}));
}

TEST_P(Elementwise, ShiftsPastTheWidthShiftEveryBitOut) {
  const Array x = asarray({1, -8});
  for (const int count : {32, -1}) {
    EXPECT_TRUE(holds(x << count, {0, 0})) << count;
    EXPECT_TRUE(holds(x >> count, {0, -1})) << count;
  }
}

TEST_P(Elementwise, CastsToIntegersSaturate) {
  EXPECT_TRUE(holds(astype(asarray({300.0, -5.0, not_a_number}), uint8), {255, 0, 0}));
}

TEST_P(Elementwise, WhereTakesANaNScalar) {
  const Array x = asarray({1.0, -1.0});
  EXPECT_TRUE(holds(where(x > 0, x, not_a_number), {1, not_a_number}));
}

}  // namespace
}  // namespace omniarray::test
