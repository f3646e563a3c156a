#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "shell.hpp"

namespace {

namespace fs = std::filesystem;
using omniarray::test::Outcome;
using omniarray::test::Shell;
using omniarray::test::word;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string output_of(const Shell& shell, const std::string& command) {
  const Outcome outcome = shell.run(command);
  EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.out << outcome.err;
  return outcome.out;
}

TEST(Linking, ApplicationsSeeNoBackendsLibrary) {
  const Shell shell;
  for (const char* file : {"lib/libomniarray.so", "lib/libomniarray_cluster.so", "bin/oa-kmeans"}) {
    const std::string names =
        output_of(shell, fmt::format("ldd {}/{} | awk '{{ print $1 }}'", word(OA_BUILD_DIR), file));
    EXPECT_THAT(names, HasSubstr("libc.so"));
    EXPECT_THAT(names, Not(ContainsRegex("cuda|nvrtc|OpenCL|libg?omp|tbb|boost"))) << file;
  }
}

TEST(Linking, NoLibraryIsTakenFromTheWorkingFolder) {
  const Shell shell;
  shell.write("libstdc++.so.6", "not a library");
  output_of(shell,
            "env -u LD_LIBRARY_PATH " + omniarray::test::program("oa-kmeans") + " --version");
}

/// A bundled tree that was installed in one folder, and then moved to another.
class MovedTree : public testing::Test {
 protected:
  void SetUp() override {
    output_of(shell,
              fmt::format("{0} --install {1} --prefix \"$PWD/first\" && {0} --install {1} "
                          "--prefix \"$PWD/first\" --component bundle && mv first 'new home'",
                          word(OA_CMAKE), word(OA_BUILD_DIR)));
    ASSERT_FALSE(HasFailure());
  }

  Shell shell;
  fs::path tree = shell.folder() / "new home";
};

TEST_F(MovedTree, RunsWithItsOwnPlugins) {
  EXPECT_THAT(output_of(shell, word(tree / "bin/oa-info")),
              testing::AllOf(HasSubstr((tree / "lib/omniarray/omniarray_serial.so").string()),
                             Not(HasSubstr(OA_BUILD_DIR "/lib"))));
  shell.write("points.csv", "0\n2\n10\n14\n");
  EXPECT_THAT(output_of(shell, word(tree / "bin/oa-kmeans") + " points.csv -k 2"),
              HasSubstr("inertia     10\n"));
}

TEST_F(MovedTree, NeedsOnlyTheSystemsRuntimeAndDrivers) {
  const std::string provided = "^lib(c|m|mvec|dl|rt|pthread|stdc\\+\\+|gcc_s|cuda|nvrtc)\\.so";
  int inside = 0;
  for (const char* folder : {"bin", "lib", "lib/omniarray"}) {
    for (const auto& entry : fs::directory_iterator(tree / folder)) {
      if (entry.is_directory()) continue;
      std::istringstream lines(output_of(shell, "env -u LD_LIBRARY_PATH ldd " + word(entry)));
      for (std::string line; std::getline(lines >> std::ws, line);) {
        if (line.find(" => " + tree.string()) != std::string::npos) {
          ++inside;
          EXPECT_THAT(line, Not(ContainsRegex(provided))) << entry;
        } else if (line.find(" => ") != std::string::npos) {
          EXPECT_THAT(line, ContainsRegex(provided)) << entry;
        }
      }
    }
  }
  EXPECT_GT(inside, 0);
}

TEST_F(MovedTree, IsFoundByAnotherProject) {
  output_of(shell, fmt::format("{0} -S {1} -B user -G {2} -DCMAKE_CXX_COMPILER={3} "
                               "-DCMAKE_PREFIX_PATH={4} && {0} --build user",
                               word(OA_CMAKE), word(OA_CONSUMER_DIR), word(OA_GENERATOR),
                               word(OA_COMPILER), word(tree)));
  EXPECT_EQ(output_of(shell, "user/consumer"), "26 10\n");
}

}  // namespace
