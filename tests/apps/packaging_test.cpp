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
    EXPECT_THAT(names, Not(ContainsRegex("cuda|nvrtc|OpenCL|libg?omp|tbb|boost|mpi"))) << file;
  }
}

TEST(Linking, NoLibraryIsTakenFromTheWorkingFolder) {
  const Shell shell;
  shell.write("libstdc++.so.6", "not a library");
  output_of(shell,
            "env -u LD_LIBRARY_PATH " + omniarray::test::program("oa-kmeans") + " --version");
}

void expect_to_run_by_itself(const Shell& shell, const fs::path& tree) {
  EXPECT_THAT(output_of(shell, word(tree / "bin/oa-info")),
              testing::AllOf(HasSubstr((tree / "lib/omniarray/omniarray_serial.so").string()),
                             Not(HasSubstr(OA_BUILD_DIR "/lib"))));
  shell.write("points.csv", "0\n2\n10\n14\n");
  EXPECT_THAT(output_of(shell, word(tree / "bin/oa-kmeans") + " points.csv -k 2"),
              HasSubstr("inertia     10\n"));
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

TEST_F(MovedTree, RunsWithItsOwnPlugins) { expect_to_run_by_itself(shell, tree); }

TEST_F(MovedTree, NeedsOnlyTheSystemsRuntimeAndDrivers) {
  const std::string provided = "^lib(c|m|mvec|dl|rt|pthread|stdc\\+\\+|gcc_s|cuda|nvrtc)\\.so";
  int inside = 0;
  for (const char* folder : {"bin", "lib", "lib/omniarray"}) {
    for (const auto& entry : fs::directory_iterator(tree / folder)) {
      if (entry.is_directory()) continue;
      // MPI must be the launcher's own, with whatever that needs.
      if (entry.path().filename().string().starts_with("libomniarray_mpi")) continue;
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
  EXPECT_EQ(fs::exists(shell.folder() / "user/ranks"),
            fs::exists(tree / "lib/libomniarray_mpi.so"));
}

TEST_F(MovedTree, IsFoundByPkgConfig) {
  // The flags are quoted for a shell, so one with a space needs `eval`.
  output_of(shell,
            fmt::format("export PKG_CONFIG_PATH={} && pkg-config --atleast-version 0.1 "
                        "omniarray && flags=$(pkg-config --cflags --libs omniarray-cluster)"
                        " && cp {}/main.cpp . && cxx={} && "
                        R"(eval '"$cxx" -std=c++20 main.cpp' "$flags")",
                        word(tree / "lib/pkgconfig"), word(OA_CONSUMER_DIR), word(OA_COMPILER)));
  EXPECT_EQ(output_of(shell, "LD_LIBRARY_PATH=" + word(tree / "lib") + " ./a.out"), "26 10\n");
}

class Package : public testing::Test {
 protected:
  void pack(const char* generator) const {
    output_of(shell, fmt::format("{} --config {}/CPackConfig.cmake -G {} -B . && rm -r _CPack*",
                                 word(OA_CPACK), word(OA_BUILD_DIR), generator));
  }

  Shell shell;
};

TEST_F(Package, TheArchiveBringsItsLibraries) {
  pack("TGZ");
  output_of(shell, "mkdir tree && tar -xzf omniarray-*.tar.gz -C tree --strip-components 1");
  const fs::path tree = shell.folder() / "tree";
  expect_to_run_by_itself(shell, tree);
  EXPECT_THAT(output_of(shell, "env -u LD_LIBRARY_PATH ldd tree/lib/omniarray/omniarray_serial.so"),
              HasSubstr("bundled/libsleef"));

  if (shell.run("command -v dpkg-query").status != 0) return;
  const std::string notices = "tree/share/doc/omniarray/third-party/";
  for (const auto& library : fs::directory_iterator(tree / "lib/omniarray/bundled")) {
    const std::string soname = library.path().filename();
    output_of(shell, fmt::format("for owner in $(dpkg-query -S {} | cut -d: -f1); do "
                                 "cmp /usr/share/doc/$owner/copyright {}$owner/copyright && exit; "
                                 "done; false",
                                 word("*/" + soname), notices));
  }
  EXPECT_THAT(output_of(shell, "cat " + notices + "sources.txt"),
              testing::AllOf(HasSubstr("apt-get source libcsv="), HasSubstr("libcli11")));
  EXPECT_TRUE(fs::exists(shell.folder() / notices / "common-licenses/LGPL-2.1"));
}

TEST_F(Package, TheDebRequiresNoOptionalBackendsLibrary) {
  if (shell.run("command -v dpkg-shlibdeps").status != 0) GTEST_SKIP() << "it needs dpkg-dev";
  pack("DEB");
  output_of(shell, "dpkg -x omniarray_*.deb root");
  const fs::path tree = shell.folder() / "root/usr";
  expect_to_run_by_itself(shell, tree);
  EXPECT_TRUE(fs::exists(tree / "lib/pkgconfig/omniarray.pc"));
  EXPECT_FALSE(fs::exists(tree / "lib/omniarray/bundled"));
  EXPECT_TRUE(fs::exists(tree / "share/doc/omniarray/third-party/libcli11-dev/copyright"));

  const auto field = [&](const std::string& name) {
    return output_of(shell, "dpkg-deb --field omniarray_*.deb " + name);
  };
  const std::string required = field("Depends");
  const std::string recommended = field("Recommends");
  for (const char* package : {"libc6", "libstdc++6", "libxxhash", "libsleef", "libcsv"})
    EXPECT_THAT(required, HasSubstr(package));
  EXPECT_THAT(required, Not(ContainsRegex("libg?omp|tbb|opencl|blas|hwy|mpi|benchmark|omniarray")));
  EXPECT_THAT(recommended, HasSubstr("libopenblas0"));
  for (const auto& [module, package] : {std::pair{"omniarray_openmp", "libg?omp"},
                                        {"omniarray_tbb", "libtbb"},
                                        {"omniarray_opencl", "libopencl1"},
                                        {"omniarray_opencl", "libclblast1"},
                                        {"sort_highway", "libhwy"}}) {
    if (!fs::exists(tree / fmt::format("lib/omniarray/{}.so", module))) continue;
    EXPECT_THAT(recommended, ContainsRegex(package));
  }
  EXPECT_THAT(required + recommended + field("Suggests"), Not(ContainsRegex("cuda|nvidia|nvrtc")));
}

}  // namespace
