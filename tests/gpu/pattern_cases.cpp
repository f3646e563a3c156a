// Pattern kernels on each schedule. Sizes are odd, so that tiles, batches and shares all end short.
#include <fmt/core.h>

#include <numeric>
#include <omniarray/omniarray.hpp>

#include "cases.hpp"

namespace omniarray::test {
namespace {

using Run = std::function<Expectations()>;

// Functions x -> a * x + b, which do not commute. The names are also those of the skeletons' own
// variables.
std::string affine_preamble(int alignment) {
  return fmt::format(R"(
    typedef struct __attribute__((aligned({}))) {{ uint a, b; }} total;
    constant uint items = 1;
    enum {{ scratch, place, tile, carry, workspace, later }};
    total first(void) {{ total t = {{items, scratch}}; return t; }}
    total row(uint x) {{ total t = {{x | 1, x}}; return t; }}
    total last(total f, total g) {{ total t = {{f.a * g.a, f.b * g.a + g.b}}; return t; }})",
                     alignment);
}

Model words(const Shape& shape) { return Model::sample(uint32, shape, 1, 0, 1000); }

Run axpy(const Shape& shape, bool transposed) {
  return [=]() -> Expectations {
    const Model x = Model::sample(float32, transposed ? Shape{shape[1], shape[0]} : shape, 1);
    const Model y = Model::sample(float32, shape, 2);
    const Array sums = y.upload();
    const Array positions = zeros(shape, int32);
    ElementwiseKernel("float a, const float* x, float* y, int* at", "y[i] += a * x[i]; at[i] = i;")(
        3, transposed ? permute_dims(x.upload(), {1, 0}) : x.upload(), sums, positions);
    const Model view = transposed ? x.permute_dims({1, 0}) : x;
    std::vector<Real> values = y.values();
    std::vector<Real> numbers(values.size());
    for (std::int64_t i = 0; i < y.size(); ++i) {
      values[i] += 3 * view[i];
      numbers[i] = i;
    }
    return {{sums, {float32, shape, values}}, {positions, {int32, shape, numbers}}};
  };
}

Expectations histogram() {
  const Model x = Model::sample(int32, {70001}, 1, 0, 6);
  const Array counts = zeros({7}, int32);
  ElementwiseKernel("const int* x, int* counts", "atomic_inc(&counts[x[i]]);")(x.upload(), counts);
  std::vector<Real> expected(7);
  for (const Real key : x.values()) ++expected[static_cast<int>(key)];
  return {{counts, {int32, expected}}};
}

// The sum less the greatest, through a struct.
Run spread(const Shape& shape, int axis, int alignment) {
  return [=]() -> Expectations {
    const Model x = Model::sample(int32, shape, 1);
    const ReductionKernel kernel(
        {.parameters = "const int* x",
         .type = "pair",
         .neutral = "make(0, INT_MIN)",
         .map = "make(x[i], x[i])",
         .reduce = "make(a.sum + b.sum, max(a.most, b.most))",
         .finish = "a.sum - a.most",
         .dtype = int32,
         .axes = axis},
        {.preamble =
             fmt::format("typedef struct __attribute__((aligned({}))) {{ int sum, most; }} pair;"
                         "pair make(int sum, int most) {{ pair p = {{sum, most}}; return p; }}",
                         alignment)});
    const Model rows = axis == 1 ? x : x.permute_dims({1, 0});
    std::vector<Real> expected;
    for (std::int64_t row = 0; row < rows.shape()[0]; ++row) {
      const std::vector<Real> values = rows.at({row}).values();
      expected.push_back(std::reduce(values.begin(), values.end()) - std::ranges::max(values));
    }
    return {{kernel(x.upload()), {int32, expected}}};
  };
}

struct AffineScan {
  Shape shape;
  int axis = 1;
  int alignment = 4;
  bool exclusive = false;
  bool segmented = false;

  Expectations operator()() const {
    const Model x = words(shape);
    const Array array = x.upload();
    ScanKernel({.parameters = "uint* x",
                .type = "total",
                .neutral = "first()",
                .map = "row(x[i])",
                .combine = "last(a, b)",
                .segment_start = segmented ? "x[i] == 7" : "",
                .store = "x[i] = item.b;",
                .exclusive = exclusive,
                .axis = axis},
               {.preamble = affine_preamble(alignment)})(array);
    std::vector<Real> expected(x.size());
    std::vector<std::uint32_t> totals(shape[1 - axis]);
    for (std::int64_t i = 0; i < x.size(); ++i) {
      std::uint32_t& total = totals[axis == 1 ? i / shape[1] : i % shape[1]];
      const auto word = static_cast<std::uint32_t>(x[i]);
      const std::uint32_t before = segmented && word == 7 ? 0 : total;
      total = before * (word | 1) + word;
      expected[i] = exclusive ? before : total;
    }
    return {{array, {uint32, shape, expected}}};
  }
};

// A store with effects, and no output of the usual kind.
Expectations compaction() {
  const Model x = words({70001});
  std::vector<Real> expected = x.values();
  std::erase_if(expected, [](Real word) { return word >= 500; });
  const Array kept = zeros({std::ssize(expected)}, uint32);
  ScanKernel({.parameters = "const uint* x, uint* kept",
              .type = "int",
              .neutral = "0",
              .map = "x[i] < 500",
              .combine = "a + b",
              .store = "if (x[i] < 500) kept[item - 1] += x[i];"})(x.upload(), kept);
  return {{kept, {uint32, expected}}};
}

}  // namespace

const std::vector<ScheduleCase>& pattern_cases() {
  static const std::vector<ScheduleCase> cases{
      {"Axpy", "map", axpy({70001}, false)},
      {"AxpyOfATranspose", "map", axpy({261, 131}, true)},
      {"OnlyEffects", "map", histogram},
      {"FewLongColumns", "map", spread({43, 5004}, 0, 4)},
      {"OneLongRow", "reduce", spread({1, 200003}, 1, 16)},
      {"ColumnsOfLargeTotals", "reduce", spread({70001, 3}, 0, 64)},
      {"OneLongScan", "scan", AffineScan{.shape = {1, 200003}}},
      {"ExclusiveScanOfLargeTotals", "scan",
       AffineScan{.shape = {70001, 3}, .axis = 0, .alignment = 64, .exclusive = true}},
      {"SegmentedScanOfRows", "scan", AffineScan{.shape = {3, 70004}, .segmented = true}},
      {"Compaction", "scan", compaction},
  };
  return cases;
}

}  // namespace omniarray::test
