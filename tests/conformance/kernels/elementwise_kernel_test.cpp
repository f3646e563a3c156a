#include <cmath>
#include <random>

#include "checking.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(ElementwiseKernels);

/// The model with `function(i)` for each element.
Model tabulate(DType dtype, const Shape& shape, const std::function<Real(std::int64_t)>& function) {
  std::vector<Real> values(element_count(shape));
  for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = function(i);
  return {dtype, shape, values};
}

TEST_P(ElementwiseKernels, UpdateInPlaceAtEveryLength) {
  const ElementwiseKernel sine("float* a", "a[i] = sin(a[i]);");
  for (const std::int64_t size : cases<std::int64_t>({0, 1, 65, 100003}, threshold_sizes)) {
    const Twin a(Model::noise(float32, {size}, size, -3, 3));
    sine(a.array);
    const Model expected = tabulate(float32, {size}, [&](auto i) { return std::sin(a.model[i]); });
    EXPECT_TRUE(matches(a.array, expected, {.ulps = 4})) << size;
  }
}

TEST_P(ElementwiseKernels, ReadAndWriteAnyViewInRowMajorOrder) {
  const ElementwiseKernel kernel("int* y, const int* x, int k", "y[i] = k * y[i] + x[i] + i + n;");
  const Shape shape{37, 70};
  for (const Layout written : all_layouts) {
    for (const Layout read : all_layouts) {
      if (written == Layout::broadcast || !sampled(7)) continue;
      const Twin y = lay_out(Model::sample(int32, shape, 1), written);
      const Twin x = lay_out(Model::sample(int32, shape, 2), read);
      kernel(y.array, x.array, 10);
      const auto expected = [&](auto i) { return 10 * y.model[i] + x.model[i] + i + 37 * 70; };
      EXPECT_TRUE(matches(y.array, tabulate(int32, shape, expected)))
          << layout_name(written) << " from " << layout_name(read);
    }
  }
}

TEST_P(ElementwiseKernels, BroadcastWhatTheyRead) {
  const ElementwiseKernel add("int* z, const int* x, int* y", "z[i] = x[i] + y[i];",
                              {.name = "add"});
  const Array z = zeros({2, 3}, int32);
  add(z, asarray({1, 2, 3}), asarray<int>({10, 20}, {2, 1}));
  EXPECT_TRUE(holds(z, {11, 12, 13, 21, 22, 23}));
  OA_EXPECT_ERROR(add(z, asarray({1, 2}), z), ShapeError, "add", "'x'", "(2,)", "(2, 3)");
  OA_EXPECT_ERROR(add(z[0], z, z), ShapeError, "'z'", "(2, 3)", "(3,)");
  OA_EXPECT_ERROR(add(broadcast_to(z, {2, 3}), z, z), ValueError, "'z'", "read-only");
  OA_EXPECT_ERROR(add(z, nullptr, z), ValueError, "'x'", "null");
}

TEST_P(ElementwiseKernels, GiveSeveralOutputsAndLeaveTheRestAlone) {
  const ElementwiseKernel kernel("const float* x, bool* is_odd, double* half_of, uchar* mark", R"(
    is_odd[i] = (int)x[i] & 1;
    if (x[i] < 0) return;
    half_of[i] = halve(x[i]);
    if (!is_odd[i]) continue;
    mark[i] = 200;)",
                                 {.preamble = "double halve(double v) { return v / 2; }"});
  const Array is_odd = zeros({4}, bool_);
  const Array halves = full({4}, 9.0);
  std::vector<std::uint8_t> marks(4, 7);
  kernel(asarray<float>({-1, 2, 3, 4}), is_odd, halves, inout(marks));
  EXPECT_TRUE(holds(is_odd, {1, 0, 1, 0}));
  EXPECT_TRUE(holds(halves, {9, 1, 1.5, 2}));
  EXPECT_EQ(marks, (std::vector<std::uint8_t>{7, 7, 200, 7}));
}

TEST_P(ElementwiseKernels, IndexTablesFreely) {
  const ElementwiseKernel difference("int* y, const int* x", "y[i] = x[i + 1] - x[i];");
  const Array squares = square(arange(5, int32));
  const Array y = zeros({4}, int32);
  difference(y, flip(squares));
  EXPECT_TRUE(holds(y, {-7, -5, -3, -1}));
  difference(squares[slice(1, none)], squares);
  EXPECT_TRUE(holds(squares, {0, 1, 3, 5, 7}));
  OA_EXPECT_ERROR(difference(y, y[slice(0, 2)]), ShapeError, "'x'", "(4,)", "(2,)");

  const ElementwiseKernel own_loop(
      "int* y, const int* x, int count",
      "int s = 0; for (int i = 0; i < count; ++i) s += x[i]; y[i] = s;");
  own_loop(y, squares, 5);
  EXPECT_TRUE(holds(y, {16, 16, 16, 16}));
}

TEST_P(ElementwiseKernels, TellTheUsersOwnIndexFromThePosition) {
  const ElementwiseKernel kernel("const int* x, int* y", R"(
    int s = 0;
    for (int i = 0; i < 2; ++i) if (i == 0) s += x[i]; else s += 10 * x[i];
    { int j = 1, i = j; s += 100 * x[i]; }
    const int own = i, twice = 2 * i;
    y[i] = s + 1000 * own + twice;)");
  const Array y = zeros({6}, int32);
  kernel(asarray({1, 2}), y[slice(0, none, 2)]);
  EXPECT_TRUE(holds(y, {221, 0, 1223, 0, 2225, 0}));
}

TEST_P(ElementwiseKernels, HaveEachEffectOnce) {
  const ElementwiseKernel count("const int* key, int* bins", "atomic_inc(&bins[key[i]]);");
  for (const std::int64_t size : cases<std::int64_t>({1, 100003}, threshold_sizes)) {
    const Twin keys(Model::sample(int32, {size}, 3, 0, 4));
    std::vector<Real> expected(5);
    for (const Real key : keys.model.values()) ++expected[static_cast<int>(key)];
    const Array bins = zeros({5}, int32);
    count(keys.array, bins);
    EXPECT_TRUE(holds(bins, expected)) << size;
  }
  const Array bins = zeros({4}, int32);
  count(broadcast_to(asarray({1}), {3, 101}), bins);
  EXPECT_TRUE(holds(bins, {0, 303, 0, 0}));
  OA_EXPECT_ERROR(count(asarray({0}), bins[slice(0, 4, 2)]), ValueError, "'bins'", "contiguous");
}

TEST_P(ElementwiseKernels, TakeVectorsAndStructs) {
  struct Line {
    float slope;
    std::int64_t shift;
  };
  const ElementwiseKernel kernel(
      "float2* z, const float* w, Line line, float2 turn",
      "z[i] = z[i].yx * turn * line.slope + w[i] + line.shift;",
      {.preamble = "#include <stdint.h>\ntypedef struct { float slope; int64_t shift; } Line;"});
  const Array z = asarray<float>({1, 2, 3, 4}, {2, 2});
  kernel(z, full({}, 100, float32), by_value(Line{2, 1000}), by_value(std::array<float, 2>{-1, 1}));
  EXPECT_TRUE(holds(z, {1096, 1102, 1092, 1106}));

  const ElementwiseKernel swap("const float2* x, float2* y", "y[i].x = x[i].y; y[i].y = x[i].x;");
  swap(z, z);
  EXPECT_TRUE(holds(z, {1102, 1096, 1106, 1092}));
  OA_EXPECT_ERROR(swap(zeros({5}, float32), z), ShapeError, "'x'", "float2", "20 bytes");
  const ElementwiseKernel points("float3* p", "p[i] *= 2;");
  OA_EXPECT_ERROR(points(zeros({4, 3}, float32)), ShapeError, "'p'", "float3", "(4, 3)");
}

TEST_P(ElementwiseKernels, ReadOverlappingViewsAsTheyWere) {
  const ElementwiseKernel add("int* y, const int* x", "y[i] += x[i];");
  const Array a = ones({20000}, int32);
  add(a[slice(1, none)], a[slice(0, -1)]);
  EXPECT_EQ(sum(a).item<int>(), 39999);
  const Array x = reshape(arange(10000, int32), {100, 100});
  add(x, x.T());
  EXPECT_EQ(sum(x).item<int>(), 99990000);
  EXPECT_TRUE(same_bits(x, x.T()));

  const ElementwiseKernel swap("int* p, int* q", "const int t = p[i]; p[i] = q[i]; q[i] = t;");
  const Array b = arange(4, int32);
  swap(b[slice(0, none, 2)], b[slice(1, none, 2)]);
  EXPECT_TRUE(holds(b, {1, 0, 3, 2}));
  OA_EXPECT_ERROR(swap(b[slice(0, 3)], b[slice(1, 4)]), ValueError, "'p'", "'q'", "overlap");
}

TEST_P(ElementwiseKernels, RefuseJustThoseOutputsThatShareAnElement) {
  const ElementwiseKernel both("int* p, int* q", "p[i] = 1; q[i] = 2;");
  const Model cells = Model::filled(int32, {6, 7}, 0);
  const Array x = cells.upload();
  std::mt19937 random(1);
  const auto two_of = [&](int extent) {
    const int first = static_cast<int>(random() % (extent - 3));
    const int step = static_cast<int>(1 + random() % 3);
    return random() % 2 == 0 ? slice(first, first + step + 1, step)
                             : slice(first + step, first - extent - 1, -step);
  };
  for (int round = 0; round < 200; ++round) {
    const std::vector<Index> p{two_of(6), two_of(7)};
    const std::vector<Index> q{two_of(6), two_of(7)};
    cells.assign(Model::filled(int32, {6, 7}, 0));
    cells.at(p).assign(Model::filled(int32, {2, 2}, 1));
    if (std::ranges::count(cells.at(q).values(), 1) != 0) {
      OA_EXPECT_ERROR(both(x.at(p), x.at(q).T()), ValueError, "overlap");
    } else {
      both(x.at(p), x.at(q));
      EXPECT_TRUE(holds(x.at(p), {1, 1, 1, 1}));
    }
  }
}

TEST_P(ElementwiseKernels, RoundAsArrayCodeDoes) {
  const Array a = Model::noise(float32, {1001}, 5).upload();
  const Array y = zeros_like(a);
  ElementwiseKernel("float* y, const float* a, const float* b",
                    "y[i] = sqrtf(a[i] * a[i] - b[i] * b[i]);")(y, a, a);
  EXPECT_TRUE(holds(y, std::vector<Real>(1001, 0)));
}

TEST_P(ElementwiseKernels, NewSizesAndNumbersCompileNothing) {
  const ElementwiseKernel fill("long* y, long value", "y[i] = value;");
  fill(zeros({10}, int64), 0);
  const Profile profile;
  for (int size = 11; size < 60; ++size) {
    const Array y = zeros({size}, int64);
    fill(y, size);
    EXPECT_TRUE(holds(y, std::vector<Real>(size, size)));
  }
  EXPECT_EQ(profile.report().kernels.size(), 1);
}

TEST_P(ElementwiseKernels, WithChecksReportAnIndexOutsideATable) {
  const ElementwiseKernel gather("float* y, const int* at, const float* table",
                                 "y[i] = table[at[i]];", {.name = "gather"});
  const Checking checking;
  const Array y = zeros({2}, float32);
  const Array table = asarray<float>({1, 2, 3});
  OA_EXPECT_ERROR(gather(y, asarray({0, 1 << 30}), table), IndexError, "gather", "'table'",
                  "1073741824");
  OA_EXPECT_ERROR(gather(y, asarray({-1, 0}), table[slice(1, none)]), IndexError, "'table'",
                  "index -1");
  gather(y, asarray({2, 0}), table);
  EXPECT_TRUE(holds(y, {3, 1}));
}

TEST_P(ElementwiseKernels, RefuseSnippetsThatCannotWork) {
  OA_EXPECT_ERROR(ElementwiseKernel("float a", "a = 1;"), CompileError,
                  "no parameter is a pointer");
  OA_EXPECT_ERROR(ElementwiseKernel("flaot* a", "a[i] = 1;"), CompileError, "flaot",
                  "ElementwiseKernel");
  OA_EXPECT_ERROR(ElementwiseKernel("float* a", " "), ValueError, "`body` is empty");
  OA_EXPECT_ERROR(ElementwiseKernel("float* a, int i", "a[i] = 1;"), CompileError, "'i'");
  OA_EXPECT_ERROR(ElementwiseKernel("float* a", "a[i] = (1;"), CompileError, "body:1:8");
  OA_EXPECT_ERROR(ElementwiseKernel("float* a", "return a[i];"), CompileError, "body:1:8");
  OA_EXPECT_ERROR((ElementwiseKernel("float* a", "a[i] = 1;", {.name = "a/b"})), ValueError,
                  "'a/b'");
  OA_EXPECT_ERROR(ElementwiseKernel("float* a", "a[i] = get_global_id(0);")(zeros({1}, float32)),
                  CompileError, "get_global_id");
  OA_EXPECT_ERROR(ElementwiseKernel("const float* a", "a[i] = 1;")(zeros({1}, float32)),
                  CompileError, "body:1:");
}

}  // namespace
}  // namespace omniarray::test
