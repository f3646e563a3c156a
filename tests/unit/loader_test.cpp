// Choosing a device, refusing a plugin, and living with a small third-party one.
#include <omniarray/plugin.h>

#include <thread>

#include "support/backends.hpp"
#include "unit/scenarios.hpp"

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;

fs::path test_plugins() { return build_tree() / "lib/test-plugins"; }

Outcome choose(const std::string& spec, std::vector<std::string> environment = {}) {
  environment.push_back("OMNIARRAY_BACKEND=" + spec);
  environment.push_back("OMNIARRAY_PLUGIN_PATH=" + test_plugins().string());
  return run_scenario("device", std::move(environment));
}

BackendInfo backend_named(const std::string& name) {
  for (const BackendInfo& backend : backends()) {
    if (backend.name == name) return backend;
  }
  throw std::runtime_error("backends() does not list " + name);
}

TEST(Selection, AMisspeltNameIsAnErrorThatListsTheUsableOnes) {
  EXPECT_TRUE(fails_with(choose("opnemp"), {"opnemp", "serial", "tiny", test_plugins()}));
  OA_EXPECT_ERROR(Device("opnemp"), DeviceError, "opnemp", "serial");
}

TEST(Selection, ADeviceThatTheBackendLacksIsAnError) {
  for (const std::string spec : {"serial:1", "serial:gpu", "serial:", "serial:x"}) {
    OA_EXPECT_ERROR(Device(spec), DeviceError, spec, "serial:0");
  }
  OA_EXPECT_ERROR(Device(" , "), DeviceError, "serial");
}

TEST(Selection, CudaWithoutAGpuGivesTheCause) {
  if (!is_built("cuda")) GTEST_SKIP() << "the cuda backend was not built";
  const Outcome outcome =
      run_scenario("device", {"OMNIARRAY_BACKEND=cuda", "CUDA_VISIBLE_DEVICES="});
  EXPECT_TRUE(fails_with(outcome, {"cuda cannot run: ", "serial"}));
}

TEST(Selection, CaseAndSpacesDoNotMatter) {
  for (const char* spec : {"serial", " SERIAL ", "Serial : 0", "serial:CPU"}) {
    EXPECT_TRUE(prints(choose(spec), "serial:0")) << spec;
  }
}

TEST(Selection, AListGivesItsFirstUsableEntry) {
  EXPECT_TRUE(prints(choose("driverless, tiny, serial"), "tiny:0"));
  EXPECT_TRUE(prints(choose("future,serial,tiny"), "serial:0"));
  EXPECT_TRUE(fails_with(choose("driverless,future"), {"the tiny driver is missing", "99"}));
}

TEST(Selection, TheDefaultHasTheHighestPriority) {
  const std::vector<Device> all = devices();
  EXPECT_TRUE(
      std::ranges::is_sorted(all, std::greater(), [](Device d) { return d.info().priority; }));
  EXPECT_TRUE(prints(choose(""), all.at(0).id()));
}

TEST(Selection, OnlyTheChosenBackendIsLoaded) {
  const Outcome outcome = run_scenario("libraries", {"OMNIARRAY_BACKEND=serial"});
  EXPECT_TRUE(mentions(outcome.out, {"omniarray_serial.so"}));
  for (const char* library : {"libOpenCL", "libcuda", "libnvrtc", "libgomp", "libtbb"}) {
    EXPECT_FALSE(mentions(outcome.out, {library})) << library;
  }
}

TEST(Selection, WithNoPluginTheErrorSaysWhereItLookedAndWhyEachFailed) {
  // A copy of the core library has no plugins beside it.
  const ScratchFolder tree;
  fs::create_directory(tree.path() / "bin");
  fs::create_directory(tree.path() / "lib");
  fs::copy(scenarios_program(), tree.path() / "bin");
  for (const fs::directory_entry& entry : fs::directory_iterator(build_tree() / "lib")) {
    const fs::path& file = entry.path();
    if (file.filename().string().starts_with("libomniarray.so"))
      fs::copy(file, tree.path() / "lib");
  }
  const auto run = [&] {
    return Process({tree.path() / "bin" / scenarios_program().filename(), "device"}, {}).finish();
  };
  const fs::path folder = tree.path() / "lib/omniarray";
  EXPECT_TRUE(fails_with(run(), {folder, "OMNIARRAY_PLUGIN_PATH"}));
  fs::create_directory(folder);
  fs::copy(test_plugins() / "omniarray_driverless.so", folder);
  EXPECT_TRUE(fails_with(run(), {folder, "the tiny driver is missing", "Install the tiny driver"}));
}

class Plugins : public testing::Test {
 protected:
  void SetUp() override { set_plugin_path({scratch.path(), test_plugins()}); }
  void TearDown() override { set_plugin_path({}); }

  static void expect_refusal(const std::string& name, const std::string& cause) {
    const BackendInfo backend = backend_named(name);
    EXPECT_TRUE(backend.devices.empty());
    EXPECT_TRUE(mentions(backend.cause, {cause}));
    EXPECT_NE(backend.cure, "");
    OA_EXPECT_ERROR(Device(name), DeviceError, name, cause, backend.cure);
    EXPECT_TRUE(holds(arange(2, int32, Device("serial")) + 1, {1, 2}));
  }

  // An array of this many kibibytes on the tiny device, which has 1024.
  static Array block(std::int64_t kibibytes) {
    return asarray(std::vector<std::int8_t>(kibibytes << 10, 7), {kibibytes << 10}, Device("tiny"));
  }

  ScratchFolder scratch;
};

TEST_F(Plugins, AFileThatIsNoLibraryIsRefused) {
  write_text(scratch.path() / "omniarray_prose.so", std::string(200, 'x'));
  expect_refusal("prose", "cannot be loaded");
}

TEST_F(Plugins, ALibraryThatIsNoPluginIsRefused) { expect_refusal("stranger", "oa_plugin_entry"); }
TEST_F(Plugins, AnotherMajorVersionIsRefused) { expect_refusal("future", "version 99"); }
TEST_F(Plugins, AMissingSlotIsRefused) { expect_refusal("partial", "launch"); }
TEST_F(Plugins, AMissingDriverIsReported) { expect_refusal("driverless", "driver is missing"); }

TEST_F(Plugins, EachMissingSlotIsNamed) {
  const auto expect_lack = [](const std::string& slot, const std::string& change) {
    EXPECT_TRUE(fails_with(choose("varied", {change}), {"lacks the slot '" + slot + "'"}));
    EXPECT_TRUE(prints(choose("varied,serial", {change}), "serial:0")) << slot;
  };
#define OA_EXPECT_REQUIRED(slot) \
  expect_lack(#slot, "TINY_GAP=" + std::to_string(offsetof(oa_plugin, slot)))
  OA_EXPECT_REQUIRED(name);
  OA_EXPECT_REQUIRED(list_devices);
  OA_EXPECT_REQUIRED(describe_device);
  OA_EXPECT_REQUIRED(open_device);
  OA_EXPECT_REQUIRED(allocate);
  OA_EXPECT_REQUIRED(deallocate);
  OA_EXPECT_REQUIRED(upload);
  OA_EXPECT_REQUIRED(download);
  OA_EXPECT_REQUIRED(compile);
  OA_EXPECT_REQUIRED(launch);
  OA_EXPECT_REQUIRED(release_kernel);
  OA_EXPECT_REQUIRED(synchronize);
  expect_lack("synchronize", "TINY_SIZE=" + std::to_string(offsetof(oa_plugin, synchronize)));
  expect_lack("elapsed", "TINY_EVENTS=1");
}

TEST_F(Plugins, ALaterMinorVersionWithALongerTableLoads) {
  EXPECT_TRUE(prints(choose("varied"), "varied:0"));
}

TEST_F(Plugins, ADuplicateNameIsRefusedAndTheFirstStillWorks) {
  const fs::path bundled = build_tree() / "lib/omniarray";
  fs::copy(bundled / "omniarray_serial.so", scratch.path());
  set_plugin_path({bundled, scratch.path()});
  const std::vector<BackendInfo> all = backends();
  const auto second =
      std::ranges::find(all, scratch.path() / "omniarray_serial.so", &BackendInfo::path);
  ASSERT_TRUE(second != all.end());
  EXPECT_TRUE(second->devices.empty());
  EXPECT_TRUE(mentions(second->cause, {bundled / "omniarray_serial.so", "same name"}));
  EXPECT_TRUE(mentions(second->cure, {"remove"}));
  EXPECT_TRUE(holds(arange(2, int32, Device("serial")) + 1, {1, 2}));
}

TEST_F(Plugins, AFileWithAnotherPluginsNameIsRefused) {
  fs::copy(test_plugins() / "omniarray_tiny.so", scratch.path() / "omniarray_renamed.so");
  expect_refusal("renamed", "tiny");
}

TEST_F(Plugins, TheSearchPathComesBeforeTheBundledFolder) {
  EXPECT_EQ(plugin_search_path(),
            (std::vector{scratch.path(), test_plugins(), build_tree() / "lib/omniarray"}));
}

TEST_F(Plugins, AFileThatWasShadowedWorksOnceItComesFirst) {
  fs::copy(test_plugins() / "omniarray_tiny.so", scratch.path());
  set_plugin_path({test_plugins(), scratch.path()});
  const std::vector<BackendInfo> all = backends();
  const auto second =
      std::ranges::find(all, scratch.path() / "omniarray_tiny.so", &BackendInfo::path);
  ASSERT_TRUE(second != all.end());
  EXPECT_TRUE(mentions(second->cause, {test_plugins()}));
  set_plugin_path({scratch.path()});
  EXPECT_EQ(Device("tiny").id(), "tiny:0");
}

TEST_F(Plugins, OneInPlainCHoldsArrays) {
  const Device tiny("tiny");
  EXPECT_EQ(tiny.info().name, "A tiny device");
  const Array x = (arange(3, int32, Device("serial")) * 2).to(tiny);
  EXPECT_TRUE(holds(x, {0, 2, 4}));
  EXPECT_EQ(x.descriptor().address, nullptr);
}

TEST_F(Plugins, OneFromAnotherCompilerAgreesOnEveryTableThatItUses) {
  if (!exists(test_plugins() / "omniarray_foreign.so")) {
    GTEST_SKIP() << "CMake found no second C compiler: install clang";
  }
  const Device foreign("foreign");
  EXPECT_EQ(foreign.info().name, "A tiny device");
  EXPECT_EQ(foreign.info().memory_bytes, 1 << 20);
  EXPECT_FALSE(foreign.supports(float64));
  const Array x = asarray({5, 6, 7}, {3}, foreign);
  EXPECT_TRUE(holds(x[{slice(1, none)}], {6, 7}));
  OA_EXPECT_ERROR((x + 1).wait(), DeviceError, "the tiny device runs no programs");
}

TEST_F(Plugins, AFailedCompileIsAnErrorAndNotAFallback) {
  const Array x = asarray({1, 2}, {2}, Device("tiny"));
  const Array y = x + 1;
  for (int attempt = 0; attempt < 2; ++attempt) {
    OA_EXPECT_ERROR(y.wait(), DeviceError, "the tiny device runs no programs");
  }
  EXPECT_TRUE(holds(x, {1, 2}));
}

TEST_F(Plugins, WithoutFloat64TheDefaultRealIsFloat32) {
  const DeviceScope scope(Device("tiny"));
  const Array integers = asarray({1, 2});
  for (const Array& x :
       {zeros({2}), arange(2.0), integers / 2, integers - 1.5, sqrt(integers), mean(integers)}) {
    EXPECT_EQ(name(x.dtype()), "float32");
  }
  OA_EXPECT_ERROR(zeros({2}, float64), TypeError, "float64", "tiny");
  OA_EXPECT_ERROR(asarray({1.0}), TypeError, "float64", "tiny");
  OA_EXPECT_ERROR(astype(integers, float64), TypeError, "float64", "tiny");
}

TEST_F(Plugins, AFullDeviceTrimsThePoolBeforeItGivesUp) {
  const Device tiny("tiny");
  tiny.trim_memory();
  block(768);
  ASSERT_EQ(tiny.memory().cached, 768 << 10);
  const Array kept = block(512);
  EXPECT_EQ(tiny.memory().cached, 0);

  OA_EXPECT_ERROR(block(768), MemoryError, std::to_string(768 << 10), std::to_string(512 << 10));
  EXPECT_EQ(tiny.memory().in_use, 512 << 10);
  EXPECT_TRUE(matches(kept, Model::filled(int8, {512 << 10}, 7)));
  EXPECT_EQ(block(256).size(), 256 << 10);
}

TEST_F(Plugins, DeviceScopesNestAndBelongToOneThread) {
  const Device usual = default_device();
  {
    const DeviceScope outer(Device("serial"));
    {
      const DeviceScope inner(Device("tiny"));
      EXPECT_EQ(zeros({1}).device().id(), "tiny:0");
      std::jthread([&] { EXPECT_EQ(default_device().id(), usual.id()); }).join();
    }
    EXPECT_EQ(default_device().id(), "serial:0");
  }
  EXPECT_EQ(default_device().id(), usual.id());
}

}  // namespace
}  // namespace omniarray::test
