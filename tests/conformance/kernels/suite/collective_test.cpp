// Kernels whose work-items work together, through barriers or atomics. All results are exact.
#include <algorithm>
#include <array>
#include <deque>
#include <numeric>

#include "fixture.hpp"

namespace omniarray::test {
namespace {

using std::int64_t;
using std::uint32_t;

OA_SUITE_CASE(TreeReduction) {
  constexpr int group = 128;
  const auto numbers = draw<int64_t>(20'001, -(int64_t{1} << 40), int64_t{1} << 40);
  Array values = asarray(numbers);
  while (values.size() > 1) {
    const Grid grid = Grid(round_up(values.size(), group)).in_groups(group);
    const Array sums = zeros({grid.size[0] / group}, int64);
    suite_kernel("tree_sum")(grid, values, sums, local_memory<int64_t>(group), values.size());
    values = sums;
  }
  EXPECT_EQ(values.item<int64_t>(), std::reduce(numbers.begin(), numbers.end()));
}

OA_SUITE_SAMPLE(Histograms) {
  constexpr int n = 50'001;
  auto bytes = draw<std::uint8_t>(n, 0, 256);
  std::fill_n(bytes.begin(), n / 2, 7);  // so that work-items contend
  std::vector<uint32_t> expected(256);
  for (const std::uint8_t byte : bytes) ++expected[byte];

  const auto counts = [&](const char* name, const Grid& grid) {
    const Array bins = zeros({256}, uint32);
    suite_kernel(name)(grid, in(bytes), bins, n);
    return bins.to_vector<uint32_t>();
  };
  EXPECT_EQ(counts("global_histogram", round_up(n, 256)), expected);
  EXPECT_EQ(counts("local_histogram", Grid(7 * 96).in_groups(96)), expected);
}

OA_SUITE_SAMPLE(BlellochScan) {
  constexpr int block = 64;
  const auto numbers = draw<uint32_t>(block * block, 0, int64_t{1} << 32);
  const Array values = asarray(numbers);
  const Array totals = zeros({block}, uint32);
  const Grid grid = Grid(block * block / 2).in_groups(block / 2);
  const Argument tree = local_memory<uint32_t>(block + block / 16);
  suite_kernel("scan_blocks")(grid, values, totals, tree);
  suite_kernel("scan_blocks")(Grid(block / 2).in_groups(block / 2), totals, nullptr, tree);
  suite_kernel("add_totals")(grid, values, totals);

  std::vector<uint32_t> expected(numbers.size());
  std::exclusive_scan(numbers.begin(), numbers.end(), expected.begin(), 0U);
  EXPECT_EQ(values.to_vector<uint32_t>(), expected);
}

OA_SUITE_CASE(BitonicSort) {
  constexpr int n = 1024, block = 128;
  // The keys are distinct, since the sort is not stable.
  const auto high_bits = draw<int>(n, -1000, 1000);
  std::vector<std::array<int, 2>> pairs(n);
  for (int i = 0; i < n; ++i) pairs[i] = {high_bits[i] * n + i, i};
  auto expected = pairs;
  std::ranges::sort(expected);

  const Grid grid = Grid(n / 2).in_groups(block / 2);
  suite_kernel("sort_blocks")(grid, inout(pairs), local_memory<int>(2 * block));
  for (int run = 2 * block; run <= n; run *= 2) {
    for (int stride = run / 2; stride > 0; stride /= 2)
      suite_kernel("merge_step")(grid, inout(pairs), run, stride);
  }
  EXPECT_EQ(pairs, expected);
}

OA_SUITE_CASE(NeedlemanWunsch) {
  constexpr int block = 16, blocks = 4, n = block * blocks, pitch = n + 1, gap = 2;
  const auto first = draw<std::int8_t>(n, 'a', 'e', 1);
  const auto second = draw<std::int8_t>(n, 'a', 'e', 2);
  std::vector<int> expected(pitch * pitch);
  for (int i = 0; i < pitch; ++i) expected[i] = expected[i * pitch] = -gap * i;
  const Array score = asarray(expected);
  for (int row = 1; row <= n; ++row) {
    for (int column = 1; column <= n; ++column) {
      int* cell = &expected[row * pitch + column];
      *cell = std::max({cell[-pitch - 1] + (first[row - 1] == second[column - 1] ? 2 : -1),
                        cell[-pitch] - gap, cell[-1] - gap});
    }
  }

  for (int diagonal = 0; diagonal < 2 * blocks - 1; ++diagonal) {
    const int skipped = std::max(0, diagonal - blocks + 1);
    const Grid grid = Grid((diagonal + 1 - 2 * skipped) * block).in_groups(block);
    suite_kernel("align_blocks")(grid, in(first), in(second), score, pitch, diagonal, skipped, gap);
  }
  EXPECT_EQ(score.to_vector<int>(), expected);
}

OA_SUITE_CASE(CheapestPath) {
  constexpr int tables = 3, rows = 20, width = 50;
  const auto costs = draw<std::int16_t>(tables * rows * width, -3000, 30'000);
  std::vector<int> totals(tables * width);
  suite_kernel("cheapest_path")(Grid(tables * width).in_groups(width), in(costs), out(totals), rows,
                                local_memory<int>(width), local_memory<int>(width));

  std::vector<int> expected;
  auto cost = costs.begin();
  for (int table = 0; table < tables; ++table) {
    std::vector<int> best(width);
    for (int row = 0; row < rows; ++row) {
      const std::vector<int> above = best;
      for (int x = 0; x < width; ++x) {
        best[x] = *cost++ + std::min({above[std::max(x - 1, 0)], above[x],
                                      above[std::min(x + 1, width - 1)]});
      }
    }
    expected.insert(expected.end(), best.begin(), best.end());
  }
  EXPECT_EQ(totals, expected);
}

OA_SUITE_CASE(BreadthFirstSearch) {
  struct Node {
    int first_edge;
    int edge_count;
  };
  constexpr int n = 3000;
  std::vector<Node> nodes;
  int edge_count = 0;
  for (const int degree : draw<int>(n, 1, 5)) {
    nodes.push_back({edge_count, degree});
    edge_count += degree;
  }
  const auto edges = draw<int>(edge_count, 0, n, 2);

  std::vector<int> expected(n, -1);
  expected[0] = 0;
  const Array depths = asarray(expected);
  for (std::deque<int> queue = {0}; !queue.empty(); queue.pop_front()) {
    const Node node = nodes[queue.front()];
    for (int e = node.first_edge; e < node.first_edge + node.edge_count; ++e) {
      if (expected[edges[e]] != -1) continue;
      expected[edges[e]] = expected[queue.front()] + 1;
      queue.push_back(edges[e]);
    }
  }

  Array frontier = zeros({1}, int32);
  for (int depth = 1; frontier.size() > 0; ++depth) {
    const Array next = zeros({n}, int32);
    int next_size = 0;
    suite_kernel("expand_frontier")(Grid(frontier.size()).in_groups(1), in(nodes), in(edges),
                                    frontier, next, inout(&next_size, 1), depths, depth);
    // A node that two work-items claimed would be counted twice.
    ASSERT_EQ(next_size, std::ranges::count(expected, depth));
    frontier = next[slice(0, next_size)];
  }
  EXPECT_EQ(depths.to_vector<int>(), expected);
}

OA_SUITE_CASE(WideAtomics) {
  constexpr int n = 4096, count = 5;
  const auto accounts = draw<std::uint16_t>(n, 0, count, 1);
  const auto amounts = draw<int64_t>(n, -(int64_t{1} << 50), int64_t{1} << 50, 2);
  struct Books {
    std::array<int64_t, count> balances{}, lowest{};
    std::array<std::uint64_t, count> flags{};
    std::array<float, count> fees{};
  } actual, expected;
  for (int i = 0; i < n; ++i) {
    const int account = accounts[i];
    expected.balances[account] += amounts[i];
    expected.lowest[account] = std::min(expected.lowest[account], amounts[i]);
    expected.flags[account] ^= std::uint64_t{1} << i % 64;
    expected.fees[account] += amounts[i] < 0 ? 0.75F : 0.25F;
  }
  suite_kernel("post")(n, in(accounts), in(amounts), inout(actual.balances), inout(actual.lowest),
                       inout(actual.flags), inout(actual.fees));
  EXPECT_EQ(actual.balances, expected.balances);
  EXPECT_EQ(actual.lowest, expected.lowest);
  EXPECT_EQ(actual.flags, expected.flags);
  EXPECT_EQ(actual.fees, expected.fees);
}

}  // namespace
}  // namespace omniarray::test
