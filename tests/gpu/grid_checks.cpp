#include "grid_checks.hpp"

#include "support/checks.hpp"

namespace omniarray::test {

const std::vector<Grid>& awkward_grids() {
  static const std::vector<Grid> grids{Grid(100003),
                                       Grid(10007, 3).from(5, INT32_MAX),
                                       Grid(3, 10007),
                                       Grid(37, 11, 13),
                                       Grid(2, 70001).in_groups(2, 1),
                                       Grid(1, 2, 140002).in_groups(1, 1, 2).from(1, 2, 3)};
  return grids;
}

GridKernel visiting_kernel(bool sees_groups) {
  return GridKernel(R"(
    kernel void visit(global int* visits, long4 size, long4 offset) {
      const long sizes[] = {size.x, size.y, size.z, 1}, offsets[] = {offset.x, offset.y, offset.z, 0};
      long position = 0;
      bool agree = true;
      for (int d = 3; d >= 0; --d) {
        const long id = get_global_id(d) - offsets[d];
        position = position * sizes[d] + id;
        agree &= id >= 0 && id < sizes[d];
    #if SEES_GROUPS
        agree &= id == get_group_id(d) * get_local_size(d) + get_local_id(d) &&
                 get_local_id(d) < get_local_size(d) && get_global_offset(d) == offsets[d] &&
                 get_num_groups(d) * get_local_size(d) == sizes[d] && get_global_size(d) == sizes[d];
    #endif
      }
      atomic_add(visits + (agree ? position : 0), agree ? 1 : 100);
    })",
                    {.options = sees_groups ? "-D SEES_GROUPS=1" : "-D SEES_GROUPS=0"});
}

void visit(const GridKernel& kernel, const Grid& grid, const Array& visits) {
  std::array<std::int64_t, 4> size{1, 1, 1, 1};
  std::array<std::int64_t, 4> offset{};
  std::ranges::copy(grid.size, size.begin());
  std::ranges::copy(grid.offset, offset.begin());
  kernel(grid, visits, by_value(size), by_value(offset));
}

void expect_errors_in_place() {
  const GridKernel kernel(
      "#define ONE 1\nkernel void k(global int* x) {\n\n  x[0] = ONE + missing;\n}",
      {.file_name = "my file.cl"});
  OA_EXPECT_ERROR(kernel.compile(), CompileError, "my file.cl:4:16: error", "missing");
  OA_EXPECT_ERROR(ElementwiseKernel("int* x", "x[i] = 1;\nint y = missing;")(zeros({3}, int32)),
                  CompileError, ":2:9: error", "missing");
}

}  // namespace omniarray::test
