// What load and save do in the file system, which is the same on every backend.
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <set>
#include <thread>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// While it lives, a write past `bytes` fails as one to a full disk does.
class SizeLimit {
 public:
  explicit SizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~SizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }
  SizeLimit(const SizeLimit&) = delete;
  SizeLimit& operator=(const SizeLimit&) = delete;

 private:
  void (*handler_)(int);
  rlimit before_{};
};

class Saving : public testing::Test {
 protected:
  [[nodiscard]] Names names() const {
    Names found;
    for (const auto& entry : fs::directory_iterator(folder)) found.insert(entry.path().filename());
    return found;
  }

  DeviceScope scope{Device("serial")};
  ScratchFolder scratch;
  fs::path folder = scratch.path();
  fs::path path = folder / "x.npy";
  Array x = asarray({1, 2, 3});
};

TEST_F(Saving, UsesTheUmaskAndThenKeepsPermissions) {
  const mode_t mask = umask(027);
  save(path, x);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});
  fs::permissions(path, fs::perms{0606});
  save(path, x + 1);
  umask(mask);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0606});
  EXPECT_TRUE(holds(oa::load(path), {2, 3, 4}));
  EXPECT_EQ(names(), Names{"x.npy"});
}

TEST_F(Saving, RespectsAReadOnlyFile) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write any file";
  save(path, x);
  fs::permissions(path, fs::perms::owner_read);
  OA_EXPECT_ERROR(save(path, x + 1), FileError, "save", "x.npy", "cannot write");
  EXPECT_TRUE(holds(oa::load(path), {1, 2, 3}));
}

TEST_F(Saving, FollowsSymbolicLinks) {
  fs::create_directory(folder / "data");
  fs::create_symlink("data/latest", path);
  fs::create_symlink("real", folder / "data/latest");
  save(path, x);  // the chain ends nowhere yet
  save(path, x + 1);
  EXPECT_TRUE(fs::is_symlink(path) && fs::is_symlink(folder / "data/latest"));
  EXPECT_TRUE(holds(oa::load(folder / "data/real"), {2, 3, 4}));

  fs::create_symlink("loop", folder / "loop");
  OA_EXPECT_ERROR(save(folder / "loop", x), FileError, "save", "loop");
  EXPECT_TRUE(fs::is_symlink(folder / "loop"));
}

TEST_F(Saving, TakesTheLongestName) {
  const std::string name(255, 'n');
  save(folder / name, x);
  EXPECT_EQ(names(), Names{name});
}

TEST_F(Saving, ChangesNothingWhenThereIsNoRoom) {
  save(path, x);
  // The first runs out while it writes, and the second as it reserves.
  for (const std::int64_t size : {10'000, 10'000'000}) {
    for (const fs::path& target : {path, folder / "new.npy"}) {
      const auto save_in_little_room = [&] {
        const SizeLimit limit(1000);
        save(target, zeros({size}, uint8));
      };
      EXPECT_TRUE(throws<FileError>(save_in_little_room, {"save", target, "cannot write"}));
    }
  }
  EXPECT_EQ(names(), Names{"x.npy"});
  EXPECT_TRUE(holds(oa::load(path), {1, 2, 3}));
}

TEST_F(Saving, ChangesNothingWhenTheArrayHasAnError) {
  save(path, x);
  OA_EXPECT_ERROR(save(path, take(x, asarray({0, 7}))), IndexError, "7");
  EXPECT_EQ(names(), Names{"x.npy"});
  EXPECT_TRUE(holds(oa::load(path), {1, 2, 3}));
}

TEST_F(Saving, LeavesNothingWhenItsErrorEndsTheProgram) {
  const auto fail_uncaught = [&] {
    std::set_terminate([] { _exit(3); });
    std::thread([&] { save(path, take(x, asarray({7}))); }).join();
  };
  EXPECT_EXIT(fail_uncaught(), testing::ExitedWithCode(3), "");
  EXPECT_EQ(names(), Names{});
}

TEST_F(Saving, NeverShowsAReaderPartOfAFile) {
  const Array first = full({50'000}, 1);
  const Array second = full({70'000}, 2);
  save(path, first);
  std::atomic<int> writers = 2;
  const auto write = [&](const Array& values) {
    for (int time = 0; time < 10; ++time) save(path, values);
    --writers;
  };
  const std::jthread one(write, first);
  const std::jthread other(write, second);
  do {
    const Array seen = oa::load(path);
    ASSERT_TRUE(same_bits(seen, seen.size() == first.size() ? first : second));
  } while (writers > 0);
}

TEST_F(Saving, TakesOnlyRegularFiles) {
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  OA_EXPECT_ERROR(save(path, x), FileError, "save", "a pipe");
  OA_EXPECT_ERROR(oa::load(path), FileError, "load", "a pipe");
  OA_EXPECT_ERROR(save(folder, x), FileError, "a folder");
  OA_EXPECT_ERROR(oa::load(folder), FileError, "a folder");
  OA_EXPECT_ERROR(save(folder / "no/x.npy", x), FileError, "no/x.npy", "its folder");
  OA_EXPECT_ERROR(oa::load(folder / "y.npy"), FileError, "y.npy", "cannot open");
  OA_EXPECT_ERROR(save("", x), FileError, "cannot write");
  EXPECT_TRUE(fs::is_fifo(path));
  EXPECT_EQ(names(), Names{"x.npy"});
}

}  // namespace
}  // namespace omniarray::test
