// sort and argsort against std::stable_sort, bit for bit.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <thread>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

using Bytes = std::vector<std::byte>;

enum class Pattern : std::uint8_t {
  any_bits,  ///< NaNs of both signs and many payloads too
  few,       ///< the type's edges, so that most elements have equals
  close,     ///< keys that differ only in their last bits, and a rare one far away
};

Array sample(DType dtype, const Shape& shape, Pattern pattern) {
  const int size = item_size(dtype);
  std::vector<Real> edges = edge_values(dtype);
  if (is_floating(dtype)) edges.insert(edges.end(), {0.0, -0.0, not_a_number, -not_a_number});
  Bytes bytes(element_count(shape) * size);
  std::mt19937_64 random(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += size) {
    std::uint64_t word = random();
    if (pattern == Pattern::close && word % 61 != 0) word = 0x4141414141414000 | word >> 55;
    std::memcpy(&bytes[at], &word, size);
    if (pattern == Pattern::few || dtype == bool_) {
      store(edges[word % edges.size()], dtype, &bytes[at]);
    }
  }
  return from_bytes(bytes, shape, dtype);
}

/// Checks both functions along an axis of `x`.
void check_sorts(const Array& x, int axis, bool descending) {
  SCOPED_TRACE(describe(x.dtype(), x.shape()) + " along " + std::to_string(axis) +
               (descending ? ", descending" : ""));
  const Bytes bytes = bytes_of(x);
  const int size = item_size(x.dtype());
  const std::int64_t length = x.shape(axis);
  std::int64_t step = 1;
  for (int inner = axis + 1; inner < x.ndim(); ++inner) step *= x.shape(inner);

  Bytes sorted(bytes.size());
  std::vector<std::int64_t> positions(x.size());
  std::vector<std::int64_t> order(length);
  std::vector<Real> row(length);
  const auto is_before = [values = row.data(), descending](std::int64_t i, std::int64_t j) {
    const Real a = values[descending ? j : i];
    const Real b = values[descending ? i : j];
    return a < b || (b != b && a == a);
  };
  for (std::int64_t first = 0; first < x.size(); ++first) {
    if (first / step % length != 0) continue;
    const auto element = [&](std::int64_t i) { return &bytes[(first + i * step) * size]; };
    for (std::int64_t i = 0; i < length; ++i) row[i] = load(element(i), x.dtype());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.data(), order.data() + length, is_before);
    for (std::int64_t i = 0; i < length; ++i) {
      positions[first + i * step] = order[i];
      std::memcpy(&sorted[(first + i * step) * size], element(order[i]), size);
    }
  }
  EXPECT_TRUE(same_bits(sort(x, axis, {.descending = descending}),
                        from_bytes(sorted, x.shape(), x.dtype())));
  EXPECT_TRUE(
      same_bits(argsort(x, axis, {.descending = descending}), asarray(positions, x.shape())));
}

OA_BACKEND_SUITE(Sorting);

TEST_P(Sorting, ZerosTieAndNaNsOfEitherSignComeLast) {
  const auto nan = static_cast<float>(not_a_number);
  const auto inf = static_cast<float>(infinity);
  const Array x = asarray({-nan, 0.0F, inf, -0.0F, nan, -inf, 0.0F, -1.0F});
  EXPECT_TRUE(holds(argsort(x), {5, 7, 1, 3, 6, 2, 0, 4}));
  EXPECT_TRUE(same_bits(sort(x), asarray({-inf, -1.0F, 0.0F, -0.0F, 0.0F, inf, -nan, nan})));
  EXPECT_TRUE(holds(argsort(x, 0, {.descending = true}), {0, 4, 2, 1, 3, 6, 7, 5}));
  EXPECT_TRUE(same_bits(sort(x, 0, {.descending = true}),
                        asarray({-nan, nan, inf, 0.0F, -0.0F, 0.0F, -1.0F, -inf})));
}

TEST_P(Sorting, EveryTypeInShortAndLongRows) {
  for (const DType dtype : all_dtypes) {
    if (!device().supports(dtype)) continue;
    for (const Shape& shape : {Shape{131, 7}, Shape{3, 700}, Shape{17000}}) {
      for (const Pattern pattern : {Pattern::any_bits, Pattern::few, Pattern::close}) {
        const Array x = sample(dtype, shape, pattern);
        if (sampled(2)) check_sorts(x, x.ndim() - 1, false);
        if (sampled(5)) check_sorts(x, x.ndim() - 1, true);
      }
    }
  }
}

// On the host, a network takes 8 to 64 rows of up to 256, and Highway rows of over 24. On a GPU, a
// thread holds 9 elements and a group 2304.
TEST_P(Sorting, BothSidesOfTheThresholdsForManyRows) {
  bool descending = false;
  for (const std::int64_t length :
       {2, 3, 9, 10, 18, 19, 24, 25, 100, 256, 257, 1152, 1153, 2304, 2305, 4608, 4609, 11521}) {
    for (const DType dtype : {float32, int64}) {
      const std::int64_t rows = length < 30 ? 1029 : length < 300 ? 37 : 3;
      check_sorts(sample(dtype, {rows, length}, descending ? Pattern::few : Pattern::close), 1,
                  descending);
      descending = !descending;
    }
    descending = !descending;
  }
}

// From 2^16, CUB takes a row or threads share it, and 16-bit keys are counted from 2^18.
TEST_P(Sorting, BothSidesOfTheThresholdsForOneRow) {
  for (const std::int64_t length : {(1 << 16) - 1, 1 << 16}) {
    check_sorts(sample(int32, {length}, Pattern::any_bits), 0, false);
  }
  for (const DType dtype : {float32, uint32, int64, float64}) {
    if (!device().supports(dtype)) continue;
    check_sorts(sample(dtype, {1 << 16}, Pattern::few), 0, dtype == float32);
    check_sorts(sample(dtype, {70001}, item_size(dtype) == 4 ? Pattern::any_bits : Pattern::close),
                0, dtype == int64);
  }
  check_sorts(sample(float32, {2, 66000}, Pattern::few), 1, false);
  if (device().supports(int16)) check_sorts(sample(int16, {1 << 18}, Pattern::any_bits), 0, true);
}

TEST_P(Sorting, EveryAxisOfEveryLayout) {
  for (const Layout layout : all_layouts) {
    SCOPED_TRACE(layout_name(layout));
    const Array x = lay_out(Model::sample(int32, {5, 33, 18}, 1), layout).array;
    for (const int axis : {0, 1, 2}) {
      if (sampled(4)) check_sorts(x, axis, axis == 1);
    }
  }
}

TEST_P(Sorting, RowsThatAreAlreadyInOrder) {
  const Array rising = arange(70000, int32);
  const Array same = zeros({70000}, int32);
  EXPECT_TRUE(same_bits(sort(rising), rising));
  EXPECT_TRUE(same_bits(sort(flip(rising)), rising));
  EXPECT_TRUE(same_bits(argsort(same, 0, {.descending = true}), arange(70000)));
}

TEST_P(Sorting, EmptyAndSingleAxes) {
  for (const Shape& shape : {Shape{0}, Shape{0, 3}, Shape{3, 0}, Shape{3, 1}}) {
    EXPECT_TRUE(matches(sort(ones(shape, float32)), Model::filled(float32, shape, 1)));
    EXPECT_TRUE(matches(argsort(ones(shape, float32)), Model::filled(int64, shape, 0)));
  }
}

TEST_P(Sorting, TheResultIsACopyOfWhatWasThereAtTheCall) {
  const Array x = asarray({3, 1, 2});
  const Array sorted = sort(x);
  const Array order = argsort(x);
  x[0] = 0;
  sorted[2] = 9;
  EXPECT_TRUE(holds(sorted, {1, 2, 9}));
  EXPECT_TRUE(holds(order, {1, 2, 0}));
  EXPECT_TRUE(holds(x, {0, 1, 2}));
}

TEST_P(Sorting, ThreadsSortAtOnce) {
  const Array x = sample(int32, {70000}, Pattern::close);
  const std::vector<Array> expected{sort(x), argsort(x)};
  eval(expected);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int n = 0; n < 4; ++n) {
    threads.emplace_back([&, n] {
      const auto again = [&] { return n % 2 == 0 ? sort(x) : argsort(x); };
      for (int round = 0; round < 200; ++round) again().wait();
      EXPECT_TRUE(same_bits(again(), expected[n % 2]));
    });
  }
}

TEST_P(Sorting, TheProfileShowsWhetherTheHostStoodIn) {
  const Array x = asarray({2, 1});
  const Profile profile;
  sort(x).wait();
  const ProfileReport report = profile.report();
  ASSERT_EQ(report.kernels.size(), 1);
  EXPECT_EQ(report.kernels[0].name, device().offers("sort") ? "sort" : "sort:portable");
  EXPECT_EQ(report.transfers.size(), device().offers("sort") ? 0 : 2);
}

TEST_P(Sorting, Errors) {
  OA_EXPECT_ERROR(sort(ones({2, 2}), 2), AxisError, "sort", "2");
  OA_EXPECT_ERROR(argsort(ones({})), AxisError, "argsort");
  const Array bad = take(asarray({1, 2}), asarray({0, 5}));
  OA_EXPECT_ERROR(sort(bad).wait(), IndexError, "take", "5");
  OA_EXPECT_ERROR(argsort(expand_dims(bad, 1)).wait(), IndexError, "take", "5");
}

class LargeSorting : public LargeBackendTest {};
OA_INSTANTIATE_FOR_BACKENDS(LargeSorting);

// Multiplying by an odd number permutes the numbers below a power of two.
TEST_P(LargeSorting, SeveralRowsOfMillions) {
  constexpr std::int64_t length = 1 << 22;
  const Array x =
      astype((arange(length) * reshape(asarray({12345, 777, 99}), {3, 1})) % length, float32);
  EXPECT_TRUE(all(sort(x) == arange(length)).item<bool>());
  EXPECT_TRUE(all(take_along_axis(x, argsort(x)) == arange(length)).item<bool>());
}

TEST_P(LargeSorting, ARowPastTwoToThe31) {
  constexpr std::int64_t each = (1 << 23) + 1;
  const Array sorted = sort(astype(arange(256 * each) * 77, uint8));
  EXPECT_TRUE(all(reshape(sorted, {256, each}) == expand_dims(arange(256, uint8), 1)).item<bool>());
}

}  // namespace
}  // namespace omniarray::test
