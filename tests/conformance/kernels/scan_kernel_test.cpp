#include "checking.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(ScanKernels);

/// y = slope * y + x, as the composition of maps. Any change of order changes the result.
Scan recurrence(bool exclusive, bool segmented, std::optional<int> axis = {}) {
  return {.parameters = "const uint* x, const bool* starts, uint* y",
          .type = "uint2",
          .neutral = "(uint2)(1, 0)",
          .map = "(uint2)(2 * x[i] + 3, x[i])",
          .combine = "(uint2)(a.x * b.x, a.y * b.x + b.y)",
          .segment_start = segmented ? "starts[i]" : "",
          .store = "y[i] = item.y;",
          .exclusive = exclusive,
          .axis = axis};
}

Model in_a_loop(const Scan& scan, const Model& x, const Model& starts) {
  const int axis = scan.axis.value_or(0);
  const std::int64_t step = element_count(Shape(x.shape().begin() + axis + 1, x.shape().end()));
  std::vector<std::uint32_t> totals(x.size());
  std::vector<Real> y(x.size());
  for (std::int64_t i = 0; i < x.size(); ++i) {
    const bool is_first =
        i / step % x.shape()[axis] == 0 || (!scan.segment_start.empty() && starts[i] != 0);
    const std::uint32_t before = is_first ? 0 : totals[i - step];
    const auto value = static_cast<std::uint32_t>(x[i]);
    totals[i] = before * (2 * value + 3) + value;
    y[i] = scan.exclusive ? before : totals[i];
  }
  return {uint32, x.shape(), y};
}

/// Segments of a few elements at first, and then of very many.
Model segment_starts(const Shape& shape) {
  std::vector<Real> starts(element_count(shape));
  for (std::size_t i = 3; i < starts.size(); i += 1 + i / 2) starts[i] = 1;
  return {bool_, shape, starts};
}

TEST_P(ScanKernels, TakeOneOrTwoArguments) {
  const ScanKernel sums({.type = "int", .neutral = "0", .combine = "a + b", .exclusive = true});
  const Array x = asarray({3, 1, 4, 1});
  std::vector<int> y(4);
  sums(x, out(y));
  EXPECT_EQ(y, (std::vector{0, 3, 4, 8}));
  sums(inout(y));
  EXPECT_EQ(y, (std::vector{0, 0, 3, 7}));
  sums(x);
  EXPECT_TRUE(holds(x, {0, 3, 4, 8}));
  sums(x, flip(x));
  EXPECT_TRUE(holds(x, {7, 3, 0, 0}));
  sums(zeros({0}, int32));
  OA_EXPECT_ERROR(sums(zeros({2, 2}, int32)), AxisError, "ScanKernel", "(2, 2)", "axis");
}

TEST_P(ScanKernels, RunAtEveryShortLength) {
  for (const std::string type : {"int", "double"}) {
    const ScanKernel sums({.type = type, .neutral = "0", .combine = "a + b"});
    std::vector<Real> expected;
    while (expected.size() < 260) {
      expected.push_back(static_cast<Real>(expected.size() + 1));
      const Array x = ones({std::ssize(expected)}, type == "int" ? int32 : float64);
      sums(x);
      ASSERT_TRUE(holds(x, expected)) << type << " " << expected.size();
    }
  }
}

TEST_P(ScanKernels, TakeTheSmallestTypes) {
  const Array flags = ones({70001}, bool_);
  ScanKernel({.type = "bool", .neutral = "0", .combine = "a != b"})(flags);
  EXPECT_TRUE(holds(flags[slice(-3, none)], {1, 0, 1}));
  const Array bytes = full({70001}, -1, int8);
  ScanKernel({.type = "char", .neutral = "0", .combine = "a + b", .exclusive = true})(bytes);
  EXPECT_TRUE(holds(bytes[slice(-2, none)], {-111, -112}));
}

TEST_P(ScanKernels, KeepTheOrderOfANonCommutativeOperator) {
  for (const bool exclusive : {false, true}) {
    for (const bool segmented : {false, true}) {
      const Scan scan = recurrence(exclusive, segmented);
      const ScanKernel kernel(scan);
      for (const std::int64_t size : cases<std::int64_t>({300007}, threshold_sizes)) {
        const Twin x(Model::sample(uint32, {size}, size, 0, 99));
        const Twin starts(segment_starts({size}));
        const Model expected = in_a_loop(scan, x.model, starts.model);
        const Array y = zeros({size}, uint32);
        kernel(x.array, starts.array, y);
        kernel(x.array, starts.array, x.array);
        EXPECT_TRUE(matches(y, expected)) << size << " " << exclusive << segmented;
        EXPECT_TRUE(matches(x.array, expected)) << size << " in place " << exclusive << segmented;
      }
    }
  }
}

TEST_P(ScanKernels, RunAlongEitherAxisOfAnyView) {
  for (const int axis : {0, 1}) {
    const Scan scan = recurrence(axis == 0, true, axis);
    const ScanKernel kernel(scan);
    for (const Shape& shape : {Shape{3, 70001}, Shape{70001, 3}, Shape{130, 257}}) {
      for (const Layout layout : all_layouts) {
        if (!sampled(7)) continue;
        const Twin x = lay_out(Model::sample(uint32, shape, 1, 0, 99), layout);
        const Twin starts(segment_starts(shape));
        const Twin y = lay_out(Model::filled(uint32, shape, 0),
                               layout == Layout::broadcast ? Layout::stepped : layout);
        kernel(x.array, starts.array, y.array);
        EXPECT_TRUE(matches(y.array, in_a_loop(scan, x.model, starts.model)))
            << describe(uint32, shape) << " " << layout_name(layout) << " along " << axis;
      }
    }
  }
}

TEST_P(ScanKernels, CompactThroughATable) {
  const ScanKernel keep(
      {.parameters = "const int* x, int* kept, long* count",
       .type = "long",
       .neutral = "0",
       .map = "x[i] > 0",
       .combine = "a + b",
       .store = "if (x[i] > 0) kept[item - 1] = x[i]; if (i == n - 1) *count = item;"},
      {.name = "keep"});
  const Twin x(Model::sample(int32, {200003}, 1));
  std::vector<Real> expected = x.model.values();
  std::erase_if(expected, [](Real value) { return value <= 0; });
  const Array kept = zeros_like(x.array);
  std::int64_t count = 0;
  keep(x.array, kept, out(&count, 1));
  EXPECT_TRUE(holds(kept[slice(0, count)], expected));

  const Checking checking;
  OA_EXPECT_ERROR(keep(asarray({1, 1, 1}), kept[slice(0, 2)], out(&count, 1)), IndexError, "keep",
                  "'kept'", "index 2");
}

TEST_P(ScanKernels, StartSegmentsWhereKeysChange) {
  const ScanKernel largest({.parameters = "const int* key, float* x",
                            .type = "float",
                            .neutral = "-INFINITY",
                            .map = "x[i]",
                            .combine = "fmax(a, b)",
                            .segment_start = "i > 0 && key[i] != key[i - 1]",
                            .store = "x[i] = item;"});
  const Array x = asarray<float>({2, 1, 3, 0, -1, 5});
  largest(asarray({7, 7, 7, 8, 8, 9}), x);
  EXPECT_TRUE(holds(x, {2, 2, 3, 0, 0, 5}));
}

TEST_P(ScanKernels, MultiplyMatricesOfTheLargestSize) {
  const std::string preamble = R"(
    typedef struct { ulong at[N][N]; } Matrix;
    Matrix shear(int row, int column) {
      Matrix m;
      for (int r = 0; r < N; ++r) for (int c = 0; c < N; ++c) m.at[r][c] = (r == c) + (r == row && c == column);
      return m;
    }
    Matrix product(Matrix a, Matrix b) {
      Matrix m;
      for (int r = 0; r < N; ++r) for (int c = 0; c < N; ++c) {
        m.at[r][c] = 0;
        for (int k = 0; k < N; ++k) m.at[r][c] += a.at[r][k] * b.at[k][c];
      }
      return m;
    })";
  const Scan scan{.parameters = "ulong* corner",
                  .type = "Matrix",
                  .neutral = "shear(-1, -1)",
                  .map = "shear(i % N, (i + 1) % N)",
                  .combine = "product(a, b)",
                  .store = "corner[i] = item.at[0][0];"};
  std::vector<std::uint64_t> corners(50021);
  ScanKernel(scan, {.preamble = preamble, .options = "-DN=4"})(out(corners));
  std::array<std::uint64_t, 4> top_row{1, 0, 0, 0};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    top_row.at((i + 1) % 4) += top_row.at(i % 4);
    ASSERT_EQ(corners[i], top_row[0]) << i;
  }
  OA_EXPECT_ERROR((ScanKernel(scan, {.preamble = preamble, .options = "-DN=5"})), CompileError,
                  "128 bytes");
}

}  // namespace
}  // namespace omniarray::test
