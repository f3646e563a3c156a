// The quick kit's cases for what every backend must have.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "conformance/kit/quick.hpp"
#include "support/philox.hpp"
#include "support/products.hpp"

namespace omniarray::test {
namespace {

/// On both sides of the widths of vectors and work-groups, and long enough to be split.
const std::vector<std::int64_t> sizes = {2, 63, 64, 65, 257, 1025, 200003};

OA_BACKEND_SUITE(Required);

TEST_P(Required, TheTypesAreDeclaredAndSurviveARoundTrip) {
  for (const DType dtype : required_dtypes) {
    ASSERT_TRUE(device().supports(dtype)) << "every backend must have " << name(dtype);
    check_transfers(dtype);
  }
}

TEST_P(Required, ACopyIsOverWhenItsCallReturns) {
  for (const int size : {100, 3'000'001}) {
    std::vector<int> expected(size);
    std::iota(expected.begin(), expected.end(), 1);
    std::vector<int> host = expected;
    const Array x = asarray(host);
    // From the back, which is where a copy that is still running has yet to arrive.
    std::fill(host.rbegin(), host.rend(), -1);
    x.read(std::as_writable_bytes(std::span(host)));
    ASSERT_TRUE(std::equal(host.rbegin(), host.rend(), expected.rbegin()))
        << "an upload or a download of " << size << " elements had not ended";
  }
}

TEST_P(Required, ADownloadStartsAtItsOffset) {
  const Twin x(Model::sample(int32, {1000}, 1, -9999, 9999));
  for (const int first : {1, 16, 999}) {
    const Twin part = x.at({slice(first, none)});
    EXPECT_TRUE(matches(part.array, part.model)) << "from " << first;
  }
}

TEST_P(Required, BuffersKeepTheirContentsWhileOthersComeAndGo) {
  std::vector<Twin> kept;
  for (int n = 0; n < 40; ++n) {
    kept.emplace_back(Model::sample(int32, {1 + n * n * 7}, n, -9999, 9999));
    if (n % 3 == 0) kept.erase(kept.begin() + n / 3);
    if (n % 8 == 0) device().trim_memory();
  }
  for (const Twin& x : kept) EXPECT_TRUE(matches(x.array, x.model));
}

TEST_P(Required, AnAllocationThatIsTooLargeIsRefused) {
  OA_EXPECT_ERROR(zeros({std::int64_t{1} << 50}, float32).wait(), MemoryError, "out of memory");
  check_transfers(float32);
}

TEST_P(Required, ZerosAreWritten) {
  EXPECT_TRUE(matches(zeros({100003}, int32), Model::filled(int32, {100003}, 0)));
}

TEST_P(Required, MapsReachTheLastElement) {
  for (const std::int64_t size : sizes) {
    const Twin x(Model::sample(float32, {size}, 1));
    EXPECT_TRUE(matches(x.array + x.array, function("add")(x.model, x.model)));
  }
}

TEST_P(Required, MapsFollowOffsetsAndStrides) {
  for (const Layout layout : all_layouts) {
    const Twin x = lay_out(Model::sample(int32, {33, 65}, 1, -9999, 9999), layout);
    EXPECT_TRUE(matches(-x.array, function("negative")(x.model, x.model))) << layout_name(layout);
  }
}

TEST_P(Required, AWriteTouchesOnlyItsView) {
  const Twin x(Model::sample(int32, {33, 65}, 1));
  const Twin source(Model::sample(int32, {31, 30}, 2, 10, 99));
  const Twin window = x.at({slice(1, -1), slice(3, 63, 2)});
  window.array.assign(source.array);
  window.model.assign(source.model);
  EXPECT_TRUE(matches(x.array, x.model));
}

TEST_P(Required, WorkRunsInOrderAndOutlivesItsInputs) {
  constexpr int steps = 300;
  Array total = zeros({4099}, int32);
  for (int step = 1; step <= steps; ++step) {
    total = total + asarray(std::vector<int>(4099, step));
    eval(total);
    if (step % 50 == 0) device().trim_memory();
  }
  const int expected = steps * (steps + 1) / 2;
  EXPECT_TRUE(matches(total, Model::filled(int32, {4099}, expected)));
}

TEST_P(Required, EveryFunctionOnEachType) {
  for (const DType dtype : required_dtypes) check_functions(dtype, device());
}

TEST_P(Required, OperationsThatServeOtherFunctions) {
  const Array x = asarray<float>({-6, 0.75, 4097});
  Batch batch;
  // The last product has 25 bits, so it is right only if it is not rounded.
  batch.expect("fma", fma(x, x, -0x1p24), Model(float32, {36 - 0x1p24, 1 - 0x1p24, 8193}));
  batch.expect("ldexp", ldexp(x, asarray({1, -2, 100})),
               Model(float32, {-12, 0.1875, 4097 * 0x1p100}));
  batch.expect("frexp", frexp(x).mantissa, Model(float32, {-0.75, 0.75, 4097 * 0x1p-13}));
  std::vector<Real> draws(3);
  for (int i = 0; i < 3; ++i) draws[i] = philox_word(7, i) >> 54;
  batch.expect("integers", random::Generator(7).integers(0, 1024, {3}), Model(int64, draws));
  batch.check();
}

TEST_P(Required, EveryCombiner) {
  const Twin x(Model(int64, {2, -3, 5, -1, 7, 4}));
  check_reductions(x, 0, {"sum", "prod", "min", "max", "argmin", "argmax"});
  EXPECT_TRUE(holds(cumulative_prod(x.array), {2, -6, -30, 30, 210, 840}));
  EXPECT_TRUE(holds(cumulative_min(x.array), {2, -3, -3, -3, -3, -3}));
  EXPECT_TRUE(holds(cumulative_max(x.array), {2, 2, 5, 5, 7, 7}));
}

TEST_P(Required, ReductionsOfEachType) {
  for (const DType dtype : required_dtypes) {
    check_reductions(Twin(Model::sample(dtype, {7, 300}, 1, -999, 999)), 1,
                     {"sum", "min", "argmax"});
  }
}

TEST_P(Required, ReductionsReachTheLastElement) {
  for (const std::int64_t size : sizes) {
    const Model values = Model::sample(float32, {size}, 1);
    values.at({size - 1}).assign(Model::filled(float32, {}, 50));
    check_reductions(Twin(values), 0, {"sum", "argmax"});
  }
}

TEST_P(Required, ScansOfEachType) {
  for (const DType dtype : required_dtypes) check_scan(Twin(Model::sample(dtype, {1100}, 1)), 0);
}

TEST_P(Required, ScansReachTheLastElement) {
  for (const std::int64_t size : sizes) check_scan(Twin(Model::sample(float32, {size}, 1)), 0);
}

TEST_P(Required, ReductionsAndScansFollowOffsetsAndStrides) {
  const Twin x = Twin(Model::sample(int32, {70, 131}, 1)).at({slice(2, none), slice(-2, 0, -2)});
  for (const int axis : {0, 1}) {
    check_reductions(x, axis, {"sum"});
    check_scan(x, axis);
  }
}

TEST_P(Required, NaNIsNeverLost) {
  for (const std::int64_t place : {0, 64, 200002}) {
    SCOPED_TRACE(fmt::format("a NaN at {}", place));
    const Model values = Model::sample(float32, {200003}, 1);
    values.at({place}).assign(Model::filled(float32, {}, not_a_number));
    const Twin x(values);
    check_reductions(x, 0, {"sum", "min", "max", "argmax"});
    check_scan(x, 0);
  }
}

TEST_P(Required, ALoopRunsInsideAReduction) {
  const Twin points = Twin(Model::sample(float32, {300, 5}, 1)).at({slice(), newaxis});
  const Twin centres(Model::sample(float32, {70, 5}, 2));
  const Model gaps = function("subtract")(points.model, centres.model);
  EXPECT_TRUE(matches(argmin(sum(square(points.array - centres.array), 2), 1),
                      reduction("argmin")(reduction("sum")(function("square")(gaps, gaps), 2), 1)));
}

TEST_P(Required, GathersAndKeyedSumsCheckTheirIndices) {
  const Twin table(Model::sample(float32, {40}, 1));
  const Twin indices(Model::sample(int64, {5003}, 2, -10, 9));  // which leaves bins empty
  const Twin values(Model::sample(float32, {5003}, 3));
  EXPECT_TRUE(
      matches(take(table.array, indices.array), expected_take(table.model, indices.model, 0)));
  EXPECT_TRUE(matches(scatter_add(table.array, indices.array, values.array),
                      expected_scatter_add(table.model, indices.model, values.model)));
  OA_EXPECT_ERROR(take(table.array, asarray<std::int64_t>({3, 47})).wait(), IndexError, "47");
}

TEST_P(Required, IndexedStoresKeepTheLastOfEqualIndices) {
  const Twin indices(Model::sample(int64, {5003}, 1, 0, 29));
  const Twin values(Model::sample(float32, {5003}, 2, 1, 9999));
  const Array x = zeros({40}, float32);
  x[indices.array] = values.array;
  std::vector<Real> expected(40);
  for (std::int64_t i = 0; i < 5003; ++i) expected[indices.model[i]] = values.model[i];
  EXPECT_TRUE(holds(x, expected));

  std::erase_if(expected, [](Real value) { return value <= 5000; });
  EXPECT_TRUE(holds(x[x > 5000], expected));
}

// The core makes these of programs where there is no extension.
TEST_P(Required, ProductsAndSortsRun) {
  const Twin a(Model::sample(int32, {5, 7}, 1));
  EXPECT_TRUE(matches(matmul(a.array, a.array.T()),
                      expected_matmul(a.model, a.model.permute_dims({1, 0}))));
  EXPECT_TRUE(holds(argsort(asarray({3, -1, 3, -2})), {3, 1, 0, 2}));
}

}  // namespace
}  // namespace omniarray::test
