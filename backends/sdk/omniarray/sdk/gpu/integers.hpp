// Rounding, as the planner needs it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace omniarray::sdk::gpu {

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// a + b, or the greatest number if that does not fit.
constexpr std::uint64_t saturated_sum(std::uint64_t a, std::uint64_t b) {
  return a + std::min(b, UINT64_MAX - a);
}

/// The least n with 2^n >= count, for a positive count.
constexpr int ceil_log2(std::int64_t count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

/// The least power of two that is `count` or more.
constexpr std::int64_t power_covering(std::int64_t count) {
  return std::int64_t{1} << ceil_log2(count);
}

/// The greatest power of two that exceeds neither `wanted` nor `limit`; at least 1.
constexpr int power_within(std::int64_t wanted, std::int64_t limit) {
  const std::int64_t most = std::clamp<std::int64_t>(std::min(wanted, limit), 1, 1 << 30);
  return static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(most)));
}

}  // namespace omniarray::sdk::gpu
