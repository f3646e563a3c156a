#include "kernels/grid.hpp"

#include "ops/view.hpp"

namespace omniarray::detail {
namespace {

constexpr std::size_t max_dimensions = 3;

std::string shown(std::span<const std::int64_t> extents) {
  return extents.size() == 1 ? std::to_string(extents[0])
                             : to_string(Dims(extents.begin(), extents.end()));
}

/// The grid's own work-group size, or the one that the kernel requires. It may be empty.
Grid::Extents group_of(const Function& kernel, const Grid& grid) {
  if (!kernel.required_group) return grid.group;
  const auto& required = *kernel.required_group;
  Grid::Extents group = grid.group;
  if (group.empty()) group.assign(required.begin(), required.begin() + std::ssize(grid.size));
  Grid::Extents padded = group;
  padded.resize(max_dimensions, 1);
  if (!std::ranges::equal(padded, required)) {
    fail<ValueError>(kernel.name, "it requires work-groups of {}, not {}", shown(required),
                     shown(group));
  }
  return group;
}

}  // namespace

std::optional<oa_grid> checked_grid(const Function& kernel, const Grid& grid) {
  const std::size_t rank = grid.size.size();
  if (rank == 0 || rank > max_dimensions) {
    fail<ValueError>(kernel.name, "a range has 1 to 3 dimensions, not {}", rank);
  }
  for (const Grid::Extents* part : {&grid.group, &grid.offset}) {
    if (part->empty() || part->size() == rank) continue;
    fail<ValueError>(kernel.name, "the range {} and the {} {} differ in their number of dimensions",
                     shown(grid.size), part == &grid.group ? "work-group size" : "offset",
                     shown(*part));
  }
  const Grid::Extents group = group_of(kernel, grid);
  oa_grid result{.struct_size = sizeof(oa_grid), .dimensions = static_cast<std::uint32_t>(rank)};
  std::int64_t items = 1;
  for (std::size_t n = 0; n < max_dimensions; ++n) {
    const std::int64_t size = n < rank ? grid.size[n] : 1;
    const std::int64_t offset = n < grid.offset.size() ? grid.offset[n] : 0;
    const std::int64_t members = n < group.size() ? group[n] : 1;
    if (size < 0 || __builtin_mul_overflow(items, size, &items)) {
      fail<ValueError>(kernel.name, "the range {} is negative or too large", shown(grid.size));
    }
    if (offset < 0 || offset > INT64_MAX - size) {
      fail<ValueError>(kernel.name, "the offset {} is negative or too large", shown(grid.offset));
    }
    if (members <= 0 || size % members != 0) {
      fail<ValueError>(kernel.name, "the work-group size {} does not divide the range {}",
                       shown(group), shown(grid.size));
    }
    result.size[n] = size;
    result.group[n] = group.empty() ? 0 : members;
    result.offset[n] = offset;
  }
  return items == 0 ? std::nullopt : std::optional(result);
}

}  // namespace omniarray::detail
