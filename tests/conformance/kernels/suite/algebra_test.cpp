// Dense and sparse linear algebra. Float inputs are small whole numbers, so no order of summing
// rounds, and results are exact.
#include <numeric>

#include "fixture.hpp"

namespace omniarray::test {
namespace {

OA_SUITE_CASE(Saxpy) {
  constexpr int n = 1003;
  const auto x = draw<float>(n, -99, 100, 1);
  auto expected = draw<float>(n, -99, 100, 2);
  std::vector<float> y = expected;
  suite_kernel("saxpy")(round_up(n, 64), 3, in(x), inout(y), n);
  for (int i = 0; i < n; ++i) expected[i] += 3 * x[i];
  EXPECT_EQ(y, expected);
}

void check_product(const char* name, bool in_tiles) {
  constexpr int rows = 37, inner = 50, columns = 21;
  const auto a = draw<float>(rows * inner, -9, 10, 1);
  const auto b = draw<float>(inner * columns, -9, 10, 2);
  std::vector<double> expected(rows * columns);
  for (int i = 0; i < rows * columns; ++i) {
    for (int k = 0; k < inner; ++k)
      expected[i] += a[i / columns * inner + k] * b[k * columns + i % columns];
  }
  const Array c = zeros({rows, columns}, float32);
  const Grid grid(round_up(columns, 16), round_up(rows, 16));
  suite_kernel(name)(in_tiles ? grid.in_groups(16, 16) : grid, asarray(a), asarray(b), c, rows,
                     inner, columns);
  EXPECT_TRUE(near(c, expected, 0));
}

OA_SUITE_CASE(NaiveProduct) { check_product("naive_product", false); }
OA_SUITE_SAMPLE(TiledProduct) { check_product("tiled_product", true); }

OA_SUITE_CASE(Transpose) {
  constexpr int width = 45, height = 19;
  const auto input = draw_reals(width * height, -1, 1);
  std::vector<float> output(input.size());
  suite_kernel("transpose")(Grid(round_up(width, 8), round_up(height, 8)).in_groups(8, 8),
                            in(input), out(output), width, height);
  std::vector<float> expected;
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) expected.push_back(input[y * width + x]);
  }
  EXPECT_EQ(output, expected);
}

OA_SUITE_CASE(SparseProduct) {
  constexpr int rows = 203;
  std::vector<int> starts = draw<int>(rows + 1, 0, 30);  // some rows are empty
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const auto columns = draw<int>(starts.back(), 0, rows, 2);
  const auto values = draw<float>(starts.back(), -9, 10, 3);
  const auto x = draw<float>(rows, -9, 10, 4);
  std::vector<double> expected(rows);
  for (int row = 0; row < rows; ++row) {
    for (int k = starts[row]; k < starts[row + 1]; ++k) expected[row] += values[k] * x[columns[k]];
  }

  const auto product = [&](const char* name, const Grid& grid) {
    Array y = full({rows}, -1, float32);
    suite_kernel(name)(grid, in(starts), in(columns), in(values), in(x), y, rows);
    return y;
  };
  EXPECT_TRUE(near(product("row_product", rows), expected, 0));
  EXPECT_TRUE(
      near(product("team_product", Grid(round_up(8 * rows, 64)).in_groups(64)), expected, 0));
}

OA_SUITE_CASE(LuFactorisation) {
  // The product of whole factors, from which every step is exact.
  constexpr int n = 6;
  std::vector<double> factors = draw<double>(n * n, -5, 6);
  for (int i = 0; i < n; ++i) factors[i * n + i] = 3 + i;
  std::vector<double> product(n * n);
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      for (int k = 0; k <= std::min(row, column); ++k) {
        product[row * n + column] +=
            (k == row ? 1 : factors[row * n + k]) * factors[k * n + column];
      }
    }
  }

  const Array a = asarray(product, {n, n});
  for (int k = 0; k < n - 1; ++k) {
    suite_kernel("scale_column")(Grid(n - 1 - k).in_groups(1), a, n, k);
    suite_kernel("update_rest")(Grid(n - 1 - k, n - 1 - k).in_groups(1, 1), a, n, k);
  }
  EXPECT_TRUE(near(a, factors, 0));
}

}  // namespace
}  // namespace omniarray::test
