// Memory that is shared with the outside: nothing is put off, nothing moves, nothing is copied.
#include <sys/mman.h>

#include <numeric>

#include "support/backends.hpp"
#include "support/capabilities.hpp"
#include "support/checks.hpp"

namespace omniarray::test {
namespace {

class Wrapping : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (!IsSkipped() && !HasFailure() && !device().offers("wrapping")) skip_for_lack_of("wrapping");
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Wrapping);

std::vector<std::int32_t> counting(std::size_t count) {
  std::vector<std::int32_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_P(Wrapping, ResultsKeepTheValuesThatTheMemoryHadAtTheCall) {
  std::vector<float> values{1, 1, 1};
  const Array x = wrap(values);
  EXPECT_EQ(x.device(), device());
  const Array more = x + 1;
  const Array copy = x.copy();
  const Array total = sum(x);
  const Array running = cumulative_sum(x);
  const Array pairs = expand_dims(x[slice(0, 2)], 1) + x;
  const Array picked = take(x, asarray({0, 0, 0, 0, 0}));
  values[0] = 5;
  EXPECT_TRUE(holds(more, {2, 2, 2}));
  EXPECT_TRUE(holds(copy, {1, 1, 1}));
  EXPECT_TRUE(holds(total, {3}));
  EXPECT_TRUE(holds(running, {1, 2, 3}));
  EXPECT_TRUE(holds(pairs, {2, 2, 2, 2, 2, 2}));
  EXPECT_TRUE(holds(picked, {1, 1, 1, 1, 1}));
  EXPECT_TRUE(holds(x, {5, 1, 1}));
}

TEST_P(Wrapping, WritesAreInTheMemoryWhenTheCallReturns) {
  std::vector<std::int32_t> values = counting(4);
  const Array x = wrap(values, {2, 2});
  const Array before = x.copy();
  x += x.T();
  EXPECT_EQ(values, (std::vector{0, 3, 3, 6}));
  x[0] = 7;
  EXPECT_EQ(values, (std::vector{7, 7, 3, 6}));
  x.assign(before);
  EXPECT_EQ(values, counting(4));
  before[0] = 9;
  EXPECT_EQ(values, counting(4));
}

TEST_P(Wrapping, AWriteWithABadIndexBehindItThrowsAndStoresNothing) {
  std::vector<std::int32_t> values(2);
  OA_EXPECT_ERROR(wrap(values).assign(take(arange(1, 4), asarray({0, 99}))), IndexError, "99");
  EXPECT_EQ(values, (std::vector{0, 0}));
}

TEST_P(Wrapping, TwoArraysOverOneMemoryOverlapAsViewsDo) {
  std::vector<std::int32_t> values(20000, 1);
  const std::span all(values);
  wrap(all.subspan(1)) += wrap(all.first(values.size() - 1));
  EXPECT_EQ(std::ranges::count(values, 2), 19999);

  std::ranges::copy(counting(values.size()), values.begin());
  wrap(values)[flip(arange(20000))] = wrap(values);
  EXPECT_TRUE(std::ranges::equal(values | std::views::reverse, counting(values.size())));
}

TEST_P(Wrapping, ATableOfPairsIsStillNotStored) {
  std::vector<std::int32_t> values = counting(2000);
  const Array x = wrap(values);
  const Profile profile;
  const Array ranks = sum(expand_dims(x, 1) > x, 1);
  std::ranges::fill(values, 0);
  EXPECT_EQ(ranks.to_vector<std::int32_t>(), counting(2000));
  EXPECT_LT(profile.report().peak_bytes, 2000 * 2000 / 2);
}

TEST_P(Wrapping, UnchangingMemoryFusesAndIsNeverWritten) {
  auto values = std::make_shared<const std::vector<std::int32_t>>(100000, 2);
  const std::weak_ptr<const void> watch = values;
  Array x = wrap(*values, {100000}, {.unchanging = true, .owner = values});
  OA_EXPECT_ERROR(x += 1, ValueError, "read-only");
  const Profile profile;
  EXPECT_TRUE(holds(max(x * x + x), {6}));
  EXPECT_LT(profile.report().peak_bytes, 100000);

  const Array pending = x[0] + 1;
  const Array copy = x.copy();
  x = Array();
  copy[0] = 9;
  EXPECT_EQ(values->front(), 2);
  values.reset();
  EXPECT_TRUE(holds(pending, {3}));
  synchronize();
  EXPECT_TRUE(watch.expired());
}

TEST_P(Wrapping, StridesAndOffsetsNameTheElements) {
  std::vector<std::int32_t> values = counting(12);
  const Array x = wrap(values, {2, 3}, {.strides = {{-1, 4}}, .byte_offset = 8});
  EXPECT_TRUE(holds(x, {2, 6, 10, 1, 5, 9}));
  x[1] = -1;
  EXPECT_EQ(values, (std::vector{0, -1, 2, 3, 4, -1, 6, 7, 8, -1, 10, 11}));

  const Array windows = wrap(values, {2, 2}, {.strides = {{1, 1}}});
  EXPECT_TRUE(holds(windows, {0, -1, -1, 2}));
  OA_EXPECT_ERROR(windows += 1, ValueError, "read-only");
  OA_EXPECT_ERROR(wrap(std::as_const(values)) += 1, ValueError, "read-only");
}

TEST_P(Wrapping, NothingOutsideTheMemoryIsTouched) {
  constexpr std::size_t room = 1 << 20;
  auto* pages = static_cast<std::byte*>(
      mmap(nullptr, 3 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + room, room, PROT_READ | PROT_WRITE), 0);
  const std::span all(reinterpret_cast<float*>(pages + room), room / sizeof(float));
  for (const std::size_t count : {1U, 67U, 100001U}) {
    for (const std::span<float> part : {all.first(count), all.last(count)}) {
      const Array x = wrap(part);
      x.assign(1);
      x += flip(x);
      EXPECT_TRUE(holds(sum(x), {2.0L * count}));
      EXPECT_TRUE(holds(cumulative_sum(x)[-1], {2.0L * count}));
    }
  }
  munmap(pages, 3 * room);
}

TEST_P(Wrapping, AKernelWorksInPlaceThoughItIsAskedNotToBlock) {
  std::vector<std::int32_t> values(3);
  const GridKernel number("kernel void number(global int* x) { x[get_global_id(0)] = 4; }");
  number.launch(Grid(3), {wrap(values)}, {.blocking = false});
  EXPECT_EQ(values, (std::vector{4, 4, 4}));
}

TEST_P(Wrapping, BadDescriptionsAreRefused) {
  std::vector<std::int32_t> values = counting(6);
  OA_EXPECT_ERROR(wrap(values, {4}), ShapeError, "wrap", "(4,)", "24");
  OA_EXPECT_ERROR((wrap(values, {4}, {.strides = {{2}}})), ShapeError, "0 to 28");
  OA_EXPECT_ERROR((wrap(values, {2}, {.strides = {{-1}}})), ShapeError, "-4 to 4");
  OA_EXPECT_ERROR((wrap(values, {2, 3}, {.strides = {{1}}})), ShapeError, "strides (1,)");
  OA_EXPECT_ERROR((wrap(values, {3}, {.strides = {{INT64_MAX}}})), ShapeError, "too much");
  OA_EXPECT_ERROR((wrap(values, {2}, {.byte_offset = 2})), ValueError, "not aligned");
  OA_EXPECT_ERROR(wrap_host(nullptr, {2}, int32), ValueError, "null");
  EXPECT_EQ(wrap_host(nullptr, {2, 0}, int32).shape(), (Shape{2, 0}));
}

OA_BACKEND_SUITE(HostMemory);

TEST_P(HostMemory, IsWrappedOnTheHostWhereTheDeviceCannotUseIt) {
  std::vector<float> values{1, 2};
  const Array x = wrap(values);
  EXPECT_EQ(x.device() == device(), device().offers("wrapping"));
  EXPECT_TRUE(holds(x.to(device()) * 2, {2, 4}));
  if (!device().offers("wrapping")) {
    OA_EXPECT_ERROR((wrap(values, {2}, {.device = device()})), DeviceError, "in place");
  }
}

}  // namespace
}  // namespace omniarray::test
