// Custom kernels among lazy expressions: the values are those of running each line at once.
#include <numeric>
#include <random>

#include "gate.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(KernelOrder);

using Update = std::function<void(const Array& target, const Array& source, const LaunchOptions&)>;

/// `target = 3 * target + source` on uint32 vectors, at each level.
const std::vector<Update>& updates() {
  static const GridKernel grid(R"(
    kernel void update(global uint* y, global const uint* x) {
      y[get_global_id(0)] = 3 * y[get_global_id(0)] + x[get_global_id(0)];
    })");
  static const ElementwiseKernel pattern("uint* y, const uint* x", "y[i] = 3 * y[i] + x[i];");
  static const NativeFunction native(R"(
    void update(unsigned* y, const unsigned* x, long n) {
      for (long i = 0; i < n; ++i) y[i] = 3 * y[i] + x[i];
    })",
                                     "update");
  static const std::vector<Update> all{[](auto& y, auto& x, auto& options) {
                                         grid.launch(y.size(), {y, x}, options);
                                       },
                                       [](auto& y, auto& x, auto& options) {
                                         pattern.launch({y, x}, options);
                                       },
                                       [](auto& y, auto& x, auto& options) {
                                         native.launch({y, x, y.size()}, options);
                                       }};
  return all;
}

TEST_P(KernelOrder, EarlierResultsKeepTheirValuesAndLaterWritesGoUnseen) {
  for (const Update& update : updates()) {
    for (const bool blocking : {true, false}) {
      const Array y = asarray<std::uint32_t>({1, 2, 3});
      const Array x = asarray<std::uint32_t>({10, 20, 30});
      const Array alias = y[slice(1, none)];
      const Array copy = y.copy();
      const Array earlier = y + 1;
      std::optional<Gate> gate;
      if (!blocking) gate.emplace();
      update(y, x, {.blocking = blocking});
      x[0] = 99;
      const Array later = y + 1;
      EXPECT_TRUE(holds(earlier, {2, 3, 4}));
      EXPECT_TRUE(!gate || gate->open());
      y[2] = 0;
      EXPECT_TRUE(holds(later, {14, 27, 40}));
      EXPECT_TRUE(holds(alias, {26, 0}));
      EXPECT_TRUE(holds(copy, {1, 2, 3}));
    }
  }
}

TEST_P(KernelOrder, AWriteToACopyDoesNotReachAWaitingLaunch) {
  const Array y = asarray<std::uint32_t>({1, 2});
  const Array copy = y.copy();
  Gate gate;
  updates().front()(y, zeros_like(y), non_blocking);
  copy[0] = 50;
  ASSERT_TRUE(gate.open());
  EXPECT_TRUE(holds(y, {3, 6}));
  EXPECT_TRUE(holds(copy, {50, 2}));
}

TEST_P(KernelOrder, ABadIndexBehindAnArgumentIsNotHidden) {
  const Array y = asarray<std::uint32_t>({1});
  for (const Update& update : updates()) {
    OA_EXPECT_ERROR(update(y, take(y, asarray({5})), {}), IndexError, "take", "5");
    EXPECT_TRUE(holds(y, {1}));
  }
}

TEST_P(KernelOrder, WhatAKernelWritesIsCheckedAsAnIndex) {
  const Array table = asarray({1.0F, 3.0F, 2.0F});
  const Array index = reshape(argmax(table), {1});
  ElementwiseKernel("long* p", "p[i] = 1000;")(index);
  OA_EXPECT_ERROR(take(table, index).wait(), IndexError, "1000");
}

TEST_P(KernelOrder, RandomProgramsMatchPlainVectors) {
  constexpr int size = 8;
  for (unsigned seed = 0; seed < (exhaustive() ? 1000 : 20); ++seed) {
    std::mt19937 random(seed);
    std::vector<std::uint32_t> start(size);
    std::iota(start.begin(), start.end(), seed);
    std::vector<std::vector<std::uint32_t>> models(4, start);
    std::vector<Array> arrays{asarray(start), asarray(start), asarray(start), asarray(start)};
    for (int step = 0; step < 30; ++step) {
      const std::size_t to = random() % 4;
      const std::size_t from = (to + 1 + random() % 3) % 4;
      const auto choice = random() % 8;
      if (choice == 0) {
        arrays[to] = arrays[from].copy();
        models[to] = models[from];
      } else if (choice == 1) {
        arrays[to] = arrays[from] + arrays[to];
        for (int n = 0; n < size; ++n) models[to][n] += models[from][n];
      } else if (choice == 2) {
        arrays[to][1] = arrays[from][2];
        models[to][1] = models[from][2];
      } else if (choice == 3 && step % 2 == 0) {
        arrays[to] = flip(arrays[from]) * 5;
        for (int n = 0; n < size; ++n) models[to][n] = 5 * models[from][size - 1 - n];
      } else if (choice == 3) {
        ASSERT_EQ(arrays[to].to_vector<std::uint32_t>(), models[to]) << "seed " << seed;
      } else {
        const int first = choice == 4 ? 3 : 0;
        updates()[random() % 3](arrays[to][slice(first, none)], arrays[from][slice(first, none)],
                                {.blocking = random() % 2 == 0});
        for (int n = first; n < size; ++n) models[to][n] = 3 * models[to][n] + models[from][n];
      }
    }
    for (std::size_t n = 0; n < arrays.size(); ++n) {
      ASSERT_EQ(arrays[n].to_vector<std::uint32_t>(), models[n]) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace omniarray::test
