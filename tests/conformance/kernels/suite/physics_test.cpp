// Simulations and transforms, against float64. Tolerances follow from the errors that OpenCL allows
// each function, in units of `epsilon`.
#include <algorithm>
#include <array>
#include <complex>
#include <numbers>

#include "fixture.hpp"
#include "particle_types.h"

namespace omniarray::test {
namespace {

OA_SUITE_CASE(NBody) {
  constexpr int n = 96, group = 32;
  constexpr double softening = 0.25;
  const auto bodies = draw_reals(4 * n, 0, 1);
  std::vector<double> expected(4 * n);
  for (int i = 0; i < 4 * n; i += 4) {
    for (int j = 0; j < 4 * n; j += 4) {
      std::array<double, 3> r{};
      for (int k = 0; k < 3; ++k) r[k] = double{bodies[j + k]} - bodies[i + k];
      const double squared = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + softening;
      for (int k = 0; k < 3; ++k) expected[i + k] += bodies[j + 3] * r[k] * std::pow(squared, -1.5);
    }
  }
  // A term is below 1.6 and is off by 16 units at most. The n sums are below 64.
  constexpr double tolerance = n * (1.6 * 16 + 64 / 4.0) * epsilon;

  const Array direct = ones({n, 4}, float32);
  suite_kernel("direct_forces")(n, in(bodies), direct, n, softening);
  EXPECT_TRUE(near(direct, expected, tolerance));
  const Array tiled = ones({n, 4}, float32);
  suite_kernel("tiled_forces")(Grid(n).in_groups(group), in(bodies), tiled, n, softening,
                               local_memory<float>(4 * group));
  EXPECT_TRUE(near(tiled, expected, tolerance));
}

OA_SUITE_CASE(BlackScholes) {
  constexpr int n = 777;
  constexpr double rate = 0.02, volatility = 0.3;
  const auto spot = draw_reals(n, 5, 30, 1);
  const auto strike = draw_reals(n, 1, 100, 2);
  const auto years = draw_reals(n, 0.25, 10, 3);
  const Array call = zeros({n}, float32);
  const Array put = zeros({n}, float32);
  suite_kernel("black_scholes")(n, in(spot), in(strike), in(years), call, put, rate, volatility);

  const auto below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  std::vector<double> calls, puts;
  for (int i = 0; i < n; ++i) {
    const double spread = volatility * std::sqrt(years[i]);
    const double present = strike[i] * std::exp(-rate * years[i]);
    const double d1 = std::log(spot[i] / present) / spread + spread / 2;
    calls.push_back(spot[i] * below(d1) - present * below(d1 - spread));
    puts.push_back(present * below(spread - d1) - spot[i] * below(-d1));
  }
  // Terms of up to 100, each with 3 units from exp, 1 from the series and a few roundings.
  constexpr double tolerance = 100 * 8 * epsilon;
  EXPECT_TRUE(near(call, calls, tolerance));
  EXPECT_TRUE(near(put, puts, tolerance));
}

OA_SUITE_CASE(FourierTransform) {
  constexpr int stages = 7, n = 1 << stages;
  const auto signal = draw_reals(2 * n, -1, 1);
  Array data = asarray(signal, {n, 2});
  for (int span = 1; span < n; span *= 2) {
    const Array next = zeros_like(data);
    suite_kernel("fft_stage")(n / 2, data, next, span);
    data = next;
  }

  std::vector<double> expected;
  for (int k = 0; k < n; ++k) {
    std::complex<double> sum;
    for (int j = 0; j < n; ++j) {
      sum += std::complex<double>(signal[2 * j], signal[2 * j + 1]) *
             std::polar(1.0, -2 * std::numbers::pi * j * k / n);
    }
    expected.insert(expected.end(), {sum.real(), sum.imag()});
  }
  // Each stage adds 8 units, of which sincos has 4, to values below 3 sqrt(n).
  EXPECT_TRUE(near(data, expected, stages * 8 * 3 * std::sqrt(n) * epsilon));
}

OA_SUITE_CASE(RaysAndTriangles) {
  // The triangle at height z has its right angle on the axis, and legs of z^2 / 4.
  constexpr int triangles = 4, side = 12;
  std::vector<float> points;
  for (int t = triangles; t >= 1; --t) {
    const auto z = static_cast<float>(t);
    points.insert(points.end(), {0, 0, z, z * z / 4, 0, z, 0, z * z / 4, z});
  }
  // No ray passes within 0.01 of an edge.
  std::vector<float> rays;
  std::vector<double> expected;
  for (int row = -2; row < side - 2; ++row) {
    for (int column = -2; column < side - 2; ++column) {
      const float x = (static_cast<float>(column) + 0.25F) / 8,
                  y = (static_cast<float>(row) + 0.25F) / 8;
      rays.insert(rays.end(), {x, y, 1});
      const double z = std::ceil(4 * (x + y));
      expected.push_back(x > 0 && y > 0 && z <= triangles ? z * std::hypot(x, y, 1.0) : -1);
    }
  }
  const Array depths = zeros({side * side}, float32);
  suite_kernel("cast_rays")(side * side, in(rays), in(points), triangles, depths);
  // Depths below 6, with 5 units from normalize and 3 from the division. Nothing cancels.
  EXPECT_TRUE(near(depths, expected, 6 * 10 * epsilon));
}

void advance(Particle& p, const Box& box) {
  for (int axis = 0; axis < 2 && p.alive != 0; ++axis) {
    const float free = p.position[axis] += box.dt * p.velocity[axis];
    const float wall = std::clamp(free, box.sides[axis].low, box.sides[axis].high);
    if (wall == free) continue;
    if (box.wall == WALL_ABSORBS) {
      p.alive = 0;
      p.id = -p.id;
    } else {
      p.position[axis] = wall - (free - wall);
      p.velocity[axis] = -p.velocity[axis];
      ++p.bounces;
    }
  }
}

auto fields(const Particle& p) {
  return std::tuple(p.alive, p.id, p.position[0], p.position[1], p.velocity[0], p.velocity[1],
                    p.bounces);
}

OA_SUITE_SAMPLE(StructsFromAHeader) {
  // Whole numbers and a step of a half, so nothing rounds.
  constexpr int n = 100;
  const auto numbers = draw<float>(4 * n, -8, 9);
  std::vector<Particle> expected;
  for (int i = 0; i < n; ++i) {
    const float* four = &numbers[4 * i];
    expected.push_back(
        {i % 9 != 0, (Identifier{1} << 40) + i, {four[0], four[1]}, {four[2], four[3]}, 0});
  }
  std::vector<Particle> particles = expected;
  for (const Wall wall : {WALL_REFLECTS, WALL_REFLECTS, WALL_ABSORBS}) {
    const Box box = {{{-8, 9}, {-10, 8}}, wall, 0.5};
    suite_kernel("move_particles")(n, inout(particles), by_value(box));
    for (Particle& p : expected) advance(p, box);
  }
  for (int i = 0; i < n; ++i) ASSERT_EQ(fields(particles[i]), fields(expected[i]));
}

}  // namespace
}  // namespace omniarray::test
