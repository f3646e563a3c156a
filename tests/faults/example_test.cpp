// examples/plugin, built outside the tree against an installed omniarray that was then moved.
#include <gtest/gtest.h>

#include <algorithm>

#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;

std::string output_of(const std::vector<std::string>& command,
                      std::vector<std::string> environment = {}) {
  const Outcome outcome = Process(command, std::move(environment)).finish();
  EXPECT_EQ(outcome.status, 0) << command[0] << '\n' << outcome.out << outcome.err;
  return outcome.out;
}

class InstalledSdk : public testing::Test {
 protected:
  void SetUp() override {
    output_of({OA_CMAKE, "--install", build_tree(), "--prefix", scratch.path() / "first"});
    fs::rename(scratch.path() / "first", prefix);
  }

  [[nodiscard]] std::vector<std::string> configuring(const std::string& option) const {
    return {OA_CMAKE,
            "-S",
            source,
            "-B",
            build,
            "-G",
            OA_GENERATOR,
            std::string("-DCMAKE_CXX_COMPILER=") + OA_COMPILER,
            "-DCMAKE_PREFIX_PATH=" + prefix.string(),
            option};
  }

  void write_project(const std::string& body) const {
    fs::create_directories(source);
    write_text(source / "CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.22)\nproject(user LANGUAGES CXX)\n" + body);
  }

  ScratchFolder scratch;
  fs::path prefix = scratch.path() / "new home";
  fs::path source = scratch.path() / "source";
  fs::path build = scratch.path() / "build";
};

TEST_F(InstalledSdk, BuildsTheExampleWhichPassesTheKitAndRunsPrograms) {
  fs::copy(OA_EXAMPLE_DIR, source);
  std::ptrdiff_t lines = 0;
  for (const fs::path& file : fs::directory_iterator(source)) {
    lines += std::ranges::count(read_text(file), '\n');
  }
  EXPECT_LT(lines, 400);
  output_of(configuring("-DCMAKE_BUILD_TYPE=Debug"));
  output_of({OA_CMAKE, "--build", build});
  ASSERT_FALSE(HasFailure());

  const std::vector<std::string> settings = {"OMNIARRAY_PLUGIN_PATH=" + build.string(),
                                             "OMNIARRAY_BACKEND=sidecar"};
  const std::string kit =
      output_of({prefix / "bin/oa-conformance", "--backend", "sidecar", "--quick"}, settings);
  EXPECT_TRUE(mentions(kit, {"OK ] Optional.GridKernels/sidecar", "OK ] Optional.PatternKernels",
                             "\nsidecar: ", " passed, 0 failed, ",
                             "  lacks matmul: 1 skipped\n  lacks native: 1 skipped\n",
                             "  lacks sort: 1 skipped\n  lacks wrapping: 1 skipped\n"}));

  // It fails unless its kernels agree with a plain loop.
  EXPECT_TRUE(mentions(output_of({prefix / "bin/oa-matmul", "50"}, settings),
                       {"sidecar:0", "tiled kernel"}));

  write_text(scratch.path() / "points.csv", "0\n2\n10\n14\n");
  EXPECT_TRUE(mentions(
      output_of({prefix / "bin/oa-kmeans", scratch.path() / "points.csv", "-k", "2"}, settings),
      {"sidecar:0", "inertia     10\n"}));
}

TEST_F(InstalledSdk, HasEveryHeaderThatItsHeadersInclude) {
  write_project(R"(
    find_package(omniarray REQUIRED COMPONENTS sdk)
    omniarray_add_plugin(headers headers.cpp)
    if(TARGET omniarray::sdk_gpu)
      target_link_libraries(omniarray_headers PRIVATE omniarray::sdk_gpu)
      target_link_options(omniarray_headers PRIVATE LINKER:--whole-archive
        $<TARGET_FILE:omniarray::sdk_gpu> LINKER:--no-whole-archive)
    endif())");
  std::string text;
  for (const fs::path& file : fs::recursive_directory_iterator(prefix / "include/omniarray/sdk")) {
    if (file.extension() != ".hpp") continue;
    text += "#include <" + file.lexically_relative(prefix / "include").string() + ">\n";
  }
  EXPECT_TRUE(mentions(text, {"sdk/backend.hpp", "sdk/host/backend.hpp", "sdk/gpu/device.hpp"}));
  write_text(source / "headers.cpp", text);
  output_of(configuring("-DCMAKE_BUILD_TYPE="));
  output_of({OA_CMAKE, "--build", build});
}

TEST_F(InstalledSdk, AloneNeedsOtherPackages) {
  const auto without_fmt = [&](const std::string& request) {
    write_project("find_package(omniarray REQUIRED " + request + ")\n");
    return Process(configuring("-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON"), {}).finish();
  };
  EXPECT_EQ(without_fmt("").status, 0);
  EXPECT_EQ(without_fmt("OPTIONAL_COMPONENTS sdk").status, 0);
  EXPECT_TRUE(mentions(without_fmt("COMPONENTS sdk").err, {"CMake Error", "libfmt-dev"}));
  EXPECT_TRUE(mentions(without_fmt("COMPONENTS skd").err, {"CMake Error", "'skd'"}));
}

}  // namespace
}  // namespace omniarray::test
