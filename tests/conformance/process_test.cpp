// Living in a process with other devices, threads, locales and floating-point modes.
#include <cfenv>
#include <clocale>
#include <cmath>
#include <latch>
#include <locale>
#include <thread>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

#include "support/backends.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/layouts.hpp"
#include "support/processes.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(Devices);

TEST_P(Devices, ArraysMoveToEveryOtherDeviceAndBack) {
  for (const Device other : devices()) {
    SCOPED_TRACE(other.id());
    for (const Shape& shape : std::vector<Shape>{{0, 2}, {5, 7}, {1001, 1003}}) {
      const Twin x = lay_out(Model::sample(float32, shape, 1), Layout::transposed);
      const Array there = (-x.array).to(other);
      EXPECT_EQ(there.device(), other);
      const Array back = (-there).to(device());
      EXPECT_EQ(back.device(), device());
      EXPECT_TRUE(matches(back, x.model));
      EXPECT_TRUE(matches(x.array.to(other), x.model));
    }
  }
}

TEST_P(Devices, AMoveCopiesUnlessTheArrayIsThereAlready) {
  for (const Device other : devices()) {
    const Array x = asarray({1, 2, 3});
    const Array moved = x.to(other);
    x[0] = 9;
    EXPECT_TRUE(holds(moved, {other == device() ? 9.0 : 1.0, 2, 3})) << other.id();
  }
}

TEST_P(Devices, MixingThemNamesBoth) {
  if (devices().size() == 1) GTEST_SKIP() << "there is no second device";
  const Array here = asarray({0, 1});
  for (const Device other : devices()) {
    if (other == device()) continue;
    const Array there = here.to(other);
    OA_EXPECT_ERROR(here + there, DeviceError, "add", device().id(), other.id());
    OA_EXPECT_ERROR(where(there, here, 0), DeviceError, "where", device().id(), other.id());
    OA_EXPECT_ERROR(here.assign(there), DeviceError, device().id(), other.id());
    OA_EXPECT_ERROR(take(here, there), DeviceError, "take", device().id(), other.id());
    OA_EXPECT_ERROR(scatter_add(here, here, there), DeviceError, device().id(), other.id());
    OA_EXPECT_ERROR(concat({here, there}), DeviceError, "concat", device().id(), other.id());
  }
  EXPECT_TRUE(holds(here, {0, 1}));
}

TEST_P(Devices, OneEvalServesSeveral) {
  const Array here = -asarray({1, 2});
  const Array there = -asarray({3, 4}, {2}, Device("serial"));
  eval(here, there);
  EXPECT_TRUE(holds(here, {-1, -2}));
  EXPECT_TRUE(holds(there, {-3, -4}));
}

TEST_P(Devices, FreedMemoryGoesToThePoolUntilItIsTrimmed) {
  constexpr std::uint64_t bytes = 4 << 20;
  device().synchronize();
  device().trim_memory();
  const MemoryUse before = device().memory();
  {
    const Array x = asarray(std::vector<std::int8_t>(bytes));
    EXPECT_GE(device().memory().in_use, before.in_use + bytes);
  }
  device().synchronize();
  EXPECT_EQ(device().memory().in_use, before.in_use);
  EXPECT_GE(device().memory().cached, bytes);
  device().trim_memory();
  EXPECT_EQ(device().memory().cached, 0);
}

class Threads : public BackendTest {
 protected:
  // Starts eight threads together, each with the test's device as its default, and joins them.
  void in_threads(const std::function<void(int)>& work) {
    constexpr int count = 8;
    std::latch start(count);
    std::vector<std::jthread> threads(count);
    for (int number = 0; number < count; ++number) {
      threads[number] = std::jthread([&, number] {
        const DeviceScope scope(device());
        start.arrive_and_wait();
        EXPECT_NO_THROW(work(number));
      });
    }
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Threads);

TEST_P(Threads, ComputeFromOneSharedPendingArray) {
  constexpr std::int64_t size = 100000;
  for (int round = 0; round < 10; ++round) {
    const Array shared = arange(size) * 2;
    in_threads([&](int number) {
      if (number % 4 == 3) shared.wait();
      EXPECT_EQ(sum(shared + number).item<std::int64_t>(), size * (size - 1 + number));
    });
  }
}

TEST_P(Threads, ResultsStaySafeWhileAnotherThreadWritesTheirInput) {
  constexpr std::int64_t size = 70001;
  for (int round = 0; round < 10; ++round) {
    const Array x = asarray(std::vector<int>(size, 1));
    std::vector<Array> earlier(8);
    for (int number = 0; number < 8; ++number) earlier[number] = x + number;
    in_threads([&](int number) {
      if (number == 0) x[slice(1, none)] = 50;
      EXPECT_EQ(earlier[number].to_vector<int>(), std::vector<int>(size, 1 + number));
    });
  }
}

TEST_P(Threads, ShareAGeneratorWithoutSharingCounters) {
  random::Generator generator(1);
  std::vector<std::vector<std::uint64_t>> drawn(8);
  in_threads([&](int number) { drawn[number] = generator.bits({100}).to_vector<std::uint64_t>(); });
  std::vector<std::uint64_t> all;
  for (const auto& part : drawn) all.insert(all.end(), part.begin(), part.end());
  EXPECT_TRUE(std::ranges::is_permutation(
      all, random::Generator(1).bits({800}).to_vector<std::uint64_t>()));
}

OA_BACKEND_SUITE(Application);

TEST_P(Application, FlushToZeroDoesNotReachKernels) {
#if defined(__SSE__)
  if (!device().info().exact_float32) GTEST_SKIP() << "the device does not keep subnormals";
  const Array x = asarray(std::vector<float>(300007, 1e-30F));
  const unsigned before = _mm_getcsr();
  constexpr unsigned flush_results_and_inputs = 0x8040;
  _mm_setcsr(before | flush_results_and_inputs);
  const Array tiny = x * 1e-10;
  const Array scaled = full_like(x, 1) * 1e-40;
  eval(tiny, scaled);
  tiny.wait();
  const unsigned after = _mm_getcsr();
  _mm_setcsr(before);
  EXPECT_EQ(after & flush_results_and_inputs, flush_results_and_inputs);
  EXPECT_TRUE(matches(tiny, Model::filled(float32, {300007}, 1e-30F * 1e-10F)));
  EXPECT_TRUE(matches(scaled, Model::filled(float32, {300007}, 1e-40F)));
#else
  GTEST_SKIP() << "the test sets the mode through an x86 register";
#endif
}

TEST_P(Application, TheRoundingModeDoesNotReachKernels) {
  const Twin x(Model::noise(float32, {300007}, 1));
  std::fesetround(FE_DOWNWARD);
  const Array y = x.array / 0.1;
  y.wait();
  const int after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(after, FE_DOWNWARD);
  EXPECT_TRUE(matches(y, function("divide")(x.model, Model::scalar(0.1, float32))));
}

TEST_P(Application, TheLocaleDoesNotReachKernels) {
  // French punctuation for both C and C++, built here because few machines have the locale.
  const ScratchFolder folder;
  write_text(folder.path() / "source",
             "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \" \"\ngrouping 3\nEND LC_NUMERIC\n");
  const Outcome built =
      Process({"/usr/bin/localedef", "-c", "-i", folder.path() / "source", folder.path() / "fr_XX"},
              {})
          .finish();
  if (!exists(folder.path() / "fr_XX/LC_NUMERIC")) {
    GTEST_SKIP() << "localedef cannot build a locale: " << built.err;
  }
  setenv("LOCPATH", folder.path().c_str(), 1);
  const std::locale before =
      std::locale::global({std::locale::classic(), "fr_XX", std::locale::numeric});
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");

  // No other test has these programs, so they are generated here.
  const Array x = asarray(std::vector<float>(2000 * 12, 1.25), {2000, 12});
  const Array rows = sum(ceil(x) * 1234.5, 1);
  const bool has_kernels = static_cast<bool>(can_compile(Language::opencl_c, device()));
  EXPECT_NO_THROW({
    rows.wait();
    if (has_kernels) ElementwiseKernel("float* x", "x[i] *= 1234.5f;")(x);
  });
  std::locale::global(before);
  unsetenv("LOCPATH");
  EXPECT_TRUE(matches(rows, Model::filled(float32, {2000}, 12 * 2469)));
  EXPECT_TRUE(holds(x[{0, 0}], {has_kernels ? 1543.125 : 1.25}));
}

}  // namespace
}  // namespace omniarray::test
