// The maths built-ins of OpenCL C, against long double, within the ULPs that OpenCL 1.2 allows.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "support/backends.hpp"
#include "vendor.hpp"

namespace omniarray::test {
namespace {

using Long = long double;
constexpr Long pi = std::numbers::pi_v<Long>;

struct MathsFunction {
  const char*
      call;  ///< of `x` and `y` of type T, `n` of type N, and variables `t` and `m` like them
  double ulps;
  Long (*oracle)(Long, Long, int);
};

Long sine_of_turns(Long x) {
  const Long rest = std::remainder(x, 2.0L);
  return rest == std::trunc(rest) ? 0 : std::sin(pi * rest);
}

Long cosine_of_turns(Long x) { return sine_of_turns(0.5L - std::fabs(std::remainder(x, 2.0L))); }

Long root(Long x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return std::copysign(std::pow(std::fabs(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

int exponent_of(Long x) { return x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1; }

#define ORACLE(...) \
  [](Long x, [[maybe_unused]] Long y, [[maybe_unused]] int n) -> Long { return __VA_ARGS__; }
#define AS_IN_C_1(name, ulps) \
  { #name "(x)", ulps, ORACLE(std::name(x)) }
#define AS_IN_C_2(name, ulps) \
  { #name "(x, y)", ulps, ORACLE(std::name(x, y)) }

// clang-format off
const MathsFunction maths_functions[] = {
    AS_IN_C_1(acos, 4), AS_IN_C_1(acosh, 4), AS_IN_C_1(asin, 4), AS_IN_C_1(asinh, 4),
    AS_IN_C_1(atan, 5), AS_IN_C_2(atan2, 6), AS_IN_C_1(atanh, 5), AS_IN_C_1(cbrt, 2),
    AS_IN_C_1(cos, 4), AS_IN_C_1(cosh, 4), AS_IN_C_1(erf, 16), AS_IN_C_1(erfc, 16),
    AS_IN_C_1(exp, 3), AS_IN_C_1(exp2, 3), AS_IN_C_1(expm1, 3), AS_IN_C_2(hypot, 4),
    AS_IN_C_1(log, 3), AS_IN_C_1(log2, 3), AS_IN_C_1(log10, 3), AS_IN_C_1(log1p, 2),
    AS_IN_C_2(pow, 16), AS_IN_C_1(sin, 4), AS_IN_C_1(sinh, 4), AS_IN_C_1(tan, 5),
    AS_IN_C_1(tanh, 5), AS_IN_C_1(tgamma, 16), AS_IN_C_1(sqrt, 3), AS_IN_C_1(fabs, 0),
    AS_IN_C_1(ceil, 0), AS_IN_C_1(floor, 0), AS_IN_C_1(trunc, 0), AS_IN_C_1(rint, 0),
    AS_IN_C_1(round, 0), AS_IN_C_1(logb, 0), AS_IN_C_2(copysign, 0), AS_IN_C_2(fmin, 0),
    AS_IN_C_2(fmax, 0), AS_IN_C_2(fdim, 1), AS_IN_C_2(fmod, 0), AS_IN_C_2(remainder, 0),
    {"exp10(x)", 3, ORACLE(std::pow(10.0L, x))},
    {"rsqrt(x)", 2, ORACLE(1 / std::sqrt(x))},
    {"fma(x, y, x)", 1, ORACLE(std::fma(x, y, x))},
    {"acospi(x)", 5, ORACLE(std::acos(x) / pi)},
    {"asinpi(x)", 5, ORACLE(std::asin(x) / pi)},
    {"atanpi(x)", 5, ORACLE(std::atan(x) / pi)},
    {"atan2pi(x, y)", 6, ORACLE(std::atan2(x, y) / pi)},
    {"sinpi(x)", 4, ORACLE(sine_of_turns(x))},
    {"cospi(x)", 4, ORACLE(cosine_of_turns(x))},
    {"tanpi(x)", 6, ORACLE(sine_of_turns(x) / cosine_of_turns(x))},
    {"pown(x, n)", 16, ORACLE(std::pow(x, n))},
    {"rootn(x, n)", 16, ORACLE(root(x, n))},
    {"powr(x, y)", 16, ORACLE(std::isnan(y * std::log(x)) ? NAN : std::pow(std::fabs(x), y))},
    {"ldexp(x, n)", 0, ORACLE(std::ldexp(x, n))},
    {"maxmag(x, y)", 0, ORACLE(x * x > y * y ? x : y * y > x * x ? y : std::fmax(x, y))},
    {"minmag(x, y)", 0, ORACLE(x * x < y * y ? x : y * y < x * x ? y : std::fmin(x, y))},
    {"sincos(x, &t)", 4, ORACLE(std::sin(x))}, {"t", 4, ORACLE(std::cos(x))},
    {"modf(x, &t)", 0, ORACLE(std::modf(x, &y))}, {"t", 0, ORACLE(std::trunc(x))},
    {"fract(x, &t)", 1, ORACLE(std::isinf(x) ? 0 : x - std::floor(x))}, {"t", 0, ORACLE(std::floor(x))},
    {"frexp(x, &m)", 0, ORACLE(std::frexp(x, &n))}, {"REAL(m)", 0, ORACLE(exponent_of(x))},
    {"sign(x)", 0, ORACLE((x > 0) - (x < 0))},
    {"step(x, y)", 0, ORACLE(!(y < x))},
    {"degrees(x)", 2, ORACLE(x * 180 / pi)},
    {"radians(x)", 2, ORACLE(x * pi / 180)},
    {"fabs(REAL(isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * isless(x, y)))", 0,
     ORACLE(std::isnan(x) + 2 * std::isinf(x) + 4 * std::isfinite(x) + 8 * (x < y))},
};
// clang-format on

template <class T>
bool is_close(T got, Long exact, double ulps) {
  const T right = static_cast<T>(exact);
  if (got == right || !std::isfinite(right))
    return got == right || (std::isnan(got) && std::isnan(right));
  const Long unit =
      std::ldexp(Long{std::numeric_limits<T>::epsilon()},
                 std::ilogb(std::max(std::fabs(right), std::numeric_limits<T>::min())));
  return std::fabs(got - exact) <= ulps * unit;
}

/// `width` is "" for scalars.
template <class T>
void check_maths(const std::string& lane, const std::string& width) {
  const std::vector<T> edges{
      0,    1,    -1,   0.5,     -0.5,   2.5,           -3,       T(0.3),    T(-0.7), T(0.49999997),
      7.25, -9.5, 31.5, T(1e-9), T(1e9), T(-12345.678), INFINITY, -INFINITY, NAN,     2};
  std::vector<T> xs;
  std::vector<T> ys;
  std::vector<int> ns;
  for (std::size_t i = 0; i < edges.size() * edges.size(); ++i) {
    xs.push_back(edges[i % edges.size()]);
    ys.push_back(edges[i / edges.size()]);
    ns.push_back(static_cast<int>(i / edges.size()) - 8);
  }
  std::string body;
  for (const MathsFunction& function : maths_functions) {
    body += fmt::format("out[i] = {}, out += get_global_size(0);\n", function.call);
  }
  std::vector<T> results(xs.size() * std::size(maths_functions));
  const GridKernel kernel(
      fmt::format(R"(
        __kernel void k(__global const T* xs, __global const T* ys, __global const N* ns, __global T* out) {{
          const int i = get_global_id(0);
          T x = xs[i], y = ys[i], t;
          N n = ns[i], m;
          {}
        }})",
                  body),
      {.options = fmt::format("-DT={0}{1} -DN=int{1} -DREAL=convert_{0}{1}", lane, width)});
  kernel(xs.size() / (width.empty() ? 1 : std::stoi(width)), in(xs), in(ys), in(ns), out(results));

  for (std::size_t f = 0; f < std::size(maths_functions); ++f) {
    const MathsFunction& function = maths_functions[f];
    for (std::size_t i = 0; i < xs.size(); ++i) {
      const T got = results[f * xs.size() + i];
      const Long exact = function.oracle(xs[i], ys[i], ns[i]);
      if (is_close(got, exact, function.ulps)) continue;
      ADD_FAILURE() << fmt::format("{} with x = {}, y = {}, n = {}: {} is not {}", function.call,
                                   xs[i], ys[i], ns[i], got, exact);
      break;
    }
  }
}

OA_BACKEND_SUITE(MathsBuiltIns);

TEST_P(MathsBuiltIns, MeetTheirBoundsInFloat) { check_maths<float>("float", ""); }

TEST_P(MathsBuiltIns, MeetTheirBoundsInVectorsOfDouble) { check_maths<double>("double", "2"); }

TEST_P(MathsBuiltIns, TheRestGiveKnownValues) {
  const std::pair<const char*, double> cases[] = {
      {"native_sin(x) + half_cos(x) + native_tan(x)",
       std::sin(0.5) + std::cos(0.5) + std::tan(0.5)},
      {"native_exp(x) + native_exp2(x) + half_exp10(x)",
       std::exp(0.5) + std::sqrt(2) + std::sqrt(10)},
      {"native_log(x) + native_log2(x) + native_log10(x)", std::log(0.5) - 1 + std::log10(0.5)},
      {"native_sqrt(x) + native_rsqrt(x) + native_recip(x)", std::sqrt(0.5) + std::sqrt(2) + 2},
      {"native_divide(3.0f, x) + native_powr(x, 3.0f)", 6.125},
      {"mix(2.0f, 6.0f, x) + smoothstep(0.0f, 2.0f, x) + mad(x, 4.0f, 1.0f)", 4 + 0.15625 + 3},
      {"pow(x, 2) + fmax(x, 0) + clamp(x, 1.0f, 2.0f)", 1.75},
      {"remquo(201 * x, 1.0f, &n)", 0.5},
      {"n", 100},
      {"lgamma_r(-x, &n) + lgamma(x)", std::lgamma(-0.5) + std::lgamma(0.5)},
      {"n", -1},
      {"ilogb(x) + (ilogb(x - x) == FP_ILOGB0) * 10 + isnan(nan(1u)) * 100", 109},
      {"(nextafter(x, 1.0f) - x) / FLT_EPSILON", 0.5},
      {"M_PI_F + M_SQRT1_2 + (FLT_MAX < INFINITY)", std::numbers::pi + std::sqrt(0.5) + 1},
      {"mad24((int)(x * 8), -3, mul24(5, 6)) + upsample((char)-1, (uchar)2)", 18 - 254}};
  std::string body;
  for (const auto& [call, right] : cases) body += fmt::format("*out++ = {};\n", call);
  std::vector<float> results(std::size(cases));
  GridKernel("__kernel void k(float x, __global float* out) { int n;\n" + body + "}")(1, 0.5,
                                                                                      out(results));
  for (std::size_t i = 0; i < results.size(); ++i) {
    // NVIDIA's lgamma_r gives the wrong sign.
    if (cases[i].second == -1 && is_nvidia_opencl(device())) continue;
    // The half_ forms promise 10 bits.
    EXPECT_NEAR(results[i], cases[i].second, i < 5 ? 1e-2 : 1e-5) << cases[i].first;
  }
}

}  // namespace
}  // namespace omniarray::test
