#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <omniarray/sdk/backend.hpp>
#include <omniarray/sdk/gpu/grid.hpp>

namespace omniarray::sdk::gpu {
namespace {

constexpr std::uint64_t warp = 32;

// Powers of two come first: they fill warps and vectors, and make for few different groups.
std::uint64_t divisor_within(std::uint64_t size, std::uint64_t limit) {
  const std::uint64_t power =
      std::min(std::uint64_t{1} << std::countr_zero(size), std::bit_floor(limit));
  if (power >= 2 * warp) return power;
  std::uint64_t divisor = std::min(size, limit);
  while (size % divisor != 0) --divisor;
  return divisor;
}

}  // namespace

Extents dividing_group(const Extents& size, std::uint64_t items, const Extents& sides) {
  Extents group{};
  for (int d = 0; d < 3; ++d) {
    group[d] = divisor_within(size[d], std::min(items, sides[d]));
    items /= group[d];
  }
  return group;
}

Extents dividing_patch(const Extents& size, std::uint64_t items, const Extents& sides) {
  Extents powers{};
  for (int d = 0; d < 3; ++d) powers[d] = std::min(sides[d], size[d] & -size[d]);
  const Extents patch = covering_group(size, items, powers);
  const bool is_full = volume(patch) == items && patch[0] >= std::min(warp, size[0]);
  return is_full ? patch : dividing_group(size, items, sides);
}

Extents covering_group(const Extents& size, std::uint64_t items, const Extents& sides) {
  Extents group{1, 1, 1};
  const auto widen = [&](int d, std::uint64_t most) {
    while (group[d] < size[d] && 2 * group[d] <= most && 2 * volume(group) <= items) group[d] *= 2;
  };
  // A row of one warp coalesces, and a patch of such rows shares more of its loads than a long row.
  widen(0, std::min(warp, sides[0]));
  for (const int d : {1, 2, 0}) widen(d, sides[d]);
  return group;
}

void require_group_size(const Extents& group, std::uint64_t limit) {
  if (std::ranges::max(group) <= limit && volume(group) <= limit) return;
  throw Failure(OA_OVER_LIMIT,
                fmt::format("a work-group of {:.0f} items is more than the {} that this device "
                            "allows this kernel",
                            static_cast<double>(group[0]) * static_cast<double>(group[1]) *
                                static_cast<double>(group[2]),
                            limit),
                "use a smaller work-group");
}

void require_group_sides(const Extents& group, const Extents& limits) {
  for (int d = 0; d < 3; ++d) {
    if (group[d] <= limits[d]) continue;
    throw Failure(OA_OVER_LIMIT,
                  fmt::format("a work-group of {} items in dimension {} is more than the {} that "
                              "this device allows",
                              group[d], d, limits[d]),
                  "use a smaller work-group");
  }
}

void require_local_memory(std::uint64_t bytes, std::uint64_t limit) {
  if (bytes <= limit) return;
  throw Failure(OA_OVER_LIMIT,
                fmt::format("{} bytes of local memory are more than the {} that this device allows",
                            bytes, limit),
                "use smaller local arrays");
}

}  // namespace omniarray::sdk::gpu
