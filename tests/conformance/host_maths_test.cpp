// The host backends' own maths, beyond the bounds that every backend keeps.
#include <cmath>

#include "support/backends.hpp"
#include "support/functions.hpp"

namespace omniarray::test {
namespace {

class HostMaths : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    const std::string& backend = device().backend();
    if (backend != "serial" && backend != "openmp" && backend != "tbb") {
      GTEST_SKIP() << backend << " has its own maths library";
    }
  }
};
OA_INSTANTIATE_FOR_BACKENDS(HostMaths);

TEST_P(HostMaths, WholePowersAndTheirInversesAreExact) {
  for (const DType dtype : {float32, float64}) {
    std::vector<Real> bases, exponents, powers;
    for (int base = -4000; base <= 4000; ++base) {
      Real power = base;
      for (int k = 1; k < 64 && std::fabs(power) <= 2 / finfo(dtype).eps; ++k, power *= base) {
        bases.push_back(base);
        exponents.push_back(k);
        powers.push_back(power);
      }
    }
    EXPECT_TRUE(matches(pow(Model(dtype, bases).upload(), Model(dtype, exponents).upload()),
                        Model(dtype, powers)));
    const Array k = arange(-36, 38, 1, dtype);
    EXPECT_TRUE(same_bits(cbrt(k * k * k), k));
    EXPECT_TRUE(same_bits(log2(pow(2, k)), k));
    EXPECT_TRUE(same_bits(log10(pow(10, k)), k));
  }
}

TEST_P(HostMaths, APowerOfAHalfIsARootWithThePowersLimits) {
  const Model x(float32, edge_values(float32));
  const Model half = Model::scalar(0.5, float32);
  EXPECT_TRUE(
      matches(pow(x.upload(), 0.5), function("pow")(x, half), {.ulps = 0.5, .signed_zeros = true}));
}

// A base near 1 under a large exponent shows any bit that the logarithm lacks.
TEST_P(HostMaths, PowersKeepTheirBitsUpToOverflow) {
  for (const DType dtype : {float32, float64}) {
    const Model bases = Model::noise(dtype, {20000}, 1, 0.5, 2);
    std::vector<Real> exponents = Model::noise(dtype, {20000}, 2, -1.2, 1.1).values();
    for (std::int64_t i = 0; i < bases.size(); ++i) {
      exponents[i] =
          static_cast<float>(exponents[i] * std::log(highest(dtype)) / std::log(bases[i]));
    }
    const Model powers(dtype, exponents);
    EXPECT_TRUE(
        matches(pow(bases.upload(), powers.upload()), function("pow")(bases, powers), {.ulps = 3}));
  }
}

// Every bit pattern is as likely as any other, so each exponent has its turn.
TEST_P(HostMaths, KeepTheirBoundsAtEveryExponent) {
  for (const DType dtype : {float32, float64}) {
    const auto noise = [&](std::uint64_t seed) {
      const Array words = random::Generator(seed).bits({10000});
      return from_bytes(bytes_of(words), {80000 / item_size(dtype)}, dtype);
    };
    const Array x = noise(1), y = noise(2);
    for (const char* name : {"log", "log2", "log10", "log1p", "expm1", "cbrt", "hypot", "fmod"}) {
      const Function& f = function(name);
      EXPECT_TRUE(matches(f(x, y), f(Model::download(x), Model::download(y)), f.tolerance(dtype)))
          << name;
    }
  }
}

// Up to about 2^52 these divide as reals, where a rest of 1 is the easiest to lose.
TEST_P(HostMaths, IntegersDivideExactlyByManyDivisors) {
  for (const auto& [dtype, bits] :
       {std::pair{int32, 31}, {uint32, 32}, {int64, 51}, {int64, 54}, {uint64, 52}, {uint64, 54}}) {
    const Real top = std::ldexp(1, bits) - 2;
    std::vector<Real> dividends, divisors;
    for (int n = 0; n < 6000; ++n) {
      const Real divisor = std::floor(std::pow(top, n / 6000.0L));
      const auto sign = [&](int period) { return lowest(dtype) < 0 && n % period == 0 ? -1 : 1; };
      dividends.push_back(sign(5) * (top - std::fmod(top, divisor) + n % 3 - 1));
      divisors.push_back(n % 97 == 0 ? 0 : sign(2) * divisor);
    }
    const Model a(dtype, dividends), b(dtype, divisors);
    for (const char* name : {"floor_divide", "remainder"}) {
      EXPECT_TRUE(matches(function(name)(a.upload(), b.upload()), function(name)(a, b))) << name;
    }
  }
}

}  // namespace
}  // namespace omniarray::test
