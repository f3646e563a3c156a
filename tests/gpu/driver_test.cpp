// What the GPU backends owe to the application beside right values.
#include <dlfcn.h>

#include <future>
#include <numeric>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(Drivers);

// Together they want more staging chunks than there are, and none ends on a chunk's edge.
TEST_P(Drivers, LargeTransfersFromSeveralThreadsArriveWhole) {
  const auto round_trip = [device = device()](std::int32_t first) {
    std::vector<std::int32_t> values(12'000'001);
    std::iota(values.begin(), values.end(), first);
    return asarray(values, std::nullopt, device).to_vector<std::int32_t>() == values;
  };
  std::vector<std::future<bool>> results(4);
  for (int n = 0; n < 4; ++n) results[n] = std::async(std::launch::async, round_trip, n << 24);
  for (std::future<bool>& result : results) EXPECT_TRUE(result.get());
}

TEST_P(Drivers, CudaLeavesTheCallersContextAsItFoundIt) {
  if (device().backend() != "cuda") GTEST_SKIP() << "only CUDA has a current context";
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  ASSERT_NE(driver, nullptr);
  const auto create =
      reinterpret_cast<int (*)(void**, unsigned, int)>(dlsym(driver, "cuCtxCreate_v2"));
  const auto current = reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"));
  const auto destroy = reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxDestroy_v2"));
  const auto context_after_work = [&] {
    EXPECT_TRUE(holds(sum(asarray({1, 2, 3}) * 2), {12}));
    device().trim_memory();
    void* context = nullptr;
    EXPECT_EQ(current(&context), 0);
    return context;
  };
  EXPECT_EQ(context_after_work(), nullptr);
  void* own = nullptr;
  ASSERT_EQ(create(&own, 0, 0), 0);
  EXPECT_EQ(context_after_work(), own);
  destroy(own);
}

TEST_P(Drivers, AnUnreadableTuningIsAnErrorThatListsTheNames) {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  const Outcome outcome =
      Process({program, "--gtest_filter=Drivers.LargeTransfers*"},
              {"OMNIARRAY_TEST_BACKENDS=" + GetParam(), "OMNIARRAY_GPU_TUNING=gpu,grop_size=64",
               "GTEST_TOTAL_SHARDS=1", "GTEST_SHARD_INDEX=0"})
          .finish();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.out, {"grop_size=64", "group_size"}));
}

}  // namespace
}  // namespace omniarray::test
