// Stencils, filters and pictures. Weights are small binary fractions, so results are exact.
#include <algorithm>
#include <array>

#include "fixture.hpp"

namespace omniarray::test {
namespace {

OA_SUITE_CASE(FivePointStencil) {
  constexpr int width = 67, height = 13;
  std::vector<double> expected = draw<double>(width * height, 0, 100);
  Array heat = asarray(std::vector<float>(expected.begin(), expected.end()));
  for (int step = 0; step < 3; ++step) {
    const Array next = heat.copy();
    suite_kernel("five_point")({width, height}, heat, next, width, height);
    heat = next;

    const std::vector<double> old = expected;
    for (int i = width; i < width * (height - 1); ++i) {
      if (i % width == 0 || i % width == width - 1) continue;
      expected[i] = old[i] / 2 + (old[i - 1] + old[i + 1] + old[i - width] + old[i + width]) / 8;
    }
  }
  EXPECT_TRUE(near(heat, expected, 0));
}

OA_SUITE_CASE(SevenPointStencil) {
  constexpr int nx = 22, ny = 8, nz = 6;
  const auto old = draw<float>(nx * ny * nz, 0, 100);
  const Array next = zeros({nz, ny, nx}, float32);
  suite_kernel("seven_point")(Grid(nx - 2, ny - 2, nz - 2).from(1, 1, 1).in_groups(5, 3, 2),
                              in(old), next, nx, ny);

  std::vector<double> expected(old.size());
  for (int z = 1; z < nz - 1; ++z) {
    for (int y = 1; y < ny - 1; ++y) {
      for (int x = 1; x < nx - 1; ++x) {
        const int i = (z * ny + y) * nx + x;
        for (const int stride : {1, nx, nx * ny})
          expected[i] += (old[i - stride] + old[i + stride]) / 8;
        expected[i] += old[i] / 4;
      }
    }
  }
  EXPECT_TRUE(near(next, expected, 0));
}

OA_SUITE_CASE(Convolution) {
  constexpr int width = 35, height = 11, radius = 2, side = 2 * radius + 1;
  const auto image = draw<float>(width * height, 0, 256, 1);
  const auto weights = draw<float>(side * side, -8, 9, 2);
  const Array result = zeros({height, width}, float32);
  suite_kernel("convolve")({width, height}, in(image), in(weights), result);

  std::vector<double> expected(image.size());
  for (int i = 0; i < width * height; ++i) {
    for (int k = 0; k < side * side; ++k) {
      const int x = std::clamp(i % width + k % side - radius, 0, width - 1);
      const int y = std::clamp(i / width + k / side - radius, 0, height - 1);
      expected[i] += weights[k] * image[y * width + x];
    }
  }
  EXPECT_TRUE(near(result, expected, 0));
}

OA_SUITE_SAMPLE(SharpenWithSaturation) {
  constexpr int width = 30, height = 9, row = 4 * (width + 2);
  constexpr std::array<float, 4> gain = {1, 0.5, 2, 0.25};
  const auto picture = draw<std::uint8_t>(row * (height + 2), 0, 256);
  const Array result = zeros({height, width, 4}, uint8);
  suite_kernel("sharpen")({width, height}, in(picture), result, by_value(gain));

  std::vector<double> expected;
  for (int i = 0; i < width * height; ++i) {
    for (const auto& [channel, lift] : {std::pair{2, 10}, {1, 20}, {0, 0}, {3, 0}}) {
      const std::uint8_t* at = &picture[(i / width + 1) * row + 4 * (i % width + 1) + channel];
      const double sum = 2 * *at - (at[-4] + at[4] + at[-row] + at[row]) / 4.0;
      expected.push_back(
          std::min(std::max(std::nearbyint(sum * gain[channel]), 0.0) + lift, 255.0));
    }
  }
  EXPECT_TRUE(near(result, expected, 0));
}

OA_SUITE_CASE(Mandelbrot) {
  constexpr int width = 64, height = 40, limit = 500;
  constexpr std::array<float, 2> corner = {-0.76F, 0.08F};
  constexpr float pixel = 0.0007F;
  std::vector<int> counts(width * height);
  suite_kernel("mandelbrot")({width / 4, height}, out(counts), by_value(corner), pixel, limit);

  std::vector<int> expected;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float cr = corner[0] + pixel * static_cast<float>(x);
      const float ci = corner[1] + pixel * static_cast<float>(y);
      int count = 0;
      for (float zr = 0, zi = 0; count < limit && zr * zr + zi * zi <= 4; ++count) {
        const float real = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = real;
      }
      expected.push_back(count);
    }
  }
  EXPECT_EQ(counts, expected);
}

}  // namespace
}  // namespace omniarray::test
