// How a grid is run: its ids, large groups, private and local memory, early returns and limits.
#include <array>
#include <numeric>
#include <thread>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

using std::int64_t;

class Grids : public BackendTest {
 protected:
  [[nodiscard]] bool is_host() const {
    return device().backend() != "cuda" && device().backend() != "opencl";
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Grids);

template <class T, class Function>
std::vector<T> tabulate(int64_t count, const Function& value) {
  std::vector<T> values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
  return values;
}

/// Each work-item adds its ids to its own place, as the digits of a number.
std::string id_source(const std::string& statements) {
  return R"(kernel void ids(global long* out) {
    long place = 0, digits = 0;
    for (int d = 2; d >= 0; --d) {
      place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);
      digits = digits * 100000 + get_global_id(d);
    })" + statements +
         "out[place] += digits + 1; }";
}

void expect_ids(const GridKernel& kernel, const Grid& grid) {
  Grid::Extents size = grid.size;
  Grid::Extents offset = grid.offset;
  size.resize(3, 1);
  offset.resize(3, 0);
  std::vector<int64_t> found(size[0] * size[1] * size[2]);
  kernel(grid, inout(found));
  EXPECT_EQ(found, tabulate<int64_t>(std::ssize(found), [&](int64_t i) {
              const int64_t y = i / size[0] % size[1] + offset[1];
              const int64_t z = i / size[0] / size[1] + offset[2];
              return (z * 100000 + y) * 100000 + i % size[0] + offset[0] + 1;
            }));
}

TEST_P(Grids, RunEachWorkItemOnce) {
  const std::string agrees = R"(
    for (int d = 0; d < 3; ++d) {
      if (get_global_offset(d) + get_group_id(d) * get_local_size(d) + get_local_id(d) !=
              get_global_id(d) ||
          get_num_groups(d) * get_local_size(d) != get_global_size(d)) digits = -1;
    })";
  const std::vector<std::string> bodies =
      is_host() ? std::vector<std::string>{"", agrees, "barrier(CLK_LOCAL_MEM_FENCE);" + agrees}
                : std::vector{agrees};
  for (const std::string& body : bodies) {
    const GridKernel kernel(id_source(body));
    expect_ids(kernel, Grid(12, 10, 9).in_groups(4, 5, 3).from(7, 0, 2));
    expect_ids(kernel, Grid(20011).from(5));
    if (!is_host()) continue;
    for (const Grid& grid : {Grid(1), Grid(70001), Grid(1, 1031), Grid(333, 301).from(1, 2),
                             Grid(3, 5, 1009), Grid(6, 4).in_groups(1, 1)}) {
      expect_ids(kernel, grid);
      expect_ids(kernel, grid);  // a launch that was short runs differently the next time
    }
  }
}

TEST_P(Grids, HaveIdsBeyondAnInt) {
  const GridKernel kernel(id_source(""));
  expect_ids(kernel, Grid(512).in_groups(64).from((int64_t{1} << 31) - 200));
  // That driver has 32-bit ids; tests/gpu checks that such a grid is refused.
  if (device().backend() == "opencl" && device().info().details.starts_with("NVIDIA")) return;
  expect_ids(kernel, Grid(512).in_groups(64).from(int64_t{1} << 40));
}

TEST_P(Grids, KeepIndicesThatMoveWithTheId) {
  const GridKernel kernel(R"(
    kernel void steps(global const int* in, global int* out, int width, uint back, int big) {
      int x = get_global_id(0), y = get_global_id(1);
      uint at = y * (uint)width + x;
      if (x < 1 || x >= width - 2) return;
      global const int* end = in + 3 * width * 9;
      int wrapped = x + big, sum = 0;
      for (int k = -1; k <= 1; ++k) sum += in[at + k];
      out[at] = sum + in[at + back] + end[-1 - 3 * x] + in[width - x] + in[2 * (x + y) + 1] +
                in[wrapped + big + 2] + (wrapped < big);
    })");
  const int width = 1003;
  std::vector<int> found(std::size_t{9} * width);
  kernel({1024, 9}, in(tabulate<int>(int64_t{27} * width, [](int64_t i) { return i; })),
         inout(found), width, UINT32_MAX, INT32_MAX);
  EXPECT_EQ(found, tabulate<int>(std::ssize(found), [&](int64_t at) -> int64_t {
              const int64_t x = at % width;
              if (x < 1 || x >= width - 2) return 0;
              return 3 * at + at - 1 + (int64_t{27} * width - 1 - 3 * x) + width - x +
                     2 * (x + at / width) + 1 + x + 1;
            }));
}

TEST_P(Grids, CountWithAtomicsUnderContention) {
  const GridKernel kernel(R"(
    kernel void count(global int* bins) { atomic_inc(bins + get_global_id(0) % 3); })");
  std::vector<int> bins(3);
  kernel(1000000, inout(bins));
  EXPECT_EQ(bins, (std::vector{333334, 333333, 333333}));
}

TEST_P(Grids, ShareLocalMemoryInLargeGroups) {
  const GridKernel kernel(R"(
    kernel void mirror(global int* out, local int* first, local char* odd, local int4* second) {
      local int own[1024];
      int l = get_local_id(0), last = get_local_size(0) - 1;
      first[l] = get_global_id(0);
      if (l < 3) odd[l] = l;
      barrier(CLK_LOCAL_MEM_FENCE);
      second[l] = (int4)(first[last - l]);
      barrier(CLK_LOCAL_MEM_FENCE);
      own[l] = second[(l + 1) % (last + 1)].z;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = own[l ^ 1] + odd[2];
    })");
  const int group = is_host() ? 1024 : 256;
  std::vector<int> found(std::size_t{37} * group);
  kernel(Grid(found.size()).in_groups(group), out(found), local_memory<int>(group), local_memory(3),
         local_memory<int>(std::size_t{4} * group));
  EXPECT_EQ(found, tabulate<int>(std::ssize(found), [&](int64_t i) {
              return i / group * group + group - 1 - ((i % group ^ 1) + 1) % group + 2;
            }));
}

TEST_P(Grids, KeepPrivateArraysApart) {
  // The second has only stores that a vector unit could scatter.
  const KernelSource source(R"(
    kernel void large(global int* out, int step) {
      int own[LENGTH], i = get_global_id(0);
      for (int k = 0; k < LENGTH; ++k) own[k * step % LENGTH] = i + k;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = own[0] + own[(LENGTH - 1) * step % LENGTH];
    }
    kernel void tiny(global int* out, global const int* in) {
      int own[2], i = get_global_id(0), first = in[i] & 1;
      own[first] = i;
      own[1 - first] = -i;
      out[i] = own[in[i] >> 1 & 1];
    })",
                            {.options = is_host() ? "-D LENGTH=300000" : "-D LENGTH=1000"});
  std::vector<int> found(64);
  source.kernel("large")(Grid(64).in_groups(16), out(found), 7);
  EXPECT_EQ(found,
            tabulate<int>(64, [&](int64_t i) { return 2 * i + (is_host() ? 299999 : 999); }));

  found.resize(8192);
  source.kernel("tiny")(8192, out(found), in(tabulate<int>(8192, [](int64_t i) { return i; })));
  EXPECT_EQ(found, tabulate<int>(8192, [](int64_t i) { return i % 4 % 3 == 0 ? i : -i; }));
}

TEST_P(Grids, GivePrivateArraysMoreThanAThreadsStack) {
  if (!is_host()) GTEST_SKIP() << "a driver sets the limit";
  const GridKernel kernel(R"(
    kernel void deep(global int* out, int at) {
      volatile int own[4000000];
      own[at] = own[3999999 - at] = get_global_id(0);
      out[get_global_id(0)] = own[at] + own[3999999 - at];
    })");
  std::vector<int> found(100);
  kernel(100, out(found), 0);
  EXPECT_EQ(found, tabulate<int>(100, [](int64_t i) { return 2 * i; }));
}

TEST_P(Grids, LetWorkItemsReturnBeforeABarrier) {
  if (!is_host()) GTEST_SKIP() << "OpenCL leaves this undefined";
  const GridKernel kernel(R"(
    kernel void leave(global int* out) {
      local int seen[64];
      int l = get_local_id(0), i = get_global_id(0), rounds = (l + get_group_id(0)) % 4;
      seen[l] = i;
      out[i] = -1;
      for (int round = 0; round < rounds; ++round) barrier(CLK_LOCAL_MEM_FENCE);
      if (rounds == 0) return;
      out[i] = seen[63 - l];
    })");
  std::vector<int> found(6400);
  kernel(Grid(6400).in_groups(64), out(found));
  EXPECT_EQ(found, tabulate<int>(6400, [](int64_t i) {
              return (i + i / 64) % 4 == 0 ? -1 : i / 64 * 64 + 63 - i % 64;
            }));
}

TEST_P(Grids, AlignWideValues) {
  const GridKernel kernel(R"(
    kernel void wide(char one, float16 a, short two, double16 b, global double* out) {
      double16 sum = convert_double16(a) * (double)one + b * (double)two;
      vstore16(sum, get_global_id(0), out);
    })");
  std::array<float, 16> a{};
  std::array<double, 16> b{};
  std::iota(a.begin(), a.end(), 0.0F);
  std::iota(b.begin(), b.end(), 100.0);
  std::vector<double> found(48);
  kernel(3, 1, by_value(a), 2, by_value(b), out(found));
  EXPECT_EQ(found, tabulate<double>(48, [](int64_t i) { return 200 + i % 16 * 3; }));
}

TEST_P(Grids, ReadAndWriteOneBufferThroughTwoParameters) {
  const GridKernel kernel(R"(
    kernel void twice(global int* a, global int* b, int n) {
      int i = get_global_id(0);
      if (i < n) { a[i] += 1; b[i] *= 2; a[i] += b[i]; }
    })");
  const Array x = astype(arange(5000), int32);
  kernel(Grid(5120).in_groups(64), x, x, 5000);
  EXPECT_EQ(x.to_vector<int>(), tabulate<int>(5000, [](int64_t i) { return 4 * (i + 1); }));
}

TEST_P(Grids, GiveMathsTheSameBitsWhereverItRuns) {
  if (!is_host()) GTEST_SKIP() << "a driver has its own maths";
  // `together` is vectorised and has a tail. The volatile keeps `alone` scalar.
  const KernelSource source(R"(
    #define ALL(x) exp(x) + sin(x) * cos(x) + pow(x, (T)2) + log(x) + tanh(x) + tan(x) + sin((T)1e4)
    #pragma OPENCL FP_CONTRACT OFF
    kernel void together(global const T* x, global T* y, int n) {
      int i = get_global_id(0);
      if (i < n) y[i] = ALL(x[i]);
    }
    kernel void alone(global volatile const T* x, global T* y, int n) {
      T value = x[get_global_id(0)];
      y[get_global_id(0)] = ALL(value);
    })",
                            {.options = "-D T=float"});
  const int n = 10007;
  const Array x = random::Generator(1).uniform({n}, float32) * 3;
  const Array expected = exp(x) + sin(x) * cos(x) + pow(x, full({n}, 2, float32)) + log(x) +
                         tanh(x) + tan(x) + sin(full({n}, 1e4, float32));
  for (const char* name : {"together", "alone"}) {
    const Array y = zeros_like(x);
    source.kernel(name)(n, x, y, n);
    EXPECT_TRUE(same_bits(y, expected)) << name;
  }
}

TEST_P(Grids, RunFromSeveralThreadsAtOnce) {
  const GridKernel kernel(R"(
    kernel void count(global int* sums, int value) {
      local int partial[64];
      int l = get_local_id(0);
      partial[l] = value;
      for (int width = 32; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < width) partial[l] += partial[l + width];
      }
      if (l == 0) sums[get_group_id(0)] = partial[0];
    })");
  kernel.compile();
  std::vector<std::jthread> threads;
  for (int value = 1; value <= 6; ++value) {
    threads.emplace_back([&, value] {
      const DeviceScope scope(device());
      for (int round = 0; round < 10; ++round) {
        std::vector<int> sums(100);
        kernel(Grid(6400).in_groups(64), out(sums), value);
        EXPECT_EQ(sums, std::vector(100, 64 * value));
      }
    });
  }
}

TEST_P(Grids, RefuseWhatIsOverALimit) {
  const GridKernel kernel(R"(
    kernel void share(global int* out, local int* common) {
      common[0] = 5;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[0] = common[0];
    })");
  const Array x = zeros({1}, int32);
  OA_EXPECT_ERROR(kernel(Grid(65536).in_groups(65536), x, local_memory(4)), Error, "share",
                  "65536");
  OA_EXPECT_ERROR(kernel(Grid(1).in_groups(1), x, local_memory(1 << 30)), Error, "1073741824");
  kernel(Grid(1).in_groups(1), x, local_memory(4));
  EXPECT_TRUE(holds(x, {5}));
  if (!is_host()) return;

  OA_EXPECT_ERROR(kernel(Grid(1 << 25, 1 << 25), x, local_memory(4)), Error, "1125899906842624",
                  "281474976710656");
  const KernelSource source(R"(
    kernel void much_local(global int* out) { local volatile int a[1 << 28]; out[0] = a[out[0]]; }
    kernel void much_private(global int* out) { volatile int a[1 << 28]; out[0] = a[out[0]]; })");
  OA_EXPECT_ERROR(source.kernel("much_local")(1, x), Error, "1073741824", "local", "16777216");
  OA_EXPECT_ERROR(source.kernel("much_private")(1, x), Error, "private", "67108864");
}

class LargeGrids : public LargeBackendTest {};
OA_INSTANTIATE_FOR_BACKENDS(LargeGrids);

TEST_P(LargeGrids, IndexBeyondAnIntFromSmallIds) {
  const GridKernel kernel(R"(
    kernel void fill(global uchar* out, uint first) { out[first + (uint)get_global_id(0)] = 7; })");
  const Array x = zeros({(int64_t{1} << 31) + 4096}, uint8);
  kernel(8192, x, (int64_t{1} << 31) - 4096);
  EXPECT_TRUE(holds(sum(x[slice(-8192, none)]), {7 * 8192}));
}

}  // namespace
}  // namespace omniarray::test
