// The integer, conversion and atomic built-ins of OpenCL C, against plain arithmetic in 128 bits.
#include <fmt/format.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <functional>

#include "embedded/atomics.cl.hpp"
#include "support/backends.hpp"
#include "vendor.hpp"

namespace omniarray::test {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

struct IntegerType {
  [[nodiscard]] Wide lowest() const { return is_signed ? -(Wide{1} << (bits - 1)) : 0; }
  [[nodiscard]] Wide highest() const { return lowest() + (Wide{1} << bits) - 1; }
  [[nodiscard]] Wide saturated(Wide x) const { return std::clamp(x, lowest(), highest()); }
  [[nodiscard]] std::uint64_t pattern(Wide x) const { return x & ((Wide{1} << bits) - 1); }
  [[nodiscard]] Wide wrapped(Wide x) const { return pattern(x - lowest()) + lowest(); }

  const char* name;
  int bits;
  bool is_signed;
};

constexpr IntegerType integer_types[] = {
    {"char", 8, true}, {"uchar", 8, false}, {"short", 16, true}, {"ushort", 16, false},
    {"int", 32, true}, {"uint", 32, false}, {"long", 64, true},  {"ulong", 64, false}};

Wide high_product(IntegerType t, Wide x, Wide y) {
  return t.is_signed ? x * y >> t.bits : Wide(UnsignedWide(x) * UnsignedWide(y) >> t.bits);
}

struct IntegerFunction {
  const char* call;
  Wide (*oracle)(IntegerType, Wide, Wide, Wide);
};

#define ORACLE(...)                                                   \
  []([[maybe_unused]] IntegerType t, Wide x, [[maybe_unused]] Wide y, \
     [[maybe_unused]] Wide z) -> Wide { return __VA_ARGS__; }

const IntegerFunction integer_functions[] = {
    {"abs(x)", ORACLE(x < 0 ? -x : x)},
    {"abs_diff(x, y)", ORACLE(x < y ? y - x : x - y)},
    {"add_sat(x, y)", ORACLE(t.saturated(x + y))},
    {"sub_sat(x, y)", ORACLE(t.saturated(x - y))},
    {"hadd(x, y)", ORACLE((x + y) >> 1)},
    {"rhadd(x, y)", ORACLE((x + y + 1) >> 1)},
    {"clamp(x, min(y, z), max(y, z))", ORACLE(std::clamp(x, std::min(y, z), std::max(y, z)))},
    {"clz(x)", ORACLE(t.bits - std::bit_width(t.pattern(x)))},
    {"popcount(x)", ORACLE(std::popcount(t.pattern(x)))},
    {"mul_hi(x, y)", ORACLE(high_product(t, x, y))},
    {"mad_hi(x, y, z)", ORACLE(t.wrapped(high_product(t, x, y) + z))},
    {"mad_sat(x, y, z)", ORACLE(high_product(t, x, y) > 1 ? t.highest() : t.saturated(x * y + z))},
    {"rotate(x, y)", ORACLE(t.wrapped((UnsignedWide{t.pattern(x)} << t.bits | t.pattern(x)) >>
                                          (t.bits - t.pattern(y) % t.bits) &
                                      UINT64_MAX))},
    {"bitselect(x, y, z)", ORACLE((x & ~z) | (y & z))},
    {"convert_char_sat(x)", ORACLE(std::clamp<Wide>(x, -128, 127))},
    {"convert_ushort_sat(x)", ORACLE(std::clamp<Wide>(x, 0, 65535))},
    {"convert_int_sat(x)", ORACLE(std::clamp<Wide>(x, INT32_MIN, INT32_MAX))},
    {"convert_long_sat(x)", ORACLE(std::min<Wide>(x, INT64_MAX))},
    {"convert_ulong_sat(x)", ORACLE(std::max<Wide>(x, 0))},
    {"convert_uchar(x)", ORACLE(x & 255)},
};

/// As 64-bit patterns, which each type cuts to its own size.
std::vector<std::int64_t> edge_patterns() {
  std::vector<std::int64_t> patterns{0, 1, -1, 3, -6, 0x123456789ABCDEF5};
  for (const int bits : {7, 15, 31, 63}) {
    patterns.push_back(static_cast<std::int64_t>(1UL << bits));
    patterns.push_back(static_cast<std::int64_t>((1UL << bits) - 1));
  }
  return patterns;
}

constexpr std::pair<const char*, int> roundings[] = {
    {"rte", FE_TONEAREST}, {"rtz", FE_TOWARDZERO}, {"rtp", FE_UPWARD}, {"rtn", FE_DOWNWARD}};

/// `x` with `digits` bits, none worth less than 2^`last`, and no bound on its size.
long double rounded(long double x, int mode, int digits, int last) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int unit = std::max(std::ilogb(x) + 1 - digits, last);
  const long double scaled = std::ldexp(x, -unit);
  return std::ldexp(mode == FE_TONEAREST    ? std::rint(scaled)
                    : mode == FE_TOWARDZERO ? std::trunc(scaled)
                    : mode == FE_UPWARD     ? std::ceil(scaled)
                                            : std::floor(scaled),
                    unit);
}

/// What a format whose greatest number is `highest` makes of a rounded value.
long double bounded(long double exact, long double x, int mode, long double highest) {
  if (!(std::fabs(x) > highest) || std::isinf(exact)) return x;
  const bool overflows = mode == FE_TONEAREST || mode == (x > 0 ? FE_UPWARD : FE_DOWNWARD);
  return std::copysign(overflows ? HUGE_VALL : highest, x);
}

OA_BACKEND_SUITE(BuiltIns);

TEST_P(BuiltIns, IntegerFunctionsAreExactForEveryType) {
  const std::vector<std::int64_t> edges = edge_patterns();
  const std::size_t n = edges.size();
  std::string body;
  for (const IntegerType& type : integer_types) {
    body += fmt::format(
        "{{ const {} x = edges[i % n], y = edges[i / n % n], z = edges[i / n / n];\n", type.name);
    for (const IntegerFunction& function : integer_functions) {
      body += fmt::format("*out++ = {};\n", function.call);
    }
    body += "}\n";
  }
  const std::size_t row = std::size(integer_types) * std::size(integer_functions);
  std::vector<std::int64_t> results(n * n * n * row);
  GridKernel(
      fmt::format("__kernel void k(__global const long* edges, int n, __global long* out) {{"
                  "const int i = get_global_id(0); out += i * {};\n{}}}",
                  row, body))(n * n * n, in(edges), n, out(results));

  const bool has_faults = is_nvidia_opencl(device());
  const std::int64_t* result = results.data();
  for (std::size_t i = 0; i < n * n * n; ++i) {
    for (const IntegerType& type : integer_types) {
      const Wide x = type.wrapped(edges[i % n]);
      const Wide y = type.wrapped(edges[i / n % n]);
      const Wide z = type.wrapped(edges[i / n / n]);
      for (const IntegerFunction& function : integer_functions) {
        const std::int64_t got = *result++;
        // NVIDIA's overflows.
        if (has_faults && type.bits == 64 && std::string_view(function.call).starts_with("mad_sat"))
          continue;
        ASSERT_EQ(got, static_cast<std::int64_t>(function.oracle(type, x, y, z)))
            << fmt::format("{} of {} {}, {}, {}", function.call, type.name, x, y, z);
      }
    }
  }
}

TEST_P(BuiltIns, ConversionsRoundAndSaturateAsNamed) {
  std::vector<double> reals{0,      0.5,    1.5,   2.5,        0.1,        254.5,   255.5, 1e-7,
                            3e-8,   1e-42,  1e-60, 2049,       65519,      65520,   1e39,  0x1p31,
                            0x1p63, 0x1p64, NAN,   0x1p31 - 1, 0x1p24 + 1, HUGE_VAL};
  // NVIDIA's does not saturate NaN to 0.
  if (is_nvidia_opencl(device())) std::erase_if(reals, [](double x) { return std::isnan(x); });
  for (const double real : std::vector(reals)) reals.push_back(-real);
  std::vector<std::int64_t> integers = edge_patterns();
  integers.resize(reals.size(), -(1L << 53) - 1);

  using Oracle = std::function<long double(long double, std::int64_t, int)>;
  const auto to_integer = [](IntegerType type) -> Oracle {
    return [type](long double x, std::int64_t, int mode) {
      return std::isnan(x)
                 ? 0
                 : std::clamp<long double>(rounded(x, mode, 99, 0), type.lowest(), type.highest());
    };
  };
  const auto to_real = [](int digits, int last, long double highest) -> Oracle {
    return [=](long double x, std::int64_t, int mode) {
      return bounded(x, rounded(x, mode, digits, last), mode, highest);
    };
  };
  const std::pair<const char*, Oracle> conversions[] = {
      {"convert_uchar_sat_{}(x)", to_integer(integer_types[1])},
      {"convert_int2_sat_{}((double2)(x)).y", to_integer(integer_types[4])},
      {"convert_long_sat_{}(x)", to_integer(integer_types[6])},
      {"convert_ulong_sat_{}(x)", to_integer(integer_types[7])},
      {"convert_float_{}(x)", to_real(24, -149, 0x1.fffffep127)},
      {"(vstore_half_{}(x, 1, h), vload_half(1, h))", to_real(11, -24, 65504)},
      {"(vstorea_half3_{}((float3)(x), 1, h), vload_half2(3, h).x)",
       [&](long double x, std::int64_t n, int mode) {
         return to_real(11, -24, 65504)(static_cast<float>(x), n, mode);
       }},
      {"convert_float_{}(n)",
       [](auto, std::int64_t n, int mode) { return rounded(n, mode, 24, 0); }},
      {"convert_double_{}((ulong)n)",
       [](auto, std::uint64_t n, int mode) { return rounded(n, mode, 53, 0); }}};

  std::string body;
  for (const auto& [call, oracle] : conversions) {
    for (const auto& [suffix, mode] : roundings) {
      body += fmt::format("*out++ = {};\n", fmt::format(fmt::runtime(call), suffix));
    }
  }
  const std::size_t row = std::size(conversions) * std::size(roundings);
  std::vector<double> results(reals.size() * row);
  GridKernel(fmt::format(R"(
    __kernel void k(__global const double* reals, __global const long* integers,
                    __global half* h, __global double* out) {{
      const int i = get_global_id(0);
      const double x = reals[i];
      const long n = integers[i];
      h += 8 * i, out += {} * i;
      {}
    }})",
                         row, body))(reals.size(), in(reals), in(integers),
                                     zeros({8 * std::ssize(reals)}, uint16), out(results));

  const double* result = results.data();
  for (std::size_t i = 0; i < reals.size(); ++i) {
    for (const auto& [call, oracle] : conversions) {
      for (const auto& [suffix, mode] : roundings) {
        const auto right = static_cast<double>(oracle(reals[i], integers[i], mode));
        EXPECT_TRUE(*result == right || (std::isnan(*result) && std::isnan(right)))
            << fmt::format("{} with {}, x = {}, n = {}: {} is not {}", call, suffix, reals[i],
                           integers[i], *result, right);
        ++result;
      }
    }
  }
}

/// The cells of atomics.cl after `items` work-items.
template <class T>
std::vector<T> updated_cells(int items) {
  std::vector<T> cells{0, 0, 0, 0, 0, T(-1) << 20, (1 << 20) - 1, 0, 0, 0, 7, 0};
  for (int id = 0; id < items; ++id) {
    cells[0] += id, cells[1] -= id, cells[2] += cells[3]++, --cells[4], cells[11] += 3;
    cells[7] ^= id * id;
    cells[8] = std::min<T>(cells[8], 5 - id);
    cells[9] = std::max<T>(cells[9], 5 - id);
  }
  return cells;
}

TEST_P(BuiltIns, AtomicsWorkOnGlobalAndLocalWordsOfBothSizes) {
  constexpr int group = 32;
  constexpr int groups = 50;
  std::tuple<std::vector<int>, std::vector<unsigned>, std::vector<long>, std::vector<unsigned long>>
      all;
  std::vector<float> real{1.5, 0};
  std::apply(
      [&](auto&... cells) {
        ((cells.resize(12 + 12 * groups), cells[5] = -1), ...);
        GridKernel(std::string(embedded::atomics_cl))(Grid(group * groups).in_groups(group),
                                                      inout(cells)..., inout(real));
        const auto check = [&]<class T>(const std::vector<T>& got) {
          for (int n = 0; n <= groups; ++n) {
            EXPECT_EQ(std::vector(got.begin() + 12 * n, got.begin() + 12 * n + 12),
                      updated_cells<T>(n == 0 ? group * groups : group));
          }
        };
        (check(cells), ...);
      },
      all);
  EXPECT_EQ(real, (std::vector<float>{2.5, 1.5}));
}

}  // namespace
}  // namespace omniarray::test
