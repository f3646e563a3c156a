// Grid kernels at the edges of what a driver allows.
#include <sys/mman.h>

#include "grid_checks.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(Grids);

bool is_nvidias_opencl(Device device) {
  return device.backend() == "opencl" && device.info().details.starts_with("NVIDIA");
}

void expect_each_item_once(const GridKernel& kernel, const Grid& grid) {
  const std::int64_t items = element_count(Shape(grid.size.begin(), grid.size.end()));
  const Array visits = zeros({items}, int32);
  visit(kernel, grid, visits);
  EXPECT_EQ(std::ranges::count(visits.to_vector<std::int32_t>(), 1), items)
      << testing::PrintToString(grid.size);
}

TEST_P(Grids, AwkwardOnesRunEachItemOnce) {
  for (const bool sees_groups : {false, true}) {
    const GridKernel kernel = visiting_kernel(sees_groups);
    for (const Grid& grid : awkward_grids()) expect_each_item_once(kernel, grid);
  }
}

TEST_P(Grids, GroupsMayBeDeeperThanACudaBlock) {
  if (device().backend() != "cuda") GTEST_SKIP() << "an OpenCL driver sets its own limit";
  expect_each_item_once(visiting_kernel(true), Grid(4, 6, 200).in_groups(2, 3, 100));
}

TEST_P(Grids, IdsPassFourBillionOrAreRefused) {
  const GridKernel kernel(R"(kernel void k(global ulong* found) {
    const size_t id = get_global_id(0);
    if ((id & 0x7FFFFFFF) == 1) found[id >> 31] += id;
  })");
  const Array found = zeros({4}, uint64);
  const Grid far = Grid(2).from(std::int64_t{3} << 31);
  if (is_nvidias_opencl(device())) {
    OA_EXPECT_ERROR(kernel(far, found), Error, "6442450944", "2147483647");
    OA_EXPECT_ERROR(kernel(std::int64_t{1} << 32, found), Error, "4294967296", "4294967295");
    kernel((std::int64_t{1} << 31) + 11, found);
    EXPECT_TRUE(holds(found, {1, 0x80000001, 0, 0}));
    return;
  }
  kernel(far, found);
  EXPECT_TRUE(holds(found, {0, 0, 0, 0x180000001}));
  if (device().info().kind != DeviceKind::gpu) return;  // the rest would take a CPU too long
  kernel((std::int64_t{1} << 32) + 15, found);
  EXPECT_TRUE(holds(found, {1, 0x80000001, 0x100000001, 0x180000001}));
}

TEST_P(Grids, TheLargestGroupFitsAKernelWithManyRegisters) {
  if (device().backend() != "cuda") GTEST_SKIP() << "an OpenCL driver sets its own limit";
  const GridKernel kernel(R"(kernel void k(global uint* x, int rounds) {
    uint kept[100], total = 0;
    #pragma unroll
    for (int n = 0; n < 100; ++n) kept[n] = x[n * 1024 + get_local_id(0)];
    for (int round = 0; round < rounds; ++round) {
      #pragma unroll
      for (int n = 0; n < 100; ++n) kept[n] = kept[n] * kept[n] + 1;
    }
    #pragma unroll
    for (int n = 0; n < 100; ++n) total += kept[n];
    x[get_local_id(0)] = total;
  })");
  const Array x = zeros({100, 1024}, uint32);
  kernel(Grid(1024).in_groups(1024), x, 3);
  EXPECT_TRUE(holds(x[0], std::vector<Real>(1024, 500)));
}

TEST_P(Grids, LimitsAreErrorsWithBothNumbers) {
  const GridKernel kernel(
      R"(kernel void k(global int* x, local char* tag, local int4* room, int n) {
    local int own;
    if (get_local_id(0) == 0) own = 1, tag[0] = 2, room[n - 1] = (int4)(4);
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = own + tag[0] + room[n - 1].w;
  })");
  const Array x = zeros({2}, int32);
  const auto run = [&](int group, int vectors) {
    kernel(Grid(group).in_groups(group), x, local_memory(1),
           local_memory(16 * std::size_t(vectors)), vectors);
  };
  // CUDA gives a block more than 48 KiB only if it asks.
  run(2, device().backend() == "cuda" ? 3900 : 1900);
  EXPECT_TRUE(holds(x, {7, 7}));
  OA_EXPECT_ERROR(run(2, 100'000'000), Error, "1600000", "bytes of local memory are more than the");
  OA_EXPECT_ERROR(run(65536, 1), Error, "65536 items is more than the");
}

TEST_P(Grids, LargeConstantMemoryWorksOrIsRefused) {
  const GridKernel kernel("kernel void k(constant int* c, global int* x) { x[0] = c[1]; }");
  const Array x = zeros({1}, int32);
  const Array large = astype(arange(1 << 20), int32);
  large.wait();
  const auto run = [&] { kernel(1, large[slice(1000001, 1000003)], x); };
  // Of the drivers that we test, only this one holds a kernel to the limit that it reports.
  if (device().info().details.starts_with("Oclgrind")) {
    OA_EXPECT_ERROR(run(), Error, "4194304 bytes of constant memory are more than the 65536");
    return;
  }
  run();
  EXPECT_TRUE(holds(x, {1000002}));
}

TEST_P(Grids, ErrorsHaveTheUsersLineAndColumnAndPrintNothing) {
  testing::internal::CaptureStderr();
  expect_errors_in_place();
  const std::string printed = testing::internal::GetCapturedStderr();
  // That driver has no option to keep its count of errors off stderr.
  if (!is_nvidias_opencl(device())) {
    EXPECT_EQ(printed, "");
  }
}

TEST_P(Grids, ACpuUsesHostMemoryInPlaceEvenIfItIsReadOnly) {
  if (device().info().kind != DeviceKind::cpu) GTEST_SKIP() << "a GPU gets a copy";
  constexpr std::size_t page = 4096;
  void* const memory = mmap(nullptr, page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  const int* const input = static_cast<const int*>(memory) + 1;
  std::vector<std::uint64_t> seen(2);
  GridKernel(R"(kernel void k(global const int* x, global ulong* seen) {
    seen[0] = (ulong)x + x[0];
    seen[1] = (ulong)seen;
  })")(1, in(input, 100), out(seen));
  EXPECT_EQ(seen[0], reinterpret_cast<std::uintptr_t>(input));
  EXPECT_EQ(seen[1], reinterpret_cast<std::uintptr_t>(seen.data()));
  munmap(memory, page);
}

TEST_P(Grids, ACudaVariantRunsInPlaceOfTheKernel) {
  if (device().backend() != "cuda") GTEST_SKIP() << "only cuda takes CUDA C++";
  const GridKernel kernel("kernel void k(local int* a, global int* x, local int* b, short add) {}",
                          {.options = "-D SCALE=10", .variants = {{"cuda", R"(
    __global__ void k(int* x, short add) {
      extern __shared__ int room[];
      room[15000 + threadIdx.x] = SCALE * blockIdx.x + threadIdx.x;
      __syncthreads();
      x[blockIdx.x * 2 + threadIdx.x] = room[15001 - threadIdx.x] + add;
    })"}}});
  const Array x = zeros({4}, int32);
  const Arguments arguments{local_memory<int>(15000), x, local_memory<int>(2), 100};
  kernel.launch(Grid(4).in_groups(2), arguments);
  EXPECT_TRUE(holds(x, {101, 100, 111, 110}));
  OA_EXPECT_ERROR(kernel.launch(Grid(4).from(2), arguments), Error, "offset 2");
}

}  // namespace
}  // namespace omniarray::test
