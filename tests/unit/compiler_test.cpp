// The host backends' two tiers, the system's compiler, and the kernel cache.
#include <deque>

#include "support/backends.hpp"
#include "unit/scenarios.hpp"

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;

// Runs scenarios on openmp with a cache that starts empty.
class HostCompiler : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_built("openmp")) GTEST_SKIP() << "the openmp backend was not built";
  }

  [[nodiscard]] std::vector<std::string> settings(const std::string& jit) const {
    return {"OMNIARRAY_BACKEND=openmp", "OMNIARRAY_JIT=" + jit,
            "OMNIARRAY_CACHE_DIR=" + cache.string(), "OMNIARRAY_CXX=" + compiler};
  }
  [[nodiscard]] Outcome compile_once() const { return run_scenario("once", settings("always")); }
  [[nodiscard]] Outcome run_hot() const { return run_scenario("often", settings("auto")); }

  void use_script_as_compiler(const std::string& body) {
    compiler = scratch.path() / "the 'compiler'";
    write_text(compiler, "#!/bin/sh\n" + body + "\n");
    fs::permissions(compiler, fs::perms::owner_all);
  }

  [[nodiscard]] std::vector<fs::path> entries() const {
    return {fs::directory_iterator(cache), {}};
  }

  ScratchFolder scratch;
  fs::path cache = scratch.path() / "a \"cache\" $folder";
  std::string compiler;
};

using HostTiers = HostCompiler;
using KernelCache = HostCompiler;

TEST_F(HostTiers, GiveTheSameBitsOnEveryBackendAndThreadCount) {
  const Outcome reference = run_scenario("digests", {"OMNIARRAY_BACKEND=serial"});
  ASSERT_EQ(reference.status, 0) << reference.err;
  for (const std::string jit : {"never", "always", "auto"}) {
    for (const std::string threads : {"1", "2", "7"}) {
      std::vector<std::string> environment = settings(jit);
      environment.push_back("OMP_NUM_THREADS=" + threads);
      EXPECT_TRUE(prints(run_scenario("digests", environment), reference.out))
          << "openmp, " << jit << ", " << threads << " threads";
    }
    if (!is_built("tbb")) continue;
    std::vector<std::string> environment = settings(jit);
    environment.front() = "OMNIARRAY_BACKEND=tbb";
    EXPECT_TRUE(prints(run_scenario("digests", environment), reference.out)) << "tbb, " << jit;
  }
  EXPECT_FALSE(entries().empty()) << "the compiled tier never ran";
}

TEST_F(HostTiers, GivePatternsTheSameBitsOnEveryThreadCount) {
  std::vector<std::string> environment = settings("never");
  environment.front() = "OMNIARRAY_BACKEND=serial";
  const Outcome reference = run_scenario("pattern digests", environment);
  ASSERT_EQ(reference.status, 0) << reference.err;
  for (const std::string threads : {"2", "7"}) {
    environment = settings("never");
    environment.push_back("OMP_NUM_THREADS=" + threads);
    EXPECT_TRUE(prints(run_scenario("pattern digests", environment), reference.out)) << threads;
  }
}

TEST_F(HostCompiler, BuildsKernelsWhoseOutputIsOutWhenTheyEnd) {
  EXPECT_TRUE(prints(run_scenario("printf", settings("never")), "1 2.5 "));
}

TEST_F(HostTiers, SwitchWithinOneProcess) {
  const DeviceScope scope(Device("openmp"));
  const Array x = Model::noise(float32, {70001}, 1).upload();
  set_cache_dir(cache);
  std::vector<Array> results;
  for (const Jit mode : {Jit::never, Jit::always}) {
    set_jit(mode);
    const Profile profile;
    results.push_back(sum(tanh(x) * x));
    results.back().wait();
    EXPECT_EQ(profile.report().compiles.empty(), mode == Jit::never);
  }
  set_jit(Jit::automatic);
  set_cache_dir(std::getenv("OMNIARRAY_CACHE_DIR"));
  EXPECT_TRUE(same_bits(results[0], results[1]));
}

TEST_F(HostCompiler, RunsForHotProgramsOnly) {
  EXPECT_TRUE(prints(run_scenario("often", settings("never")), "0 compiled"));
  EXPECT_TRUE(prints(run_hot(), "1 compiled"));
  std::vector<std::string> environment = settings("auto");
  environment.emplace_back("OMNIARRAY_PROFILE=1");
  const Outcome small = run_scenario("transfers", environment);
  EXPECT_EQ(small.out, "6");
  EXPECT_FALSE(mentions(small.err, {"compiles"})) << small.err;
}

TEST_F(HostCompiler, MayBeMissing) {
  compiler = "/nonexistent";
  EXPECT_TRUE(prints(run_hot(), "0 compiled"));
  EXPECT_TRUE(fails_with(compile_once(), {"/nonexistent", "OMNIARRAY_CXX"}));
  EXPECT_TRUE(prints(run_scenario("often", {"OMNIARRAY_BACKEND=openmp", "PATH="}), "0 compiled"));
}

TEST_F(HostCompiler, MayFail) {
  use_script_as_compiler("echo out of order >&2; exit 1");
  EXPECT_TRUE(prints(run_hot(), "0 compiled"));
  EXPECT_TRUE(fails_with(compile_once(), {"out of order"}));
}

TEST_F(HostCompiler, IsNotNeededBySerial) {
  EXPECT_TRUE(prints(run_scenario("once", {"OMNIARRAY_BACKEND=serial", "OMNIARRAY_JIT=always",
                                           "OMNIARRAY_CXX=/nonexistent"}),
                     "0 compiled"));
}

TEST_F(HostCompiler, AnUnknownModeIsAnError) {
  EXPECT_TRUE(
      fails_with(run_scenario("once", settings("sometimes")), {"OMNIARRAY_JIT", "sometimes"}));
}

TEST_F(HostCompiler, SettersWinOverTheEnvironment) {
  EXPECT_TRUE(prints(run_scenario("setters", {"OMNIARRAY_BACKEND=serial", "OMNIARRAY_JIT=never",
                                              "OMNIARRAY_CXX=/nonexistent", "OMNIARRAY_PROFILE=1",
                                              "OMNIARRAY_CACHE_DIR=" + cache.string()}),
                     "1 compiled on openmp:0"));
  EXPECT_FALSE(exists(cache));
}

TEST_F(KernelCache, IsPrivateAndSparesTheSecondCompile) {
  EXPECT_TRUE(prints(compile_once(), "1 compiled"));
  EXPECT_TRUE(prints(compile_once(), "0 compiled"));
  EXPECT_EQ(fs::status(cache).permissions(), fs::perms::owner_all);
}

TEST_F(KernelCache, DefaultsToTheXdgFolder) {
  cache.clear();
  std::vector<std::string> environment = settings("always");
  environment.push_back("XDG_CACHE_HOME=" + scratch.path().string());
  EXPECT_TRUE(prints(run_scenario("once", environment), "1 compiled"));
  EXPECT_FALSE(fs::is_empty(scratch.path() / "omniarray"));
}

TEST_F(KernelCache, RebuildsADamagedEntry) {
  ASSERT_TRUE(prints(compile_once(), "1 compiled"));
  const fs::path entry = entries().at(0);
  const std::string whole = read_text(entry);
  std::string altered = whole;
  altered[whole.size() / 2] ^= 1;
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), std::string(), altered}) {
    write_text(entry, damaged);
    EXPECT_TRUE(prints(compile_once(), "1 compiled"));
    EXPECT_TRUE(prints(compile_once(), "0 compiled"));
  }
}

TEST_F(KernelCache, RecompilesWhenTheCompilerChanges) {
  use_script_as_compiler("exec c++ \"$@\"");
  EXPECT_TRUE(prints(compile_once(), "1 compiled"));
  EXPECT_TRUE(prints(compile_once(), "0 compiled"));
  use_script_as_compiler("exec c++ -DUPGRADED \"$@\"");
  EXPECT_TRUE(prints(compile_once(), "1 compiled"));
}

TEST_F(KernelCache, ServesManyProcessesThatFindItEmpty) {
  std::deque<Process> processes;
  for (int i = 0; i < 32; ++i) {
    processes.emplace_back(std::vector<std::string>{scenarios_program(), "once"},
                           settings("always"));
  }
  for (const Process& process : processes) {
    const Outcome outcome = process.finish();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  EXPECT_EQ(entries().size(), 1);
  EXPECT_TRUE(prints(compile_once(), "0 compiled"));
}

TEST_F(KernelCache, ThatCannotBeWrittenOnlyCostsTime) {
  fs::create_directory(cache);
  fs::permissions(cache, fs::perms::owner_read | fs::perms::owner_exec);
  EXPECT_TRUE(prints(compile_once(), "1 compiled"));
  // Permissions do not stop root, but nobody can make a folder inside a file.
  write_text(scratch.path() / "file", "");
  cache = scratch.path() / "file" / "cache";
  for (int run = 0; run < 2; ++run) EXPECT_TRUE(prints(compile_once(), "1 compiled"));
}

TEST_F(KernelCache, ThatOthersCanWriteIsNotLoadedFrom) {
  ASSERT_TRUE(prints(compile_once(), "1 compiled"));
  for (const fs::path& path : {entries().at(0), cache}) {
    fs::permissions(path, fs::perms::all);
    EXPECT_TRUE(prints(compile_once(), "1 compiled")) << path;
  }
}

}  // namespace
}  // namespace omniarray::test
