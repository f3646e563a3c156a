// What cuda and opencl share in running a user's kernel over a grid.
#pragma once

#include <omniarray/abi/source.h>

#include <array>
#include <cstdint>

namespace omniarray::sdk::gpu {

using Extents = std::array<std::uint64_t, 3>;

constexpr Extents extents_of(const std::uint64_t (&numbers)[3]) {
  return {numbers[0], numbers[1], numbers[2]};
}

constexpr std::uint64_t volume(const Extents& extents) {
  return extents[0] * extents[1] * extents[2];
}

/// Whether a kernel with these flags can tell how its grid is cut.
constexpr bool sees_groups(std::uint32_t flags) {
  return (flags & (OA_SOURCE_USES_BARRIERS | OA_SOURCE_USES_GROUPS)) != 0;
}

/// A group of at most `items` that divides `size`, with no side beyond that of `sides`.
Extents dividing_group(const Extents& size, std::uint64_t items, const Extents& sides);

/// The same, but a patch with rows of one warp where such a one divides `size`. It suits a GPU.
Extents dividing_patch(const Extents& size, std::uint64_t items, const Extents& sides);

/// A group of at most `items`, a power of two, for a kernel that skips what lies outside `size`.
Extents covering_group(const Extents& size, std::uint64_t items, const Extents& sides);

/// These throw OA_OVER_LIMIT, with both numbers, if the first is above the second.
void require_group_size(const Extents& group, std::uint64_t limit);
void require_group_sides(const Extents& group, const Extents& limits);
void require_local_memory(std::uint64_t bytes, std::uint64_t limit);

}  // namespace omniarray::sdk::gpu
