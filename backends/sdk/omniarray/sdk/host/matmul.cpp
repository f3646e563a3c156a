#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <omniarray/sdk/host/matmul.hpp>
#include <omniarray/sdk/host/openblas.hpp>

namespace omniarray::sdk::host {
namespace {

/// The multiplications that are worth waking a thread for, and those that moving an element costs.
constexpr double work_per_thread = 1 << 20;
constexpr double work_per_element = 16;
/// The multiplications that take as long as a contended lock of OpenBLAS is held in one call.
constexpr double work_per_lock = 1 << 14;
/// With this many matrices for each thread, none is cut.
constexpr std::int64_t ample_matrices = 8;
/// Cuts fall on multiples of this, which OpenBLAS's kernels fill.
constexpr std::int64_t grain = 16;
/// With fewer multiplications than this in each matrix, the calls cost more than a program.
constexpr double min_work = 64;
/// Below this side, copying half of a symmetric result costs more than computing it.
constexpr std::int64_t min_symmetric_side = 64;

/// How each result is cut.
struct Grid {
  std::int64_t rows = 1;
  std::int64_t columns = 1;
};

std::int64_t useful_threads(const oa_product& p, int available) {
  const auto elements = static_cast<double>(p.m * p.k + p.k * p.n + p.m * p.n);
  const double work = (work_of_one(p) + elements * work_per_element) * static_cast<double>(p.batch);
  double threads = work / work_per_thread;
  if (OpenBlas::locks_when_small(p)) threads = std::min(threads, work_of_one(p) / work_per_lock);
  return static_cast<std::int64_t>(std::clamp<double>(threads, 1, available));
}

/// Whether each `b` is the transpose of its `a`.
bool is_symmetric(const oa_product& p) {
  return p.m == p.n && std::min(p.m, p.k) >= min_symmetric_side && p.a.buffer == p.b.buffer &&
         p.a.offset == p.b.offset && p.a.batch_stride == p.b.batch_stride &&
         p.a.leading == p.b.leading && p.a.is_transposed != p.b.is_transposed;
}

/// Each tile packs its own rows of `a` and columns of `b`, so the best are few and square.
Grid grid_for(const oa_product& p, std::int64_t threads) {
  const std::int64_t tiles =
      p.batch >= threads * ample_matrices ? 1 : threads / std::gcd(p.batch, threads);
  if (is_symmetric(p)) {
    // Half of the grid is computed, and tiles on the diagonal are quicker: more even that out.
    const auto side = tiles == 1 ? 1 : std::lround(std::ceil(std::sqrt(2 * tiles)));
    return {side, side};
  }
  const auto packed = [&](const Grid& grid) { return p.m * grid.columns + p.n * grid.rows; };
  Grid best{1, tiles};
  for (std::int64_t rows = 2; rows <= tiles; ++rows) {
    const Grid grid{rows, tiles / rows};
    if (tiles % rows == 0 && packed(grid) <= packed(best)) best = grid;
  }
  return best;
}

/// Where part `index` of `parts` starts.
std::int64_t cut(std::int64_t extent, std::int64_t index, std::int64_t parts) {
  return std::min((extent * index / parts + grain - 1) / grain * grain, extent);
}

void move_to(oa_matrices& matrices, std::int64_t row, std::int64_t column) {
  if (matrices.is_transposed != 0) std::swap(row, column);
  matrices.offset += row * matrices.leading + column;
}

oa_product part_of_batch(oa_product p, std::int64_t begin, std::int64_t end) {
  p.batch = end - begin;
  for (oa_matrices* matrices : {&p.a, &p.b, &p.c})
    matrices->offset += begin * matrices->batch_stride;
  return p;
}

/// Copies what a tile has above the diagonal to its mirror image. `c` is the whole matrix.
template <std::int64_t bytes>
void mirror(const oa_matrices& c, std::int64_t row, std::int64_t column, const oa_product& tile) {
  char* const first = reinterpret_cast<char*>(c.buffer) + c.offset * bytes;
  const std::int64_t leading = c.leading;
  for (std::int64_t band = row; band < row + tile.m; band += grain) {
    for (std::int64_t j = column; j < column + tile.n; ++j) {
      const std::int64_t end = std::min({band + grain, row + tile.m, j});
      for (std::int64_t i = band; i < end; ++i) {
        std::memcpy(first + (j * leading + i) * bytes, first + (i * leading + j) * bytes, bytes);
      }
    }
  }
}

/// Tiles count along the rows of the grid, and then through the batch.
void multiply_tile(const OpenBlas& blas, const oa_product& p, const Grid& grid,
                   std::int64_t index) {
  const std::int64_t matrix = index / grid.columns / grid.rows;
  const std::int64_t down = index / grid.columns % grid.rows;
  const std::int64_t across = index % grid.columns;
  const std::int64_t row = cut(p.m, down, grid.rows);
  const std::int64_t column = cut(p.n, across, grid.columns);
  const oa_product whole = part_of_batch(p, matrix, matrix + 1);
  oa_product tile = whole;
  tile.m = cut(p.m, down + 1, grid.rows) - row;
  tile.n = cut(p.n, across + 1, grid.columns) - column;
  if (tile.m == 0 || tile.n == 0) return;
  move_to(tile.a, row, 0);
  move_to(tile.b, 0, column);
  move_to(tile.c, row, column);
  if (!is_symmetric(p)) return blas.multiply(tile);

  if (down > across) return;
  down == across ? blas.multiply_upper(tile) : blas.multiply(tile);
  const std::int64_t bytes = element_bytes(p);
  (bytes == 4 ? mirror<4> : bytes == 8 ? mirror<8> : mirror<16>)(whole.c, row, column, tile);
}

}  // namespace

bool HostMultiplier::is_worthwhile(const oa_product& p) const noexcept {
  const bool is_real_dot = p.m * p.n == 1 && p.type <= OA_PRODUCT_FLOAT64;
  return !is_real_dot && p.k > 1 && work_of_one(p) >= min_work;
}

void HostMultiplier::prepare(const oa_product& product) {
  require_int_sizes(product, "OpenBLAS");
  OpenBlas::load();
}

void HostMultiplier::multiply(const oa_product& product) {
  const std::int64_t threads = useful_threads(product, workers_.count());
  const Grid grid = grid_for(product, threads);
  const std::int64_t tiles = product.batch * grid.rows * grid.columns;
  // No more threads can join in than there are items.
  const std::int64_t items = threads > 1 && threads == workers_.count() ? tiles : threads;
  workers_.run(items, [&](std::int64_t first_item, std::int64_t end_item) {
    const std::int64_t begin = tiles * first_item / items;
    const std::int64_t end = tiles * end_item / items;
    const OpenBlas blas;
    if (tiles == product.batch && !is_symmetric(product)) {
      return blas.multiply(part_of_batch(product, begin, end));
    }
    for (std::int64_t tile = begin; tile < end; ++tile) multiply_tile(blas, product, grid, tile);
  });
}

}  // namespace omniarray::sdk::host
