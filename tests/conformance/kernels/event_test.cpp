// Events, callbacks and launches that do not block.
#include <atomic>
#include <thread>

#include "gate.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

OA_BACKEND_SUITE(Events);

const GridKernel& twice() {
  static const GridKernel kernel("kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }");
  return kernel;
}

const NativeFunction& add() {
  static const NativeFunction function("int add(int a, int b) { return a + b; }", "add");
  return function;
}

const ReductionKernel& total() {
  static const ReductionKernel kernel({.parameters = "const int* x",
                                       .type = "long",
                                       .neutral = "0",
                                       .map = "x[i]",
                                       .reduce = "a + b"});
  return kernel;
}

const Grid too_large_a_group = Grid(1 << 20).in_groups(1 << 20);

TEST_P(Events, NoKindOfLaunchBlocksWhenAskedNotTo) {
  const ElementwiseKernel increment("int* x", "x[i] += 1;");
  const ScanKernel running({.type = "int", .neutral = "0", .combine = "a + b"});
  const Array x = asarray({1, 2, 3});
  std::vector<int> host{5, 6, 7};
  Gate gate;
  const std::vector<Event> events{
      twice().launch(3, {x}, non_blocking), increment.launch({x}, non_blocking),
      running.launch({x}, non_blocking),    twice().launch(3, {inout(host)}, non_blocking),
      add().launch({1, 2}, non_blocking),   total().launch({x * 10}, non_blocking).event};
  const Array later = x + 1;
  for (const Event& event : events) EXPECT_FALSE(event.is_done());
  EXPECT_TRUE(holds(asarray({1, 2}) + 1, {2, 3})) << "other arrays do not wait";
  ASSERT_TRUE(gate.open());

  EXPECT_TRUE(holds(later, {4, 9, 16}));
  EXPECT_EQ(events.back().value<int>(), 260);
  for (const Event& event : events) EXPECT_TRUE(event.is_done());
  EXPECT_EQ(host, (std::vector{10, 12, 14}));
}

TEST_P(Events, PollingComesToAnEnd) {
  const Array x = ones({1 << 16}, int32);
  for (const bool timed : {true, false}) {
    const Event event = twice().launch(x.size(), {x}, {.timed = timed});
    while (!event.is_done()) std::this_thread::yield();
    event.wait();
  }
  EXPECT_EQ(sum(x).item<int>(), 4 << 16);
}

TEST_P(Events, GiveTheTimeOfTheKernelIfItWasTaken) {
  const Array x = ones({1 << 20}, int32);
  EXPECT_GT(twice()(x.size(), x).seconds(), 0);
  EXPECT_GT(total().launch({x}, non_blocking).event.seconds(), 0);
  EXPECT_GT(add()(1, 2).seconds(), 0);
  OA_EXPECT_ERROR(twice().launch(x.size(), {x}, {.timed = false}).seconds(), ValueError, "timed");
  EXPECT_EQ(twice()(0, x).seconds(), 0);
}

TEST_P(Events, CallbacksGetTheValueInOrderOnAnotherThread) {
  std::vector<int> seen;
  std::thread::id thread;
  const auto note = [&](const Outcome& outcome) {
    seen.push_back(outcome.get<int>());
    thread = std::this_thread::get_id();
  };
  add()(0, 1).then(note).wait();
  Gate gate;
  for (int n = 2; n < 5; ++n) add().launch({n, 0}, non_blocking).then(note);
  total().launch({asarray({2, 3})}, non_blocking).event.then(note);
  EXPECT_EQ(seen.size(), 1);
  ASSERT_TRUE(gate.open());
  synchronize();
  EXPECT_EQ(seen, (std::vector{1, 2, 3, 4, 5}));
  EXPECT_NE(thread, std::this_thread::get_id());
}

TEST_P(Events, ACallbackMayUseTheLibrary) {
  const Array x = asarray({1, 2, 3});
  const Event done = twice().launch(3, {x}, non_blocking).then([&](const Outcome&) {
    twice()(3, x);
    twice().launch(3, {x}, non_blocking).wait();
    synchronize();
  });
  done.wait();
  EXPECT_TRUE(holds(x, {8, 16, 24}));
}

TEST_P(Events, WhatACallbackThrowsGoesToItsOwnEvent) {
  const Event launch = twice()(1, asarray({1}));
  OA_EXPECT_ERROR(launch.then([](const Outcome& outcome) { (void)outcome.get<int>(); }).wait(),
                  TypeError, "no value");
  const auto wait_for_a_later_one = [&](const Outcome&) {
    launch.then([](const Outcome&) {}).wait();
  };
  OA_EXPECT_ERROR(launch.then(wait_for_a_later_one).wait(), ValueError, "own thread");
  launch.wait();
  synchronize();
}

TEST_P(Events, AnErrorGoesToTheEventTheCallbackAndTheOutputsAlone) {
  const Array x = ones({1 << 20}, int32);
  const Array before = x[slice(0, 2)] + 1;
  const Array other = asarray({1, 2});
  const Event event = twice().launch(too_large_a_group, {x}, non_blocking);
  const Array after = x[slice(0, 2)] + other;
  std::exception_ptr error;
  event.then([&](const Outcome& outcome) { error = outcome.error; }).wait();
  ASSERT_TRUE(error);
  OA_EXPECT_ERROR(std::rethrow_exception(error), ValueError, "twice", "1048576");
  OA_EXPECT_ERROR(event.wait(), ValueError, "twice", "1048576");
  OA_EXPECT_ERROR(x.wait(), ValueError, "twice");
  OA_EXPECT_ERROR(twice().launch(1, {x}, non_blocking).wait(), ValueError, "1048576");

  synchronize();
  other[0] = 7;
  EXPECT_TRUE(holds(other, {7, 2}));
  EXPECT_TRUE(holds(before, {2, 2}));
  OA_EXPECT_ERROR(after.wait(), ValueError, "twice");
  x.assign(3);
  EXPECT_EQ(x[5].item<int>(), 3);
}

TEST_P(Events, ABlockingLaunchThatIsRefusedThrowsAndLosesNothing) {
  const Array x = ones({1 << 20}, int32);
  OA_EXPECT_ERROR(twice()(too_large_a_group, x), ValueError, "twice", "1048576");
  OA_EXPECT_ERROR(twice()(too_large_a_group, out(x)), ValueError, "twice", "1048576");
  EXPECT_EQ(sum(x).item<int>(), 1 << 20);
}

TEST_P(Events, ManyThreadsLaunchAndAttachCallbacks) {
  constexpr int rounds = 20;
  std::atomic<int> callbacks = 0;
  const Array shared = arange(1, 5, 1, int32);
  std::vector<Array> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Array& x : results) {
      threads.emplace_back([&] {
        x = shared.copy();
        for (int round = 0; round < rounds; ++round) {
          twice().launch(4, {x}, {.blocking = round % 3 == 0}).then([&](const Outcome&) {
            ++callbacks;
          });
        }
      });
    }
  }
  synchronize();
  EXPECT_EQ(callbacks, 4 * rounds);
  for (const Array& x : results) EXPECT_TRUE(same_bits(x, shared * (1 << rounds)));
}

TEST_P(Events, MoreLaunchesThanTheQueueHoldsAllRunInFlatMemory) {
  const GridKernel count("kernel void count(global int* x) { x[0] += 1; }");
  const Array x = zeros({1 << 18}, int32);
  const Profile profile;
  for (int round = 0; round < 3000; ++round) count.launch(1, {x}, non_blocking);
  EXPECT_EQ(x[0].item<int>(), 3000);
  EXPECT_LT(profile.report().peak_bytes, 2U << 20);
}

}  // namespace
}  // namespace omniarray::test
