// Random numbers. Every backend is held to one plain Philox, so all give the same stream.
#include <cmath>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/folds.hpp"
#include "support/philox.hpp"

namespace omniarray::test {
namespace {

constexpr std::uint64_t seed = 0x0123456789ABCDEF;

// What `finish` makes of the words of the stream from counter `first` on.
Model stream(DType dtype, const Shape& shape, std::uint64_t first,
             const std::function<Real(std::uint64_t)>& finish) {
  std::vector<Real> values(element_count(shape));
  for (Real& value : values) value = finish(philox_word(seed, first++));
  return {dtype, shape, values};
}

Model words(const Shape& shape, std::uint64_t first) {
  return stream(uint64, shape, first, [](std::uint64_t word) { return word; });
}

OA_BACKEND_SUITE(Random);

// The vectors are those of Random123 (Salmon, Moraes, Dror and Shaw).
TEST_P(Random, KnownAnswers) {
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
            (PhiloxBlock{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  EXPECT_EQ(random::Generator(0).bits({2})[0].item<std::uint64_t>(), 0xe169c58d6627e8d5);
}

TEST_P(Random, EachElementTakesTheNextCounter) {
  random::Generator generator(seed);
  const Array first = generator.bits({3, 70001});
  random::Generator copy = generator;
  const Array second = generator.bits({33});
  EXPECT_TRUE(matches(second, words({33}, 3 * 70001)));
  EXPECT_TRUE(matches(copy.bits({33}), words({33}, 3 * 70001)));
  EXPECT_TRUE(matches(first, words({3, 70001}, 0)));
}

TEST_P(Random, TheCounterPassesTwoToThe32) {
  random::Generator generator(seed);
  constexpr std::int64_t skipped = (std::int64_t{1} << 32) - 5;
  generator.bits({skipped});
  EXPECT_TRUE(matches(generator.bits({33}), words({33}, skipped)));
}

TEST_P(Random, AViewOfAPendingDrawKeepsItsPlaces) {
  const std::vector<Index> window = {slice(none, none, -2), slice(3, none)};
  EXPECT_TRUE(matches(random::Generator(seed).bits({9, 20}).at(window).T() + 0,
                      words({9, 20}, 0).at(window).permute_dims({1, 0})));
}

TEST_P(Random, UniformsAreTheTopBits) {
  random::Generator generator(seed);
  Batch batch;
  batch.expect(
      "float32", generator.uniform({5000}, float32),
      stream(float32, {5000}, 0, [](std::uint64_t word) { return (word >> 40) * 0x1p-24L; }));
  batch.expect(
      "float64", generator.uniform({5000}),
      stream(float64, {5000}, 5000, [](std::uint64_t word) { return (word >> 11) * 0x1p-53L; }));
  batch.check();
}

TEST_P(Random, IntegersScaleTheWordToTheRange) {
  __extension__ using Wide = unsigned __int128;
  struct Range {
    std::int64_t low;
    std::int64_t high;
    DType dtype;
  };
  Batch batch;
  for (const Range& range : {Range{-3, 4, int64}, Range{0, 256, uint8}, Range{5, 6, int32},
                             Range{INT64_MIN, INT64_MAX, int64}}) {
    const std::uint64_t width = to_word(range.high) - to_word(range.low);
    batch.expect(std::to_string(range.low),
                 random::Generator(seed).integers(range.low, range.high, {5000}, range.dtype),
                 stream(range.dtype, {5000}, 0, [&](std::uint64_t word) {
                   return range.low + static_cast<Real>(Wide{word} * width >> 64);
                 }));
  }
  batch.check();
}

TEST_P(Random, NormalsAreStandardAndTakeTwoCounters) {
  constexpr std::int64_t count = 200000;
  // Five standard errors of each statistic.
  const double margin = 5 / std::sqrt(count);
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    random::Generator generator(seed);
    const Model x = Model::download(generator.normal({count}, dtype));
    EXPECT_EQ(x.dtype(), dtype);
    EXPECT_NEAR(reduction("mean")(x)[0], 0, margin);
    EXPECT_NEAR(reduction("var")(x)[0], 1, margin * std::sqrt(2));
    const double inside =
        std::ranges::count_if(x.values(), [](Real v) { return std::fabs(v) < 1; });
    EXPECT_NEAR(inside / count, std::erf(M_SQRT1_2), margin / 2);
    EXPECT_TRUE(matches(generator.bits({33}), words({33}, 2 * count)));
  }
}

TEST_P(Random, FillsWriteThroughAViewWhatWouldBeDrawnForItsShape) {
  const std::vector<Index> window = {slice(none, none, -2), slice(3, none)};
  const auto check = [&](DType dtype, const auto& fill, const Array& drawn) {
    const Model expected = Model::filled(dtype, {9, 20}, 77);
    const Array x = expected.upload();
    random::Generator generator(seed);
    fill(generator, x.at(window).T());
    expected.at(window).permute_dims({1, 0}).assign(Model::download(drawn));
    EXPECT_TRUE(matches(x, expected));
  };
  check(
      float32, [](random::Generator& from, const Array& view) { from.fill_uniform(view, -3, 5); },
      random::Generator(seed).uniform(-3, 5, {17, 5}, float32));
  check(
      float32, [](random::Generator& from, const Array& view) { from.fill_normal(view, 10, 4); },
      random::Generator(seed).normal(10, 4, {17, 5}, float32));
  check(
      int16, [](random::Generator& from, const Array& view) { from.fill_integers(view, -3, 4); },
      random::Generator(seed).integers(-3, 4, {17, 5}, int16));
}

TEST_P(Random, ARefusedFillChangesNothing) {
  random::Generator generator(seed);
  const Array bytes = ones({3}, uint8);
  OA_EXPECT_ERROR(generator.fill_uniform(bytes), TypeError, "uniform", "uint8");
  OA_EXPECT_ERROR(generator.fill_integers(bytes, 0, 257), ValueError, "[0, 257)", "uint8");
  OA_EXPECT_ERROR((generator.fill_integers(broadcast_to(bytes, {2, 3}), 0, 9)), ValueError,
                  "fill_integers", "read-only");
  EXPECT_TRUE(holds(bytes, {1, 1, 1}));
  EXPECT_TRUE(matches(generator.bits({33}), words({33}, 0)));
}

}  // namespace
}  // namespace omniarray::test
