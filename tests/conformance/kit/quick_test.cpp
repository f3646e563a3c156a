// The quick kit: a few kernels for each slot of the ABI and each kind of program. The suite
// Required needs only what every backend must have. Optional has a case for each other capability.
#include <dlfcn.h>
#include <fmt/format.h>
#include <omniarray/plugin.h>

#include <algorithm>
#include <numeric>

#include "support/backends.hpp"
#include "support/capabilities.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

/// On both sides of the widths of vectors and work-groups, and long enough to be split.
const std::vector<std::int64_t> sizes = {2, 63, 64, 65, 257, 1025, 200003};

void check_transfers(DType dtype) {
  const Twin x(Model(dtype, edge_values(dtype)));
  EXPECT_TRUE(matches(x.array, x.model, {.signed_zeros = true}));
}

/// Every function on every pair of edge values. Division and subnormals are left to devices that
/// claim to round as the oracle does.
void check_functions(DType dtype, Device device) {
  std::vector<Real> values = edge_values(dtype);
  const bool is_exact = dtype != float32 || device.info().exact_float32;
  if (!is_exact) values = {0, 1, -1, 2.5, -3, 40, infinity, -infinity, not_a_number};
  const Model row(dtype, values);
  const Shape grid = {row.size(), row.size()};
  const Twin a(row.at({slice(), newaxis}).broadcast_to(grid).copy());
  const Twin b(row.broadcast_to(grid).copy());
  Batch batch;
  for (const Function& f : functions()) {
    if (!f.accepts(dtype, dtype)) continue;
    // Real functions of integers compute in floats, which have their own turn.
    if (kind_of(dtype) != Kind::real && (f.typing == Typing::real || f.typing == Typing::quotient))
      continue;
    Model expected = f(a.model, b.model);
    if (!device.supports(expected.dtype())) continue;
    Tolerance tolerance = f.tolerance(expected.dtype());
    if (!is_exact) tolerance = {std::max(tolerance.ulps, 3.0), tolerance.absolute + 0x1p-126};
    batch.expect(fmt::format("{} of {}", f.name, name(dtype)), f(a.array, b.array),
                 std::move(expected), tolerance);
  }
  for (const DType to : required_dtypes) {
    batch.expect(fmt::format("{} to {}", name(dtype), name(to)), astype(a.array, to),
                 a.model.astype(to));
  }
  batch.check();
}

/// They are evaluated together, so that they can share a kernel.
void check_reductions(const Twin& x, const Axes& axes, const std::vector<std::string>& names) {
  Batch batch;
  for (const std::string& each : names) {
    const Reduction& r = reduction(each);
    batch.expect(each + " of " + describe(x.model.dtype(), x.model.shape()), r(x.array, axes),
                 r(x.model, axes));
  }
  batch.check();
}

void check_scan(const Twin& x, int axis) {
  EXPECT_TRUE(matches(cumulative_sum(x.array, axis), expected_cumulative_sum(x.model, axis)))
      << "along axis " << axis;
}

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

class Optional : public BackendTest {
 protected:
  void check_type(DType dtype) const {
    if (!device().supports(dtype)) return skip_for_lack_of(std::string(name(dtype)));
    check_transfers(dtype);
    check_functions(dtype, device());
    const Twin x(Model::sample(dtype, {1100}, 1, -99, 99));
    check_reductions(x, 0, {"sum", "min", "argmax"});
    check_scan(x, 0);
  }

  /// Skips the case if it is false.
  [[nodiscard]] bool takes(Language language, const std::string& capability) const {
    const Support support = can_compile(language, device());
    if (!support) skip_for_lack_of(capability, support.cause);
    return static_cast<bool>(support);
  }

  /// The library hides a lack of events, so this asks the plugin that it has loaded.
  [[nodiscard]] bool has_events() const {
    for (const std::filesystem::path& folder : plugin_search_path()) {
      const std::filesystem::path file = folder / ("omniarray_" + device().backend() + ".so");
      void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD);
      if (library == nullptr) continue;
      const oa_plugin* table =
          reinterpret_cast<decltype(&oa_plugin_entry)>(dlsym(library, "oa_plugin_entry"))();
      return table->struct_size > offsetof(oa_plugin, record_event) &&
             table->record_event != nullptr;
    }
    return false;
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Optional);

TEST_P(Optional, Int8) { check_type(int8); }
TEST_P(Optional, Int16) { check_type(int16); }
TEST_P(Optional, Uint8) { check_type(uint8); }
TEST_P(Optional, Uint16) { check_type(uint16); }
TEST_P(Optional, Float64) { check_type(float64); }

TEST_P(Optional, EventsTimeTheQueue) {
  const Array x = asarray(std::vector<float>(1 << 20, 1));
  const bool has_queue = x.descriptor().address == nullptr;
  if (has_queue && !has_events()) return skip_for_lack_of("events");
  (x + x).wait();  // so that the launch that is timed compiles nothing
  const Profile profile;
  eval(x + x);
  const ProfileReport report = profile.report();
  ASSERT_EQ(report.launches, 1);
  EXPECT_GT(report.kernels[0].seconds, 0);
}

TEST_P(Optional, PatternKernels) {
  if (!takes(Language::opencl_c, "custom kernels")) return;
  const Twin x = lay_out(Model::sample(int32, {70001}, 1), Layout::offset);
  const Array y = zeros_like(x.array);
  ElementwiseKernel("const int* x, int* y, int a", "y[i] = a * x[i];")(x.array, y, -1);
  EXPECT_TRUE(matches(y, function("negative")(x.model, x.model)));

  const ReductionKernel total({.parameters = "const int* x",
                               .type = "long",
                               .neutral = "0",
                               .map = "x[i]",
                               .reduce = "a + b"});
  EXPECT_TRUE(matches(total(x.array), reduction("sum")(x.model)));

  ScanKernel({.type = "int", .neutral = "0", .combine = "a + b"})(x.array, y);
  EXPECT_TRUE(matches(y, expected_cumulative_sum(x.model, 0).astype(int32)));
}

TEST_P(Optional, GridKernels) {
  if (!takes(Language::opencl_c, "custom kernels")) return;
  const GridKernel mirror(R"(
    __kernel void mirror(__global int* x, __local int* tile, int shift, __global int* count) {
      const size_t place = get_local_id(0);
      tile[place] = x[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      x[get_global_id(0)] = tile[get_local_size(0) - 1 - place] + shift;
      atomic_inc(count);
    })");
  const Twin x(Model::sample(int32, {3 + 5 * 16 + 3}, 1, -9999, 9999));
  const Twin inner = x.at({slice(3, -3)});
  std::vector<int> count = {1000};
  const Event event =
      mirror.launch(Grid(80).in_groups(16), {inner.array, local_memory<int>(16), 7, inout(count)},
                    {.blocking = false});
  event.wait();
  EXPECT_TRUE(event.is_done());
  EXPECT_EQ(count[0], 1080);
  const Model groups = inner.model.reshape({5, 16});
  groups.assign(
      function("add")(groups.at({slice(), slice(none, none, -1)}), Model::filled(int32, {}, 7)));
  EXPECT_TRUE(matches(x.array, x.model));
}

// On a device with its own memory, this is how an upload comes to have an offset.
TEST_P(Optional, NativeFunctionsWriteBackToAView) {
  if (!takes(Language::c, "native functions")) return;
  const Array x = asarray({1, 2, 3, 4, 5});
  NativeFunction("void twice(int* x) { x[0] *= 2; x[1] *= 2; }", "twice")(x[{slice(2, 4)}]);
  EXPECT_TRUE(holds(x, {1, 2, 6, 8, 5}));
}

}  // namespace
}  // namespace omniarray::test
