// Compiles the CUDA form of every schedule, which needs NVRTC but no GPU.
#include <omniarray/omniarray.hpp>
#include <set>

#include "cases.hpp"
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
  for (const ScheduleCase& one : schedule_cases()) {
    const auto schedules = compiled_by([&] { evaluate(one.record()); });
    EXPECT_TRUE(schedules.contains(one.schedule)) << one.name;
  }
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

}  // namespace
}  // namespace omniarray::test
