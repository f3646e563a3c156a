// Complex functions against the C library's in long double, which follow Annex G of C.
#include <numbers>
#include <random>

#include "support/backends.hpp"
#include "support/complex.hpp"

namespace omniarray::test {
namespace {

constexpr Real inf = std::numeric_limits<Real>::infinity();
constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
constexpr Real pi = std::numbers::pi_v<Real>;

/// The bounds that docs/complex.md gives.
constexpr ComplexTolerance of_each_part = {.epsilons = 8, .signs = true};
constexpr ComplexTolerance of_modulus = {.epsilons = 8, .is_of_modulus = true};

bool has_nan(Complex z) { return std::isnan(z.real()) || std::isnan(z.imag()); }
bool is_finite(Complex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

Complex exact_expm1(Complex z) {
  return std::abs(z) < 1 ? 2.0L * std::exp(z / 2.0L) * std::sinh(z / 2.0L) : std::exp(z) - 1.0L;
}

Complex exact_log1p(Complex z) {
  return std::abs(z) < 0.5L ? 2.0L * std::atanh(z / (2.0L + z)) : std::log(z + 1.0L);
}

struct ComplexFunction {
  const char* name;
  Array (*actual)(const Array&);
  Complex (*exact)(Complex);
  ComplexTolerance tolerance = of_each_part;
};

#define OA_AS_IN_C(name)                                             \
  {                                                                  \
    #name, oa::name, [](Complex z) { return Complex(std::name(z)); } \
  }
const std::vector<ComplexFunction> complex_functions = {
    OA_AS_IN_C(abs),
    OA_AS_IN_C(sqrt),
    OA_AS_IN_C(exp),
    OA_AS_IN_C(log),
    OA_AS_IN_C(sin),
    OA_AS_IN_C(cos),
    OA_AS_IN_C(tan),
    OA_AS_IN_C(sinh),
    OA_AS_IN_C(cosh),
    OA_AS_IN_C(tanh),
    OA_AS_IN_C(asin),
    OA_AS_IN_C(acos),
    OA_AS_IN_C(atan),
    OA_AS_IN_C(asinh),
    OA_AS_IN_C(acosh),
    OA_AS_IN_C(atanh),
    OA_AS_IN_C(log10),
    {"log2", oa::log2, [](Complex z) { return std::log(z) / std::numbers::ln2_v<Real>; }},
    {"expm1", oa::expm1, exact_expm1, of_modulus},
    {"log1p", oa::log1p, exact_log1p, of_modulus},
};
#undef OA_AS_IN_C

Complex rounded(Complex z, DType dtype) {
  return {convert(z.real(), float64, part_type(dtype)),
          convert(z.imag(), float64, part_type(dtype))};
}

/// Every pair of parts from the ends of the range, the branch points, and where formulas change.
Complexes edge_points(DType dtype) {
  const FloatInfo limits = finfo(dtype);
  const Real eps = limits.eps;
  const Real least = limits.smallest_normal;
  const Real most = limits.max;
  std::vector<Real> parts = {nan};
  for (const Real size : {0.0L,
                          least * eps,
                          least * 0.3L,
                          least,
                          std::sqrt(least) / 3,
                          eps * eps,
                          eps,
                          1e-3L,
                          0.5L,
                          0.6L,
                          0.8L,
                          1 - eps,
                          1.0L,
                          1 + eps,
                          pi / 2,
                          2.0L,
                          pi,
                          9.0L,
                          20.0L,
                          std::log(most) - 1,
                          std::log(most) + 0.5L,
                          std::log(most) * 1.5L,
                          1 / eps,
                          3 / eps,
                          std::sqrt(most) * 3,
                          most / 3,
                          most,
                          inf}) {
    parts.insert(parts.end(), {size, -size});
  }
  Complexes points;
  for (const Real x : parts) {
    for (const Real y : parts) points.push_back(rounded({x, y}, dtype));
  }
  return points;
}

/// Points at every angle, whose sizes are from 2^-octaves to 2^octaves.
Complexes scattered_points(DType dtype, Real octaves, std::uint64_t seed, int count = 1000) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<Real> unit(-1, 1);
  Complexes points;
  for (int n = 0; n < count; ++n) {
    const Real size = std::exp2(octaves * unit(random));
    points.push_back(rounded(std::polar(size, pi * unit(random)), dtype));
  }
  return points;
}

Complexes all_points(DType dtype) {
  Complexes points = edge_points(dtype);
  for (const Real octaves : {0.0L, 1.0L, 7.0L, 120.0L}) {
    const Complexes more = scattered_points(dtype, octaves, points.size());
    points.insert(points.end(), more.begin(), more.end());
  }
  return points;
}

/// C leaves open the signs of some results for arguments that are not finite. `SpecialCases` has
/// those that are fixed.
Complex without_open_signs(Complex result, Complex argument) {
  if (is_finite(argument)) return result;
  const bool is_open = has_nan(argument) || has_nan(result);
  const auto part = [&](Real value) { return is_open || value == 0 ? std::abs(value) : value; };
  return {part(result.real()), part(result.imag())};
}

class ComplexMaths : public BackendTest {
 protected:
  [[nodiscard]] std::vector<DType> types() const {
    return device().supports(complex128) ? complex_dtypes : std::vector{complex64};
  }
};
OA_INSTANTIATE_FOR_BACKENDS(ComplexMaths);

TEST_P(ComplexMaths, FunctionsAreAccurateEverywhere) {
  for (const DType dtype : types()) {
    const Complexes points = all_points(dtype);
    const Array z = upload_complex(dtype, points);
    for (const ComplexFunction& function : complex_functions) {
      if (!sampled(3)) continue;
      const Complexes results = download_complex(function.actual(z));
      int failures = 0;
      for (std::size_t n = 0; n < points.size() && failures < 4; ++n) {
        const Complex exact = function.exact(points[n]);
        if (is_close(without_open_signs(results[n], points[n]),
                     without_open_signs(exact, points[n]), dtype, function.tolerance)) {
          continue;
        }
        ++failures;
        ADD_FAILURE() << function.name << points[n] << " in " << name(dtype) << " is " << results[n]
                      << ", not " << exact;
      }
    }
  }
}

TEST_P(ComplexMaths, SpecialCases) {
  struct Case {
    Complex argument;
    Complex result;
  };
  struct Row {
    const char* name;
    Array (*function)(const Array&);
    std::vector<Case> cases;
  };
  // From the Array API standard. Each also holds for the conjugates.
  // clang-format off
  const std::vector<Row> rows = {
      {"sqrt", oa::sqrt, {{{-0.0L, 0}, {0, 0}}, {{nan, inf}, {inf, inf}}, {{-inf, 1}, {0, inf}}, {{inf, 1}, {inf, 0}}, {{-4, 0}, {0, 2}}}},
      {"exp", oa::exp, {{{-0.0L, 0}, {1, 0}}, {{inf, 0}, {inf, 0}}, {{-inf, 2}, {-0.0L, 0}}, {{-inf, inf}, {0, 0}}, {{nan, 0}, {nan, 0}}, {{inf, 4}, {-inf, -inf}}}},
      {"expm1", oa::expm1, {{{-0.0L, 0}, {0, 0}}, {{inf, 0}, {inf, 0}}, {{-inf, 1}, {-1, 0}}, {{-inf, inf}, {-1, 0}}, {{nan, 0}, {nan, 0}}, {{inf, inf}, {inf, nan}}}},
      {"log", oa::log, {{{-0.0L, 0}, {-inf, pi}}, {{nan, inf}, {inf, nan}}, {{inf, 1}, {inf, 0}}}},
      {"log1p", oa::log1p, {{{-1, 0}, {-inf, 0}}, {{-2, 0}, {0, pi}}, {{-inf, inf}, {inf, 3 * pi / 4}}, {{nan, inf}, {inf, nan}}}},
      {"sinh", oa::sinh, {{{inf, 0}, {inf, 0}}, {{-inf, 0}, {-inf, 0}}, {{nan, 0}, {nan, 0}}}},
      {"cosh", oa::cosh, {{{inf, 0}, {inf, 0}}, {{-inf, 0}, {inf, -0.0L}}, {{inf, nan}, {inf, nan}}}},
      {"tanh", oa::tanh, {{{inf, 2}, {1, 0}}, {{-inf, inf}, {-1, 0}}, {{0, inf}, {0, nan}}, {{-0.0L, nan}, {-0.0L, nan}}, {{nan, 0}, {nan, 0}}}},
      {"acos", oa::acos, {{{0, nan}, {pi / 2, nan}}, {{nan, inf}, {nan, -inf}}, {{inf, 1}, {0, -inf}}}},
      {"acosh", oa::acosh, {{{nan, inf}, {inf, nan}}, {{-inf, nan}, {inf, nan}}, {{inf, 1}, {inf, 0}}}},
      {"asinh", oa::asinh, {{{nan, 0}, {nan, 0}}, {{-inf, nan}, {-inf, nan}}, {{inf, 1}, {inf, 0}}}},
      {"atanh", oa::atanh, {{{-0.0L, nan}, {-0.0L, nan}}, {{inf, nan}, {0, nan}}, {{-inf, 1}, {-0.0L, pi / 2}}, {{1, 0}, {inf, 0}}}},
      {"sign", oa::sign, {{{3, 4}, {0.6L, 0.8L}}, {{-0x1.8p-148L, 0x1p-147L}, {-0.6L, 0.8L}}, {{3e38L, 3e38L}, std::polar(1.0L, pi / 4)}, {{-inf, 1}, {-1, 0}}, {{1, nan}, {nan, nan}}, {{nan, inf}, {nan, nan}}}},
      {"round", oa::round, {{{2.5L, 3.5L}, {2, 4}}, {{-0.25L, inf}, {-0.0L, inf}}}},
  };
  // clang-format on
  for (const Row& row : rows) {
    Complexes arguments;
    Complexes results;
    for (const auto& [argument, result] : row.cases) {
      arguments.insert(arguments.end(), {argument, std::conj(argument)});
      results.insert(results.end(), {result, std::conj(result)});
    }
    for (const DType dtype : types()) {
      if (!sampled(7)) continue;
      EXPECT_TRUE(
          holds_complex(row.function(upload_complex(dtype, arguments)), results, of_each_part))
          << row.name;
    }
  }
  EXPECT_TRUE(holds_complex(sign(zeros({1}, complex64)), {0}));
}

TEST_P(ComplexMaths, QuotientsNeitherOverflowNorVanishEarly) {
  for (const DType dtype : types()) {
    Complexes points = scattered_points(dtype, 3, 1, 40);
    const Complexes edges = edge_points(dtype);
    for (std::size_t n = 0; n < edges.size(); n += 13) {
      if (is_finite(edges[n]) && edges[n] != 0.0L) points.push_back(edges[n]);
    }
    const Array z = upload_complex(dtype, points);
    const Complexes quotients = download_complex(z[{slice(), newaxis}] / z);
    for (std::size_t n = 0; n < quotients.size(); ++n) {
      const Complex a = points[n / points.size()];
      const Complex b = points[n % points.size()];
      if (std::abs(a / b) > finfo(dtype).max) continue;
      ASSERT_TRUE(is_close(quotients[n], a / b, dtype, {.epsilons = 3, .is_of_modulus = true}))
          << a << " / " << b << " is " << quotients[n];
    }
    const Array a = upload_complex(dtype, {{1, -1}, {1, 0}, {1, 2}, {nan, nan}});
    const Array b = upload_complex(dtype, {{0, 0}, {0, 0}, {inf, 1}, {nan, nan}});
    EXPECT_TRUE(holds_complex(a / b, {{inf, -inf}, {inf, nan}, {0, 0}, {nan, nan}}));
  }
}

TEST_P(ComplexMaths, Powers) {
  for (const DType dtype : cases<DType>({complex64}, {types().back()})) {
    const Complexes bases = scattered_points(dtype, 2, 1);
    const Complexes exponents = scattered_points(dtype, 1, 2);
    const Array z = upload_complex(dtype, bases);
    const auto expect = [&](const Array& actual, const auto& exact) {
      Complexes expected;
      for (std::size_t n = 0; n < bases.size(); ++n)
        expected.push_back(exact(bases[n], exponents[n]));
      // |w log z| is at most 7.
      return holds_complex(actual, expected, {.epsilons = 8 + 4 * 7, .is_of_modulus = true});
    };
    EXPECT_TRUE(expect(pow(z, upload_complex(dtype, exponents)),
                       [](Complex a, Complex b) { return std::pow(a, b); }));
    EXPECT_TRUE(expect(pow(z, -3), [](Complex a, Complex) { return 1.0L / (a * a * a); }));
    if (!exhaustive()) continue;
    EXPECT_TRUE(expect(pow(z, 1.5), [](Complex a, Complex) { return std::pow(a, 1.5L); }));
    EXPECT_TRUE(expect(pow(2, z), [](Complex a, Complex) { return std::pow(2.0L, a); }));
    EXPECT_TRUE(expect(exp2(z), [](Complex a, Complex) { return std::pow(2.0L, a); }));
    EXPECT_TRUE(expect(exp10(z), [](Complex a, Complex) { return std::pow(10.0L, a); }));
    EXPECT_TRUE(expect(rsqrt(z), [](Complex a, Complex) { return 1.0L / std::sqrt(a); }));

    const Array some = upload_complex(dtype, {{1, 1}, {0, 0}, {nan, 1}, {-4, 0}});
    EXPECT_TRUE(holds_complex(pow(some, 0), {1, 1, 1, 1}));
    EXPECT_TRUE(holds_complex(pow(some, zeros_like(some)), {1, 1, 1, 1}));
    EXPECT_TRUE(holds_complex(pow(some, 5), {{-4, -4}, 0, {nan, nan}, -1024}));
    EXPECT_TRUE(holds_complex(pow(some[3], 0.5), {{0, 2}}));
    EXPECT_TRUE(holds_complex(pow(some[1], std::complex(2.0, 1.0)), {0}));
  }
}

TEST_P(ComplexMaths, AChainIsOneKernelWithTheBitsOfItsSteps) {
  const Array z = upload_complex(complex64, scattered_points(complex64, 2, 1));
  const auto chain = [&](const auto& step) {
    return step(exp(step(step(step(z * z) + 0.5) / step(conj(z) - std::complex(1.0, 2.0)))));
  };
  const Array stepwise = chain([](const Array& x) {
    eval(x);
    return x;
  });
  const Profile profile;
  const Array fused = chain([](const Array& x) { return x; });
  fused.wait();
  EXPECT_EQ(profile.report().launches, 1);
  EXPECT_EQ(bytes_of(fused), bytes_of(stepwise));
}

}  // namespace
}  // namespace omniarray::test
