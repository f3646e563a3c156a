// What an application sees of the host backends' copy of OpenBLAS. Each case gets a new process.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

constexpr const char* library_file = "libopenblas.so.0";

/// Gives the name of what ran last. The result is large enough to be shared among threads.
std::string multiply_on(const char* backend, ProductMethod method = ProductMethod::automatic) {
  const DeviceScope scope{Device(backend)};
  const Array x = Model::filled(float32, {200, 200}, 2).upload();
  const Profile profile;
  EXPECT_TRUE(matches(matmul(x, x, {.method = method}), Model::filled(float32, {200, 200}, 800)));
  return profile.report().kernels.at(0).name;
}

bool is_loaded() { return read_text("/proc/self/maps").find("libopenblas") != std::string::npos; }

class OpenBlas : public testing::Test {
 protected:
  /// GoogleTest runs the program again for `body`, and its failures go to the standard error.
  static void in_new_process(const std::function<void()>& body) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run = [&] {
      alarm(60);
      body();
      const testing::TestResult& result =
          *testing::UnitTest::GetInstance()->current_test_info()->result();
      for (int n = 0; n < result.total_part_count(); ++n) std::cerr << result.GetTestPartResult(n);
      std::exit(HasFailure() ? 1 : 0);
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(0), "^$");
  }

  /// A child makes the attempt, so that this process does not have the library loaded.
  static bool is_installed() {
    const pid_t child = fork();
    if (child == 0) _exit(dlopen(library_file, RTLD_NOW) != nullptr ? 0 : 1);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
  }
};

class InstalledOpenBlas : public OpenBlas {
 protected:
  void SetUp() override {
    if (!is_installed()) GTEST_SKIP() << library_file << " is not installed";
  }
};

TEST_F(InstalledOpenBlas, LoadsOnlyWhenNeededAndStartsNoThread) {
  in_new_process([] {
    multiply_on("serial", ProductMethod::portable);
    EXPECT_FALSE(is_loaded());
    const std::ptrdiff_t threads = thread_count();
    EXPECT_EQ(multiply_on("serial"), "matmul (OpenBLAS)");
    EXPECT_TRUE(is_loaded());
    EXPECT_EQ(thread_count(), threads);
  });
}

TEST_F(InstalledOpenBlas, LeavesTheApplicationsOwnCopyAlone) {
  in_new_process([] {
    multiply_on("serial");
    EXPECT_EQ(dlopen(library_file, RTLD_NOW | RTLD_NOLOAD), nullptr);
    void* own = dlopen(library_file, RTLD_NOW);
    const auto threads = reinterpret_cast<int (*)()>(dlsym(own, "openblas_get_num_threads"));
    reinterpret_cast<void (*)(int)>(dlsym(own, "openblas_set_num_threads"))(3);
    const int chosen = threads();
    EXPECT_EQ(multiply_on("openmp,serial"), "matmul (OpenBLAS)");
    EXPECT_EQ(threads(), chosen);
  });
}

TEST_F(InstalledOpenBlas, WorksInAChildForkedDuringAProduct) {
  in_new_process([] {
    const Array x = Model::filled(float32, {200, 200}, 2).upload().to(Device("openmp,serial"));
    const auto is_right = [&] { return matmul(x, x).to_vector<float>().back() == 800; };
    EXPECT_TRUE(is_right());
    const std::jthread busy([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) is_right();
    });
    for (int round = 0; round < 20; ++round) {
      const pid_t child = fork();
      if (child == 0) {
        alarm(20);
        _exit(is_right() ? 0 : 1);
      }
      int status = 0;
      waitpid(child, &status, 0);
      EXPECT_EQ(status, 0);
    }
  });
}

TEST_F(OpenBlas, ADamagedOneLeavesThePortableVersion) {
  const std::filesystem::path folder = build_tree() / "damaged-openblas";
  create_directories(folder);
  write_text(folder / library_file, "not a library");
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  const std::string path = inherited != nullptr ? inherited : "";
  setenv("LD_LIBRARY_PATH", (folder.string() + (path.empty() ? "" : ":" + path)).c_str(), 1);
  in_new_process([] {
    EXPECT_NE(multiply_on("serial"), "matmul (OpenBLAS)");
    OA_EXPECT_ERROR(multiply_on("serial", ProductMethod::library), DeviceError, "matmul",
                    library_file, "install OpenBLAS");
  });
  setenv("LD_LIBRARY_PATH", path.c_str(), 1);
  remove_all(folder);
}

}  // namespace
}  // namespace omniarray::test
