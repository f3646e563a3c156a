// Hashes and other work on integers.
#include <algorithm>
#include <bit>
#include <climits>

#include "fixture.hpp"

namespace omniarray::test {
namespace {

using std::int64_t;
using std::uint32_t;

OA_SUITE_CASE(HashWithRotations) {
  constexpr int n = 300, rounds = 5;
  const auto words = draw<uint32_t>(4 * n, 0, int64_t{1} << 32);
  const Array digests = zeros({n, 4}, uint32);
  suite_kernel("mix_words")(n, in(words), digests, rounds);

  std::vector<uint32_t> expected;
  for (int i = 0; i < 4 * n; i += 4) {
    uint32_t x = words[i], y = words[i + 1], z = words[i + 2], w = words[i + 3];
    for (int round = 0; round < rounds; ++round) {
      const uint32_t first = x + y;
      w = std::rotl(w ^ first, 16);
      z += w;
      x = std::rotl(std::rotl(y ^ z, 12), 1);
      y = std::rotl(z, 7);
      z = w;
      w = std::rotl(first, 31);
    }
    const auto next = static_cast<int>((x & INT_MAX) * 1103515245U + 12345U);
    expected.push_back(static_cast<uint32_t>(std::uint64_t{x} * y >> 32));
    expected.push_back(std::popcount(z) << 8 | std::countl_zero(w));
    expected.push_back((x & ~z) | (y & z));
    expected.push_back(next / 2 + (next < 0 ? 1 : 0));
  }
  EXPECT_EQ(digests.to_vector<uint32_t>(), expected);
}

OA_SUITE_SAMPLE(Checksums) {
  constexpr int pages = 70, page_bytes = 52;
  const auto bytes = draw<std::uint8_t>(pages * page_bytes, 0, 256);
  std::vector<uint32_t> sums(pages);
  suite_kernel("page_checksums")(pages, in(bytes), page_bytes, out(sums));

  std::vector<uint32_t> expected;
  for (int page = 0; page < pages; ++page) {
    uint32_t crc = ~0U;
    for (int k = 0; k < page_bytes; ++k) {
      crc ^= bytes[page * page_bytes + k];
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 == 1 ? 0xEDB88320 : 0);
    }
    expected.push_back(~crc);
  }
  EXPECT_EQ(sums, expected);
}

OA_SUITE_CASE(ModularRounds) {
  constexpr int n = 1001, mu = 22, p = 6700417, rounds = 10;
  // Negative values too: the remainder has the sign of the dividend.
  std::vector<int64_t> expected = draw<int64_t>(n, -p, p);
  for (const int factor : {mu, -mu}) {
    const Array end = zeros({n}, int64);
    suite_kernel("modular_rounds")(n, in(expected), end, factor, p, rounds);
    for (int64_t& x : expected) {
      for (int round = 0; round < rounds; ++round) x = factor * x * (x + 1) % p;
    }
    EXPECT_EQ(end.to_vector<int64_t>(), expected);
  }
}

OA_SUITE_CASE(NearestCentreWithReservedNames) {
  constexpr int n = 192, k = 7, d = 3;
  const auto points = draw<int>(n * d, 0, 100, 1);
  const auto centres = draw<int>(k * d, 0, 100, 2);
  std::vector<int> labels(n), distances(n);
  suite_kernel("nearest_centre")(n, in(points), in(centres), out(labels), out(distances), d, k);

  for (int i = 0; i < n; ++i) {
    std::vector<int> lengths(k);
    for (int j = 0; j < k * d; ++j)
      lengths[j / d] += std::min(40, std::abs(points[i * d + j % d] - centres[j]));
    const auto least = std::ranges::min_element(lengths);
    ASSERT_EQ(labels[i], least - lengths.begin()) << "point " << i;
    ASSERT_EQ(distances[i], std::max(*least, 30)) << "point " << i;
  }
}

}  // namespace
}  // namespace omniarray::test
