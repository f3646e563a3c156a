// oa-matmul: the product of two square matrices, by two kernels and as array code.
#include <fmt/core.h>

#include <omniarray/omniarray.hpp>
#include <random>

#include "common/comparison.hpp"
#include "embedded/matmul.cl.hpp"

namespace oa = omniarray;
using apps::Phase;

namespace {

using Matrix = std::vector<float>;

constexpr int tile = 16;

struct Problem {
  std::int64_t n;
  Matrix a;
  Matrix b;
  Matrix product;
};

/// Small whole numbers: no order of summing rounds, so every method must give the same values.
Matrix random_matrix(std::int64_t n, std::mt19937& random) {
  Matrix matrix(n * n);
  for (float& value : matrix) value = static_cast<float>(random() % 17) - 8;
  return matrix;
}

apps::Timing with_plain_loop(Problem& problem) {
  const std::int64_t n = problem.n;
  apps::Stopwatch watch;
  Matrix& c = problem.product;
  c.resize(n * n);
  watch.end(Phase::arrays);
  // In this order the inner loop runs along rows, so the compiler vectorises it.
  for (std::int64_t row = 0; row < n; ++row) {
    for (std::int64_t k = 0; k < n; ++k) {
      const float factor = problem.a[row * n + k];
      for (std::int64_t column = 0; column < n; ++column) {
        c[row * n + column] += factor * problem.b[k * n + column];
      }
    }
  }
  watch.end(Phase::execution);
  return watch.finish();
}

/// Times `multiply`, from the upload of its operands to the check of its result.
void time_product(const Problem& problem, apps::Stopwatch& watch,
                  const std::function<oa::Array(const oa::Array&, const oa::Array&)>& multiply) {
  const oa::Array a = oa::asarray(problem.a, {problem.n, problem.n});
  const oa::Array b = oa::asarray(problem.b, {problem.n, problem.n});
  watch.end(Phase::arrays);
  const oa::Array c = multiply(a, b);
  c.wait();
  watch.end(Phase::execution);
  const Matrix product = c.to_vector<float>();
  watch.end(Phase::read_back);
  watch.verify([&] { return product == problem.product; });
}

apps::Timing with_kernel(const Problem& problem, const std::string& name) {
  apps::Stopwatch watch(name + " kernel");
  {
    const oa::KernelSource source(
        std::string(embedded::matmul_cl),
        {.options = fmt::format("-D TILE={}", tile), .file_name = "matmul.cl"});
    const oa::GridKernel kernel = source.kernel(name);
    // Some drivers finish compiling at the first launch, so there is one with nothing to do.
    kernel(oa::Grid(tile, tile).in_groups(tile, tile), 0, nullptr, nullptr, nullptr);
    watch.end(Phase::compile);

    time_product(problem, watch, [&](const oa::Array& a, const oa::Array& b) {
      const std::int64_t side = (problem.n + tile - 1) / tile * tile;
      oa::Array c = oa::zeros_like(a);
      kernel(oa::Grid(side, side).in_groups(tile, tile), problem.n, a, b, oa::out(c));
      return c;
    });
  }
  return watch.finish();
}

apps::Timing with_arrays(const Problem& problem) {
  apps::Stopwatch watch("array code");
  time_product(problem, watch, [](const oa::Array& a, const oa::Array& b) {
    return oa::sum(oa::expand_dims(a, 2) * b, 1);  // the n^3 products are never stored
  });
  return watch.finish();
}

apps::Results run(std::int64_t n) {
  std::mt19937 random(1);
  Problem problem{n, random_matrix(n, random), random_matrix(n, random)};
  return {fmt::format("The product of two float32 matrices of {0} x {0}", n),
          {with_plain_loop(problem), with_kernel(problem, "naive"), with_kernel(problem, "tiled"),
           with_arrays(problem)}};
}

}  // namespace

int main(int argc, char** argv) {
  return apps::run_command(
      {.program = "oa-matmul",
       .description = "Multiplies matrices with a naive kernel, a tiled kernel and array code.",
       .size_help = "The number of rows and columns",
       .default_sizes = {10, 128, 1028},
       .min_size = 1,
       .max_size = 16384,
       .run = run},
      argc, argv);
}
