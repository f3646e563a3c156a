// What can be passed to a custom kernel, and the errors for the usual mistakes.
#include <cmath>
#include <numeric>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(KernelArguments);

const KernelSource& source() {
  static const KernelSource kernels(R"(
    typedef struct { char tag; float weight; long count; } Entry;
    kernel void scale(global float* y, global const float* x, float factor, uchar shift) {
      const size_t i = get_global_id(0);
      y[i] = x[i] * factor + shift;
    }
    kernel void entries(global Entry* all, Entry one, float4 v, global const float8* maybe) {
      all[0].weight += one.weight * v.w + (maybe ? maybe[0].s7 : 0);
      all[1] = one;
    }
    __attribute__((reqd_work_group_size(4, 1, 1)))
    kernel void fixed(global int* sizes, local int* room) {
      room[get_local_id(0)] = get_local_size(0);
      sizes[get_global_id(0)] = room[get_local_id(0)];
    })");
  return kernels;
}

struct Entry {
  char tag;
  float weight;
  std::int64_t count;
};

std::uint64_t bytes_moved(const Profile& profile, std::string_view direction) {
  std::uint64_t bytes = 0;
  for (const ProfileRow& row : profile.report().transfers)
    bytes += row.name == direction ? row.bytes : 0;
  return bytes;
}

TEST_P(KernelArguments, HostMemoryMovesOnlyAsNeededAndNotAtAllOnACpu) {
  const GridKernel scale = source().kernel("scale");
  const ElementwiseKernel add("float* y, float* x", "y[i] += x[i];");
  const std::vector<float> x(1000, 3);
  std::vector<float> y(1000);
  const Profile profile;
  scale(1000, out(y), in(x), 10, 1);
  add(inout(y), in(x));
  EXPECT_EQ(y, std::vector<float>(1000, 34));
  const bool is_cpu = device().info().kind == DeviceKind::cpu;
  EXPECT_EQ(bytes_moved(profile, "upload"), is_cpu ? 0 : 12000);
  EXPECT_EQ(bytes_moved(profile, "download"), is_cpu ? 0 : 8000);
}

TEST_P(KernelArguments, OverlappingHostMemoryIsReadAsItWas) {
  const GridKernel scale = source().kernel("scale");
  std::vector<float> x{1, 2, 3, 4};
  scale(4, out(x), in(x), 2, 0);
  scale(3, out(x.data() + 1, 3), in(x.data(), 3), 1, 0);
  EXPECT_EQ(x, (std::vector<float>{2, 2, 4, 6}));
  const ElementwiseKernel both("float* a, float* b", "a[i] = 1; b[i] = 2;");
  OA_EXPECT_ERROR(both(out(x.data(), 3), out(x.data() + 1, 3)), ValueError, "'a'", "'b'",
                  "overlap");
}

TEST_P(KernelArguments, ViewsWithOffsetsShareTheirStorage) {
  const Array x = arange(7, float32);
  source().kernel("scale")(3, x[slice(4, none)], x[slice(1, 4)], 10, 0);
  EXPECT_TRUE(holds(x, {0, 1, 2, 3, 10, 20, 30}));
}

TEST_P(KernelArguments, StructsVectorsNullAndMisalignedMemory) {
  const GridKernel entries = source().kernel("entries");
  std::vector<Entry> all{{'a', 1, 2}, {}};
  const Argument one = by_value(Entry{'b', 5, 1LL << 40});
  const Argument v = by_value(std::array<float, 4>{0, 0, 0, 2});
  entries(1, inout(all), one, v, nullptr);
  std::vector<float> lanes(9);
  std::iota(lanes.begin(), lanes.end(), 0);
  entries(1, inout(all), one, v, in(lanes.data() + 1, 8));
  EXPECT_EQ(all[0].weight, 29);
  EXPECT_EQ(all[1].tag, 'b');
  EXPECT_EQ(all[1].count, 1LL << 40);

  OA_EXPECT_ERROR(entries(1, inout(all), v, 1, nullptr), TypeError, "entries", "'v'", "by_value");
  const Argument short_one = by_value(std::array<int, 2>{});
  OA_EXPECT_ERROR(entries(1, inout(all), short_one, v, nullptr), TypeError, "'one'", "16", "8");
  std::vector<std::array<int, 3>> others(2);
  OA_EXPECT_ERROR(entries(1, inout(others), one, v, nullptr), TypeError, "'all'", "12", "16");
  OA_EXPECT_ERROR(entries(1, inout(all), one, v, asarray(lanes)[slice(1, none)]), ValueError,
                  "'maybe'", "aligned");
}

TEST_P(KernelArguments, MistakesNameTheKernelAndTheParameter) {
  const GridKernel scale = source().kernel("scale");
  const Array y = zeros({4}, float32);
  const Array x = ones({4}, float32);
  std::vector<float> host(4);
  OA_EXPECT_ERROR(scale(4, y, x, 1), TypeError, "scale", "4 arguments", "uchar shift", "3");
  OA_EXPECT_ERROR(scale(4, y, astype(x, int32), 1, 0), TypeError, "scale", "'x'", "float32",
                  "int32");
  OA_EXPECT_ERROR(scale(4, y, in(std::vector<double>(4)), 1, 0), TypeError, "'x'", "float64");
  OA_EXPECT_ERROR(scale(4, y, 1, 1, 0), TypeError, "'x'", "a number");
  OA_EXPECT_ERROR(scale(4, y, x, x, 0), TypeError, "'factor'", "an array");
  OA_EXPECT_ERROR(scale(4, y, local_memory(4), 1, 0), TypeError, "'x'", "local memory");
  OA_EXPECT_ERROR(scale(2, y[slice(0, 4, 2)], x, 1, 0), ValueError, "scale", "'y'", "contiguous");
  OA_EXPECT_ERROR(scale(4, broadcast_to(y, {4}), x, 1, 0), ValueError, "scale", "'y'", "read-only");
  OA_EXPECT_ERROR(scale(4, in(host), x, 1, 0), ValueError, "'y'", "is written");
  OA_EXPECT_ERROR(scale(4, y, out(host), 1, 0), ValueError, "'x'", "never written");
  OA_EXPECT_ERROR(scale(4, y, Array(), 1, 0), ValueError, "holds nothing");
  EXPECT_TRUE(holds(y, {0, 0, 0, 0}));
}

TEST_P(KernelArguments, ANativeFunctionCannotWriteThroughAReadOnlyView) {
  const std::string text = R"(
    void plain(float* x) { x[0] = 9; }
    long described(const oa_array_descriptor* x) { *(float*)x->address = 9; return x->byte_strides[0]; })";
  const Array x = asarray<float>({1, 2});
  OA_EXPECT_ERROR(NativeFunction(text, "plain")(broadcast_to(x, {1, 2})), ValueError, "'x'",
                  "read-only");
  EXPECT_EQ(NativeFunction(text, "described")(broadcast_to(x, {3, 2})).value<int>(), 0);
  EXPECT_TRUE(holds(x, {1, 2}));
}

TEST_P(KernelArguments, ANativeFunctionGetsNothingThatItCannotUse) {
  const NativeFunction use("void use(int& n, void* bytes, const oa_array_descriptor* x) {}", "use",
                           {.language = Language::cpp});
  const Array x = zeros({1}, int32);
  OA_EXPECT_ERROR(use(zeros({0}, int32), x, x), ShapeError, "'n'", "(0,)");
  OA_EXPECT_ERROR(use(by_value(std::array{1.0F}), x, x), TypeError, "'n'", "a number");
  OA_EXPECT_ERROR(use(1, x > 0, x), TypeError, "'bytes'", "bool");
  OA_EXPECT_ERROR(use(1, x, nullptr), TypeError, "'x'", "nullptr");
}

TEST_P(KernelArguments, ANumberConvertsIfItFits) {
  const GridKernel scale = source().kernel("scale");
  const Array y = ones({1}, float32);
  scale(1, y, y, 10, 255.0);
  EXPECT_TRUE(holds(y, {265}));
  for (const Scalar shift :
       {Scalar(256), Scalar(-1), Scalar(0.5), Scalar(1e30), Scalar(NAN), Scalar(UINT64_MAX)}) {
    OA_EXPECT_ERROR(scale(1, y, y, 1, shift), ValueError, "scale", "'shift'", "uchar",
                    "cannot hold");
  }
  OA_EXPECT_ERROR(scale(1, y, y, 1e39, 0), ValueError, "'factor'", "1e+39");
  scale(1, y, y, INFINITY, true);
  EXPECT_TRUE(holds(y, {INFINITY}));
}

TEST_P(KernelArguments, ARangeMustSuitItsWorkGroups) {
  const GridKernel fixed = source().kernel("fixed");
  const Array sizes = zeros({8}, int32);
  const auto launch = [&](const Grid& grid) { fixed(grid, sizes, local_memory<int>(4)); };
  launch(8);
  EXPECT_TRUE(holds(sizes, std::vector<Real>(8, 4)));
  OA_EXPECT_ERROR(launch(6), ValueError, "fixed", "size 4", "range 6");
  OA_EXPECT_ERROR(launch(Grid(8).in_groups(2)), ValueError, "(4, 1, 1)", "2");
  OA_EXPECT_ERROR(launch(Grid(8, 1).in_groups(4)), ValueError, "(8, 1)", "dimensions");
  OA_EXPECT_ERROR(launch(-4), ValueError, "-4");
  OA_EXPECT_ERROR(launch(Grid(1LL << 40, 1LL << 40)), ValueError, "too large");
  const Array y = zeros({1}, float32);
  OA_EXPECT_ERROR(source().kernel("scale")(Grid(1028, 32).in_groups(16, 16), y, y, 1, 0),
                  ValueError, "scale", "(16, 16)", "(1028, 32)");
}

TEST_P(KernelArguments, ArraysMustShareADevice) {
  const Device other(device().backend() == "serial" ? "openmp" : "serial");
  const Array y = zeros({1}, float32);
  OA_EXPECT_ERROR(source().kernel("scale")(1, y, y.to(other), 1, 0), DeviceError, "scale",
                  other.id());
}

TEST_P(KernelArguments, KernelsAreFoundByName) {
  EXPECT_EQ(source().kernel_names(), (std::vector<std::string>{"scale", "entries", "fixed"}));
  OA_EXPECT_ERROR(source().kernel("scal"), ValueError, "'scal'", "scale, entries, fixed");
  OA_EXPECT_ERROR(GridKernel("kernel void a() {} kernel void b() {}"), ValueError, "a, b");
  OA_EXPECT_ERROR(GridKernel("void a() {}"), CompileError, "no __kernel");
  OA_EXPECT_ERROR(KernelSource::from_file("absent.cl"), ValueError, "absent.cl");
}

TEST_P(KernelArguments, TwoKernelsOfOneNameEachRunTheirOwnBody) {
  const Array x = zeros({1}, int32);
  for (const std::string value : {"1", "2"}) {
    GridKernel("kernel void same(global int* x) { x[0] = 10 * x[0] + " + value + "; }")(1, x);
    ElementwiseKernel("int* x", "x[i] = 10 * x[i] + V;",
                      {.name = "same", .options = "-DV=" + value})(x);
  }
  EXPECT_TRUE(holds(x, {1122}));
}

TEST_P(KernelArguments, AVariantServesItsBackendAlone) {
  const bool is_cuda = device().backend() == "cuda";
  const std::string variant = is_cuda ? "__global__ void which(int* x) { x[threadIdx.x] = 2; }"
                                      : "kernel void which(global int* x) { x[0] = 2; }";
  const std::string text = "kernel void which(global int* x) { x[0] = 1; }";
  const Array x = zeros({2}, int32);
  GridKernel(text, {.variants = {{"another", variant}}})(1, x);
  GridKernel(text, {.variants = {{device().backend(), variant}}})(1, x[slice(1, 2)]);
  EXPECT_TRUE(holds(x, {1, 2}));
  OA_EXPECT_ERROR((GridKernel(text, {.variants = {{"cuda", "__global__ void wich() {}"}}})),
                  ValueError, "'cuda'", "'which'");
}

TEST_P(KernelArguments, ACompileErrorShowsTheUsersLineAndColumn) {
  const Array x = zeros({1}, float32);
  const GridKernel grid("kernel void broken(global float* x) {\n  x[0] = 1 + nowhere;\n}",
                        {.file_name = "mine.cl"});
  OA_EXPECT_ERROR(grid(1, x), CompileError, "broken", "mine.cl:2:14", "nowhere");
  const ElementwiseKernel body("float* x", "x[i] = 1;\nx[i] += nowhere;");
  OA_EXPECT_ERROR(body(x), CompileError, "ElementwiseKernel", "body:2:9", "nowhere");
  const ElementwiseKernel helper("float* x", "x[i] = f();",
                                 {.preamble = "float f(void) { return nowhere; }"});
  OA_EXPECT_ERROR(helper(x), CompileError, "preamble:1:24", "nowhere");
  EXPECT_TRUE(holds(x, {0}));
}

}  // namespace
}  // namespace omniarray::test
