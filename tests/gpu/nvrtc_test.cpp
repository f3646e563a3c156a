// Compiles the CUDA form of every schedule, which needs NVRTC but no GPU.
#include <omniarray/omniarray.hpp>
#include <set>

#include "cases.hpp"
#include "conformance/kernels/suite/sources.hpp"
#include "grid_checks.hpp"
#include "support/functions.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

class Nvrtc : public testing::Test {
 protected:
  void SetUp() override {
    set_plugin_path({build_tree() / "lib" / "test-gpu"});
    try {
      scope_.emplace(Device("nvrtc"));
    } catch (const DeviceError& error) {
      if (mentions(error.what(), {"libnvrtc"})) GTEST_SKIP() << error.what();
      throw;
    }
  }

  /// The schedules that `work` compiles. The cache is empty, so the profile shows every one.
  static std::multiset<std::string> compiled_by(const std::function<void()>& work) {
    const ScratchFolder cache;
    set_cache_dir(cache.path());
    const Profile profile;
    work();
    std::multiset<std::string> schedules;
    for (const ProfileRow& row : profile.report().compiles) {
      for (int n = 0; n < row.count; ++n) schedules.insert(row.name.substr(row.name.find(':') + 1));
    }
    return schedules;
  }

 private:
  std::optional<DeviceScope> scope_;
};

TEST_F(Nvrtc, CompilesEachCaseWithItsSchedule) {
  for (const auto* cases : {&schedule_cases(), &pattern_cases()}) {
    for (const ScheduleCase& one : *cases) {
      const auto schedules = compiled_by([&] { evaluate(one.record()); });
      EXPECT_TRUE(schedules.contains(one.schedule)) << one.name;
    }
  }
}

TEST_F(Nvrtc, CompilesEachStepOfASort) {
  const auto steps = compiled_by([] {
    eval(sort(asarray(std::vector<std::int8_t>(5000))));
    eval(argsort(asarray(std::vector<double>(5000))));
  });
  EXPECT_EQ(steps, (std::multiset<std::string>{"u8:tiles", "u8:cuts", "u8:merge", "f64:tiles",
                                               "f64:cuts", "f64:merge"}));
}

TEST_F(Nvrtc, CompilesEveryScheduleWith64BitIndices) {
  const auto schedules = compiled_by([] {
    const Array x = astype(arange(std::int64_t{5} << 30), uint16);
    eval(x);
    eval(argmax(x));
    eval(cumulative_sum(x, 0, {.dtype = uint16}));
    for (const std::int64_t bins : {16, 65536}) eval(scatter_add(zeros({bins}, float32), x, 1));
  });
  for (const char* schedule : {"map", "reduce", "scan", "keyed_tables", "keyed_atomic"}) {
    EXPECT_TRUE(schedules.contains(schedule)) << schedule;
  }
}

TEST_F(Nvrtc, CompilesEveryRealFunction) {
  for (const DType dtype : {float32, float64}) {
    const Array x = arange(100, dtype);
    const Array total = fma(x, x, ldexp(x, 3));
    for (const Function& f : functions()) {
      if (f.typing == Typing::real) total += f(x, x);
    }
    EXPECT_TRUE(compiled_by([&] { eval(total); }).contains("map")) << name(dtype);
  }
}

TEST_F(Nvrtc, SizesAndOffsetsShareAFewVariants) {
  const Array x = zeros({1 << 24}, int32);
  eval(x);
  const auto schedules = compiled_by([&] {
    for (std::int64_t size = 2; size < x.size() / 2; size += size / 16 + 1) {
      eval(-x[slice(size % 5, size % 5 + size)]);
    }
  });
  EXPECT_GE(schedules.size(), 2);
  EXPECT_LE(schedules.size(), 4);
}

TEST_F(Nvrtc, CompilesTheSuiteOfGridKernels) {
  int count = 0;
  for (const KernelSource& source : suite_sources()) {
    for (const std::string& name : source.kernel_names()) {
      EXPECT_NO_THROW(source.kernel(name).compile()) << name;
      ++count;
    }
  }
  EXPECT_GE(count, 20);
}

// The plugin refuses a launch that is beyond CUDA's limits, as a GPU would.
TEST_F(Nvrtc, CutsAwkwardGridsIntoLaunchesThatCudaAllows) {
  for (const bool sees_groups : {false, true}) {
    const GridKernel kernel = visiting_kernel(sees_groups);
    const Array visits = zeros({1}, int32);
    for (const Grid& grid : awkward_grids()) EXPECT_NO_THROW(visit(kernel, grid, visits));
    EXPECT_NO_THROW(visit(kernel, Grid(std::int64_t{1} << 33).in_groups(2), visits));
  }
}

TEST_F(Nvrtc, ErrorsHaveTheUsersLineAndColumn) { expect_errors_in_place(); }

TEST_F(Nvrtc, ACudaVariantMustHaveTheKernelsParameters) {
  const auto compile = [](const std::string& variant) {
    GridKernel("kernel void k(global float* x, local int* room, int n) {}",
               {.variants = {{"nvrtc", variant}}})
        .compile();
  };
  EXPECT_NO_THROW(compile("__global__ void k(float* __restrict__ x, int n) {}"));
  EXPECT_NO_THROW(compile("extern \"C\" __global__ void k(const float* x, unsigned n) {}"));
  OA_EXPECT_ERROR(compile("__global__ void k(float* x) {}"), CompileError, "2 parameters");
  OA_EXPECT_ERROR(compile("__global__ void k(long x, int n) {}"), CompileError, "parameter 1",
                  "pointer");
  OA_EXPECT_ERROR(compile("__global__ void k(float* x, long n) {}"), CompileError, "parameter 2",
                  "4 bytes");
  OA_EXPECT_ERROR(compile("__global__ void k(float* x, int n) {\n\tx[0] = y;\n}"), CompileError,
                  ":2:9: ");
}

}  // namespace
}  // namespace omniarray::test
