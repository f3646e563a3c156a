// The unique functions and isin, against maps and plain searches.
#include <algorithm>
#include <cmath>
#include <map>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"

namespace omniarray::test {
namespace {

/// Cycles through `values`, out of order.
Model mixture(DType dtype, const std::vector<Real>& values, const Shape& shape) {
  std::vector<Real> elements(element_count(shape));
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] = values[(i * i / 3 + i) % values.size()];
  }
  return {dtype, shape, elements};
}

void check_unique(const Twin& x) {
  SCOPED_TRACE(describe(x.model.dtype(), x.model.shape()));
  // A NaN's key is its position, which puts it last and keeps it apart.
  std::map<std::pair<std::int64_t, Real>, std::vector<std::int64_t>> groups;
  for (std::int64_t i = 0; i < x.model.size(); ++i) {
    const bool is_nan = std::isnan(x.model[i]);
    groups[{is_nan ? i : -1, is_nan ? 0 : x.model[i]}].push_back(i);
  }
  std::vector<Real> values;
  std::vector<Real> indices;
  std::vector<Real> counts;
  std::vector<Real> inverse(x.model.size());
  for (const auto& [key, members] : groups) {
    for (const std::int64_t i : members) inverse[i] = values.size();
    values.push_back(x.model[members.front()]);
    indices.push_back(members.front());
    counts.push_back(members.size());
  }

  const UniqueAll all = unique_all(x.array);
  const UniqueCounts counted = unique_counts(x.array);
  const UniqueInverse inverted = unique_inverse(x.array);
  for (const Array& found : {unique_values(x.array), all.values, counted.values, inverted.values}) {
    EXPECT_TRUE(matches(found, Model(x.model.dtype(), values), {.signed_zeros = true}));
  }
  for (const Array& found : {all.counts, counted.counts}) {
    EXPECT_TRUE(matches(found, Model(int64, counts)));
  }
  for (const Array& found : {all.inverse_indices, inverted.inverse_indices}) {
    EXPECT_TRUE(matches(found, Model(int64, x.model.shape(), inverse)));
  }
  EXPECT_TRUE(matches(all.indices, Model(int64, indices)));
}

void check_isin(const Twin& x, const Model& candidates) {
  SCOPED_TRACE(describe(x.model.dtype(), x.model.shape()) + " in " +
               describe(candidates.dtype(), candidates.shape()));
  const std::vector<Real> listed = candidates.values();
  std::vector<Real> expected(x.model.size());
  for (std::int64_t i = 0; i < x.model.size(); ++i) {
    expected[i] = std::find(listed.begin(), listed.end(), x.model[i]) != listed.end() ? 1 : 0;
  }
  EXPECT_TRUE(matches(isin(x.array, candidates.upload()), Model(bool_, x.model.shape(), expected)));
}

OA_BACKEND_SUITE(Sets);

TEST_P(Sets, UniqueOnTheEdgesOfEachType) {
  for (const DType dtype : cases<DType>({float32}, all_dtypes)) {
    if (!device().supports(dtype)) continue;
    check_unique(Twin(mixture(dtype, edge_values(dtype), {30, 101})));
  }
}

TEST_P(Sets, UniqueOfEachLayoutAndOfFewElements) {
  for (const Layout layout : cases<Layout>({}, all_layouts)) {
    check_unique(lay_out(Model::sample(int32, {300, 250}, 1, -9000, 9000), layout));
  }
  for (const Shape& shape : cases<Shape>({{2, 0}, {}}, {{0}, {1}, {2}})) {
    check_unique(Twin(Model::filled(float32, shape, -0.0)));
  }
}

// Every pair is compared up to 16 elements on a side, or 65536 pairs.
TEST_P(Sets, IsinOnBothSidesOfItsThresholds) {
  using Sizes = std::pair<std::int64_t, std::int64_t>;
  for (const auto& [size, count] :
       cases<Sizes>({{5000, 16}, {5000, 17}, {9, 0}},
                    {{16, 5000}, {17, 5000}, {256, 256}, {257, 256}, {0, 9}, {9, 1}})) {
    for (const DType dtype : {int32, float32}) {
      check_isin(Twin(Model::sample(dtype, {size}, 1, -99, 99)),
                 Model::sample(dtype, {count}, 2, -60, 60));
    }
  }
  for (const Layout layout : cases<Layout>({}, all_layouts)) {
    check_isin(lay_out(Model::sample(int32, {70, 50}, 1, -99, 99), layout),
               Model::sample(int32, {5, 8}, 2, -60, 60));
  }
}

// The candidates lie close together at either end of a type, for a table, or all over it.
TEST_P(Sets, IsinOnTheEdgesOfMixedTypes) {
  using Types = std::pair<DType, DType>;
  for (const auto& [own, other] :
       cases<Types>({{int64, int64}, {float32, float32}}, {{int64, uint64},
                                                           {uint64, int32},
                                                           {uint64, uint64},
                                                           {int8, uint32},
                                                           {uint32, int8},
                                                           {bool_, bool_},
                                                           {bool_, int32},
                                                           {float64, float32},
                                                           {int16, float32}})) {
    if (!device().supports(own) || !device().supports(other)) continue;
    const Twin x(mixture(own, edge_values(own), {1000}));
    check_isin(x, mixture(other, edge_values(other), {100}).at({slice(0, 70)}));
    for (const Real end : {lowest(other), highest(other)}) {
      check_isin(x, Model::filled(other, {70}, end));
    }
  }
}

TEST_P(Sets, IsinTakesNumbersAndInverts) {
  const Array x = asarray({0.1F, 2.0F, static_cast<float>(not_a_number), -0.0F});
  EXPECT_TRUE(holds(isin(x, 0.1), {1, 0, 0, 0}));
  EXPECT_TRUE(holds(isin(x, x, {.invert = true}), {0, 0, 1, 0}));
  EXPECT_TRUE(matches(isin(0, x), Model::filled(bool_, {}, 1)));
  EXPECT_TRUE(matches(isin(3, x), Model::filled(bool_, {}, 0)));
  OA_EXPECT_ERROR(isin(1, 2), Error, "isin");
}

TEST_P(Sets, ComplexNumbersGoByRealThenImaginaryPart) {
  const auto nan = static_cast<float>(not_a_number);
  const Array z = make_complex(asarray<float>({2, 1, nan, 1, 2, 1, 1, nan}),
                               asarray<float>({0, 5, 0, -3, -0.0F, nan, 5, 0}));
  const UniqueAll all = unique_all(z);
  EXPECT_TRUE(holds(real(all.values), {1, 1, 1, 2, nan, nan}));
  EXPECT_TRUE(holds(imag(all.values), {-3, 5, nan, 0, 0, 0}));
  EXPECT_TRUE(holds(all.indices, {3, 1, 5, 0, 2, 7}));
  EXPECT_TRUE(holds(all.inverse_indices, {3, 1, 4, 0, 3, 2, 1, 5}));
  EXPECT_TRUE(holds(all.counts, {1, 2, 1, 2, 1, 1}));
  EXPECT_TRUE(same_bits(unique_values(z), all.values));
  OA_EXPECT_ERROR(sort(z), TypeError, "sort", "complex64");

  const Array candidates = z[slice(1, 3)];
  EXPECT_TRUE(holds(isin(z, candidates), {0, 1, 0, 0, 0, 0, 1, 0}));
  EXPECT_TRUE(holds(isin(tile(z, {50}), tile(candidates, {100}))[slice(-8, none)],
                    {0, 1, 0, 0, 0, 0, 1, 0}));
  EXPECT_TRUE(
      holds(isin(tile(z, {50}), arange(200, float32))[slice(-8, none)], {1, 0, 0, 0, 1, 0, 0, 0}));
}

}  // namespace
}  // namespace omniarray::test
