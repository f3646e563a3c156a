// The quick kit's cases for each capability that a backend may lack.
#include <algorithm>
#include <numeric>

#include "conformance/kit/quick.hpp"
#include "support/products.hpp"

namespace omniarray::test {
namespace {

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

  [[nodiscard]] bool offers(const std::string& part) const {
    const bool is_offered = device().offers(part);
    if (!is_offered) skip_for_lack_of(part);
    return is_offered;
  }

  template <class T>
  void check_complex() const {
    using Complex = std::complex<T>;
    if (!device().supports(dtype_of<Complex>))
      return skip_for_lack_of(std::string(name(dtype_of<Complex>)));
    const Array z = asarray<Complex>({{1, 2}, {-3, 4}, {0, -5}});
    EXPECT_EQ((z * z).template to_vector<Complex>(),
              (std::vector<Complex>{{-3, 4}, {-7, -24}, {-25, 0}}));
    EXPECT_EQ(sum(z).template item<Complex>(), Complex(-2, 1));
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Optional);

TEST_P(Optional, Int8) { check_type(int8); }
TEST_P(Optional, Int16) { check_type(int16); }
TEST_P(Optional, Uint8) { check_type(uint8); }
TEST_P(Optional, Uint16) { check_type(uint16); }
TEST_P(Optional, Float64) { check_type(float64); }
TEST_P(Optional, Complex64) { check_complex<float>(); }
TEST_P(Optional, Complex128) { check_complex<double>(); }

TEST_P(Optional, EventsTimeTheQueue) {
  const Array x = asarray(std::vector<float>(1 << 20, 1));
  const bool has_queue = x.descriptor().address == nullptr;
  if (has_queue && !device().offers("events")) return skip_for_lack_of("events");
  (x + x).wait();  // so that the launch that is timed compiles nothing
  const Profile profile;
  eval(x + x);
  const ProfileReport report = profile.report();
  ASSERT_EQ(report.launches, 1);
  EXPECT_GT(report.kernels[0].seconds, 0);
}

TEST_P(Optional, WrappedHostMemory) {
  if (!offers("wrapping")) return;
  std::vector<int> host = {1, 2, 3, 4, 5};
  const Array x = wrap(host);
  ASSERT_EQ(x.device(), device());
  x[slice(1, none, 2)] *= 10;
  EXPECT_EQ(host, (std::vector<int>{1, 20, 3, 40, 5}));
  host[0] = 7;
  EXPECT_TRUE(holds(x + 1, {8, 21, 4, 41, 6}));
}

TEST_P(Optional, NativeHandles) {
  if (!offers("native")) return;
  const Array x = asarray({1, 2, 3, 4, 5});
  const SharedMemory memory(x);
  const Array again = wrap_native(memory.handle(), {5}, int32);
  again[slice(1, none, 2)] *= 10;
  EXPECT_TRUE(holds(x, {1, 20, 3, 40, 5}));
  EXPECT_EQ(native_queue().owner, device());
}

TEST_P(Optional, TheMatmulExtension) {
  if (!offers("matmul")) return;
  const Twin a = lay_out(Model::sample(float32, {2, 33, 65}, 1), Layout::offset);
  const Twin b = lay_out(Model::sample(float32, {65, 17}, 2), Layout::transposed);
  Array product;
  try {
    product = matmul(a.array, b.array, {.method = ProductMethod::library});
  } catch (const DeviceError& error) {  // nothing has run yet
    return skip_for_lack_of("matmul", error.what());
  }
  if (!exhaustive() && device().backend() == "opencl" && device().info().kind == DeviceKind::cpu) {
    GTEST_SKIP() << "CLBlast takes ten seconds to build: set OMNIARRAY_TEST_EXHAUSTIVE=1";
  }
  EXPECT_TRUE(matches(product, expected_matmul(a.model, b.model)));
}

TEST_P(Optional, TheSortExtension) {
  if (!offers("sort")) return;
  for (const std::int64_t size : {65, 70001}) {
    const Twin x = lay_out(Model::sample(int32, {size}, 1, -999, 999), Layout::offset);
    std::vector<Real> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int64_t i) { return x.model[i]; });
    EXPECT_TRUE(holds(argsort(x.array), order));
    EXPECT_TRUE(matches(sort(x.array), expected_take(x.model, Model(int64, order), 0)));
  }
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
