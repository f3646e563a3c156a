// matmul and tensordot, through the device's library and as a program.
#include <fmt/format.h>

#include <thread>

#include "support/backends.hpp"
#include "support/capabilities.hpp"
#include "support/checks.hpp"
#include "support/layouts.hpp"
#include "support/products.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace omniarray::test {
namespace {

constexpr ProductOptions library = {.method = ProductMethod::library};
constexpr ProductOptions portable = {.method = ProductMethod::portable};

struct Pair {
  Shape a;
  Shape b;
};

std::int64_t library_launches(const ProfileReport& report) {
  std::int64_t count = 0;
  for (const ProfileRow& row : report.kernels)
    count += row.name.starts_with("matmul") ? row.count : 0;
  return count;
}

class Products : public BackendTest {
 protected:
  /// Why there is no library to use; empty if there is one. This runs nothing.
  static std::string lack_of_library(DType dtype = float32) {
    try {
      matmul(ones({2, 2}, dtype), ones({2, 2}, dtype), library);
      return {};
    } catch (const DeviceError& error) {
      return error.what();
    }
  }

  /// CLBlast takes a CPU driver ten seconds to build for each type, and again for batches.
  [[nodiscard]] bool can_afford_library() const {
    return exhaustive() || device().backend() != "opencl" ||
           device().info().kind != DeviceKind::cpu;
  }

  /// The library if there is one, since it compiles nothing for a new case, and the portable
  /// version once in `period` calls.
  std::vector<ProductOptions> methods(int period = 1, DType dtype = float32) {
    std::vector<ProductOptions> chosen;
    if (sampled(period)) chosen.push_back(portable);
    if (can_afford_library() && lack_of_library(dtype).empty()) chosen.push_back(library);
    return chosen;
  }

  void expect_product(const Twin& a, const Twin& b, int period = 1, Tolerance tolerance = {}) {
    const std::vector<ProductOptions> chosen = methods(period, a.model.dtype());
    if (chosen.empty()) return;
    const Model expected = expected_matmul(a.model, b.model);
    for (const ProductOptions options : chosen) {
      EXPECT_TRUE(matches(matmul(a.array, b.array, options), expected, tolerance))
          << describe(a.model.dtype(), a.model.shape()) << " by "
          << describe(b.model.dtype(), b.model.shape())
          << (options.method == ProductMethod::library ? " in the library" : " as a program");
    }
  }

  void expect_products(const std::vector<Pair>& shapes, int period) {
    for (const auto& [a, b] : shapes) {
      expect_product(Twin(Model::sample(float32, a, 1)), Twin(Model::sample(float32, b, 2)),
                     period);
    }
  }
};
OA_INSTANTIATE_FOR_BACKENDS(Products);

TEST_P(Products, VectorsAndMatricesFollowNumPy) {
  EXPECT_TRUE(
      holds(matmul(reshape(arange(6), {2, 3}), reshape(arange(6), {3, 2})), {10, 13, 28, 40}));
  expect_products({{{7}, {7}},
                   {{5, 7}, {7}},
                   {{7}, {7, 3}},
                   {{5, 7}, {7, 3}},
                   {{1, 1}, {1, 1}},
                   {{5, 1}, {1, 3}},
                   {{1, 70}, {70, 1}},
                   {{33, 65}, {65, 17}}},
                  3);
}

TEST_P(Products, BatchesBroadcast) {
  expect_products({{{4, 5, 7}, {4, 7, 3}},
                   {{4, 5, 7}, {7, 3}},
                   {{5, 7}, {4, 7, 3}},
                   {{4, 5, 7}, {7}},
                   {{7}, {2, 4, 7, 3}},
                   {{4, 1, 7}, {1, 7, 3}},
                   {{2, 1, 5, 7}, {4, 7, 3}},
                   {{2, 3, 4, 5, 7}, {2, 1, 4, 7, 3}},
                   {{2, 3, 4, 5, 7}, {2, 1, 1, 7, 3}},
                   {{1000, 3, 3}, {1000, 3, 3}}},
                  3);
}

TEST_P(Products, AnEmptySumIsZero) {
  expect_products({{{0}, {0}},
                   {{3, 0}, {0, 4}},
                   {{0, 3}, {3, 4}},
                   {{3, 4}, {4, 0}},
                   {{0, 3, 4}, {4, 2}},
                   {{1, 3, 4}, {0, 4, 2}}},
                  1);
}

TEST_P(Products, TakeTheMostAxesThatAnArrayMayHave) {
  Shape shape(30, 1);
  shape.insert(shape.end(), {3, 3});
  shape[4] = 2;
  expect_products({{shape, {3, 3}}}, 1);
}

TEST_P(Products, IntegersWrapAndBoolsAddAsOr) {
  for (const DType dtype :
       cases<DType>({bool_, int8, uint64}, {int16, int32, int64, uint8, uint16, uint32})) {
    const std::vector<Real> edges = edge_values(dtype);
    const Model picks = Model::sample(int32, {9, 6}, 1, 0, static_cast<int>(edges.size()) - 1);
    std::vector<Real> values;
    for (const Real pick : picks.values()) values.push_back(edges[static_cast<std::size_t>(pick)]);
    const Twin a(Model(dtype, picks.shape(), values));
    const Twin b = a.permute_dims({1, 0});
    EXPECT_TRUE(matches(matmul(a.array, b.array), expected_matmul(a.model, b.model)))
        << name(dtype);
  }
}

TEST_P(Products, MixedTypesArePromoted) {
  for (const DType other : cases<DType>({int8}, {bool_, int64, float64})) {
    expect_product(Twin(Model::sample(float32, {19, 40}, 1)),
                   lay_out(Model::sample(other, {3, 40, 21}, 2), Layout::broadcast));
  }
}

TEST_P(Products, FollowAnyStrides) {
  for (const auto& [a, b] : std::vector<Pair>{
           {{19, 40}, {40, 21}}, {{3, 19, 40}, {3, 40, 21}}, {{19, 40}, {40}}, {{40}, {40, 21}}}) {
    for (const Layout left : all_layouts) {
      for (const Layout right : all_layouts) {
        SCOPED_TRACE(fmt::format("{} by {}", layout_name(left), layout_name(right)));
        expect_product(lay_out(Model::sample(float32, a, 1), left),
                       lay_out(Model::sample(float32, b, 2), right), 29);
      }
    }
  }
  const Twin heads = Twin(Model::sample(float32, {2, 9, 3, 8}, 3)).permute_dims({0, 2, 1, 3});
  expect_product(heads, heads.permute_dims({0, 1, 3, 2}));
  const Twin backwards = heads.at({slice(none, none, -1)});
  expect_product(backwards.permute_dims({0, 1, 3, 2}), backwards, 17);
}

TEST_P(Products, LargeOnesAreCutWithoutSeams) {
  expect_products({{{301, 130}, {130, 157}},
                   {{17, 300}, {300, 1001}},
                   {{3, 150, 90}, {3, 90, 131}},
                   {{37, 40, 50}, {37, 50, 45}},
                   {{1001, 300}, {300}},
                   {{300}, {300, 1001}},
                   {{17, 9000}, {9000, 17}},
                   {{5, 20011}, {20011, 7}},
                   {{2, 3, 16384}, {16384, 2}}},
                  4);
}

// Libraries have other kernels for this size. The oracle checks each row's sum under random
// weights.
TEST_P(Products, MillionsOfElementsAreRight) {
  if (!can_afford_library()) GTEST_SKIP() << "it would take CLBlast half a minute";
  if (const std::string cause = lack_of_library(); !cause.empty()) {
    return skip_for_lack_of("matmul", cause);
  }
  const Twin a(Model::sample(float32, {1201, 1003}, 1));
  const Twin b = lay_out(Model::sample(float32, {1003, 1105}, 2), Layout::offset);
  const Model weights = Model::sample(float64, {1105}, 3, 1, 1000);
  const Profile pauses_the_poison;
  Model::filled(float32, {1201, 1105}, not_a_number).upload().wait();
  const Model product = Model::download(matmul(a.array, b.array, library));
  EXPECT_EQ(expected_matmul(product, weights).values(),
            expected_matmul(a.model, expected_matmul(b.model, weights)).values());
}

TEST_P(Products, AMatrixMeetsItsOwnTranspose) {
  for (const DType dtype : cases<DType>({float32}, {float64})) {
    const Twin x(Model::sample(dtype, {2, 211, 130}, 1));
    const Twin first = x.at({0});
    expect_product(first, first.permute_dims({1, 0}), 5);
    expect_product(first.permute_dims({1, 0}), first, 5);
    expect_product(x, x.permute_dims({0, 2, 1}), 5);
    expect_product(first, x.at({1}).permute_dims({1, 0}), 5);
  }
}

TEST_P(Products, ComplexFactorsAreNotConjugated) {
  for (const DType part : cases<DType>({float32}, {float64})) {
    const Twin re(Model::sample(part, {2, 70, 90}, 1));
    const Twin im(Model::sample(part, {2, 70, 90}, 2));
    const Array z = make_complex(re.array, im.array);
    z.wait();
    // With their own transposes; stepped, by an offset view; a matrix by a vector; two vectors.
    const std::vector<std::pair<std::vector<Index>, std::vector<Index>>> views = {
        {{slice()}, {slice()}},
        {{0, slice(), slice(none, none, -2)}, {1, slice(3, 48), slice(1, 20)}},
        {{1}, {0, slice(), 5}},
        {{1, 2}, {0, slice(), 5}}};
    for (const auto& [rows, columns] : views) {
      const auto left = [&rows = rows](const auto& x) { return x.at(rows); };
      const auto right = [&columns = columns](const Twin& x) {
        return x.permute_dims({0, 2, 1}).model.at(columns);
      };
      const auto combine = [&](const Twin& first, const Twin& second, Real sign) {
        const Model x = expected_matmul(left(re.model), right(first));
        const Model y = expected_matmul(left(im.model), right(second));
        std::vector<Real> values = x.values();
        for (std::int64_t i = 0; i < y.size(); ++i) values[i] += sign * y[i];
        return Model(part, x.shape(), values);
      };
      for (const ProductOptions options : methods(2, z.dtype())) {
        const Array product = matmul(left(z), matrix_transpose(z).at(columns), options);
        product.wait();
        EXPECT_TRUE(matches(real(product), combine(re, im, -1)));
        EXPECT_TRUE(matches(imag(product), combine(im, re, 1)));
      }
    }
  }
}

TEST_P(Products, ComplexFactorsArePromotedAndSummedInChunks) {
  constexpr int length = 20011;
  const Array z = make_complex(ones({2, length}, float32), full({2, length}, -2, float32));
  const Array x = full({length, 3}, 3, int8);
  for (const ProductOptions options : methods(1, complex64)) {
    const Array product = matmul(z, x, options);
    EXPECT_TRUE(matches(real(product), Model::filled(float32, {2, 3}, 3 * length)));
    EXPECT_TRUE(matches(imag(product), Model::filled(float32, {2, 3}, -6 * length)));
  }
  EXPECT_EQ((matmul(z[{slice(), slice(0, 0)}], x[slice(0, 0)]).dtype()), complex64);
}

TEST_P(Products, SharedMemoryIsReadAtTheCall) {
  if (!device().offers("wrapping")) return skip_for_lack_of("wrapping");
  for (const ProductOptions options : methods()) {
    std::vector<float> values(33UL * 33, 2);
    const Array x = wrap(values, {33, 33});
    const Array square = matmul(x, x, options);
    values[0] = 100;
    EXPECT_TRUE(matches(square, Model::filled(float32, {33, 33}, 132)));
  }
}

// Factors with ten bits, as in TF32, would be off by about 0.003.
TEST_P(Products, KeepEveryBitOfTheirFactors) {
  expect_product(Twin(Model::noise(float32, {128, 256}, 1)),
                 Twin(Model::noise(float32, {256, 128}, 2)), 1, {.absolute = 5e-5});
  if (!device().supports(float64)) return;
  expect_product(Twin(Model::noise(float64, {128, 256}, 1)),
                 Twin(Model::noise(float64, {256, 128}, 2)), 1, {.absolute = 1e-13});
}

TEST_P(Products, LongFloat32SumsStayAccurate) {
  const Twin x(Model::noise(float32, {1000003, 2}, 1, 0.5, 1));
  expect_product(x.permute_dims({1, 0}), x, 1, accurate_sum);
  const Twin column = x.at({slice(), 0});
  expect_product(column, column, 1, accurate_sum);
}

TEST_P(Products, NaNAndInfinitySpreadAlongTheirRowsAndColumns) {
  const Model a = Model::sample(float32, {33, 65}, 1);
  const Model b = Model::sample(float32, {65, 17}, 2);
  a.at({3, 5}).assign(Model::filled(float32, {}, not_a_number));
  a.at({7}).assign(Model::filled(float32, {}, 0));
  b.at({64, 16}).assign(Model::filled(float32, {}, infinity));
  expect_product(Twin(a), Twin(b));
  expect_product(Twin(a.at({7})), Twin(b), 5);
  expect_product(Twin(a), Twin(b.at({slice(), 16})), 5);
}

TEST_P(Products, IgnoreWhatTheirMemoryHeld) {
  for (const Pair& shapes : std::vector<Pair>{{{33, 33}, {33, 33}},
                                              {{3, 33, 33}, {3, 33, 33}},
                                              {{200, 200}, {200, 200}},
                                              {{200, 33}, {33}}}) {
    const Twin a(Model::sample(float32, shapes.a, 1));
    const Twin b(Model::sample(float32, shapes.b, 2));
    const Model expected = expected_matmul(a.model, b.model);
    const Model stale = Model::filled(float32, expected.shape(), not_a_number);
    for (const ProductOptions options : methods(3)) {
      const Profile pauses_the_poison;
      stale.upload().wait();
      EXPECT_TRUE(matches(matmul(a.array, b.array, options), expected));
    }
  }
}

TEST_P(Products, IgnoreTheCallersFlushToZero) {
#if defined(__x86_64__)
  if (!device().info().exact_float32) GTEST_SKIP() << "the device has no subnormal numbers";
  const Array x = Model::filled(float32, {200, 200}, 0x1p-70).upload();
  for (const ProductOptions options : methods()) {
    const unsigned saved = _mm_getcsr();
    _mm_setcsr(saved | 0x8040);  // for results and for operands
    const Array square = matmul(x, x, options);
    square.wait();
    _mm_setcsr(saved);
    EXPECT_TRUE(matches(square, Model::filled(float32, {200, 200}, 200 * 0x1p-140)));
  }
#else
  GTEST_SKIP() << "the mode is set as on x86-64";
#endif
}

TEST_P(Products, SeeTheirOperandsAsTheyWere) {
  for (const ProductOptions options : methods()) {
    const Model before = Model::sample(float32, {33, 33}, 1);
    const Array x = before.upload();
    const Array square = matmul(x, x, options);
    x[0] = 0;
    EXPECT_TRUE(matches(square, expected_matmul(before, before)));
    x.assign(before.upload());
    x[slice(1, none)] = matmul(x[slice(0, -1)], x, options);
    EXPECT_TRUE(matches(x[slice(1, none)], expected_matmul(before.at({slice(0, -1)}), before)));
  }
}

TEST_P(Products, ThreadsMultiplyAtOnce) {
  const Twin x(Model::sample(float32, {150, 150}, 1));
  const Model expected = expected_matmul(x.model, x.model);
  const ProductOptions options = methods().back();
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 3; ++round) {
        EXPECT_TRUE(matches(matmul(x.array, x.array, options), expected));
      }
    });
  }
}

TEST_P(Products, ThePortableVersionStoresNoTable) {
  const Array x = Model::sample(int32, {150, 150}, 1).upload();
  const Profile profile;
  matmul(x, x.T()).wait();
  const ProfileReport report = profile.report();
  EXPECT_EQ(report.launches, 1);
  EXPECT_EQ(library_launches(report), 0);
  EXPECT_LT(report.peak_bytes, 2 * 150 * 150 * 4);

  const Array z = astype(x, complex64);
  z.wait();
  const Profile of_complex;
  matmul(z, z.T(), portable).wait();
  EXPECT_LT(of_complex.report().peak_bytes, 3 * 150 * 150 * 8);
}

TEST_P(Products, AMatrixByAVectorFusesWithItsNeighbours) {
  const Array a = Model::filled(float32, {150, 150}, 1).upload();
  const Array x = Model::filled(float32, {150}, 2).upload();
  const Array residual = x - matmul(a * 3, x);
  const Profile profile;
  EXPECT_TRUE(matches(residual, Model::filled(float32, {150}, -898)));
  EXPECT_EQ(profile.report().launches, 1);
}

TEST_P(Products, TheLibraryReadsViewsInPlace) {
  if (const std::string cause = lack_of_library(); !cause.empty()) {
    return skip_for_lack_of("matmul", cause);
  }
  const Twin x(Model::sample(float32, {50, 60}, 1));
  const Twin a = x.at({slice(1, none, 2), slice(3, 43)});
  const Twin b = x.permute_dims({1, 0}).at({slice(10, 50), slice(5, none)});
  const Profile profile;
  EXPECT_TRUE(matches(matmul(a.array, b.array, library), expected_matmul(a.model, b.model)));
  const ProfileReport report = profile.report();
  EXPECT_EQ(report.launches, 1);
  EXPECT_EQ(library_launches(report), 1);
}

// The operand is never stored, so this takes no memory.
TEST_P(Products, StridesBeyondAnIntAreLeftToAProgram) {
  const Array wide = ones({64, (std::int64_t{1} << 31) + 64}, float32)[{slice(), slice(0, 64)}];
  EXPECT_TRUE(matches(matmul(wide, wide), Model::filled(float32, {64, 64}, 64)));
  if (!device().offers("matmul")) return;
  OA_EXPECT_ERROR(matmul(wide, wide, library), DeviceError, "matmul");
}

TEST_P(Products, TensordotSumsOverTheChosenAxes) {
  const Twin a(Model::sample(float32, {3, 4, 5}, 1));
  const Twin b(Model::sample(float32, {4, 5, 6}, 2));
  const Model expected = expected_matmul(a.model.reshape({3, 20}), b.model.reshape({20, 6}));
  for (const ProductOptions options : methods()) {
    EXPECT_TRUE(matches(tensordot(a.array, b.array, 2, options), expected));
    EXPECT_TRUE(matches(tensordot(b.array, a.array, {1, 0}, {-1, 1}, options),
                        expected.permute_dims({1, 0})));
  }
  const Array x = reshape(arange(4), {2, 2});
  EXPECT_TRUE(matches(tensordot(x, x), Model(int64, {}, {14})));
  EXPECT_TRUE(matches(tensordot(x, x, 0, 0), Model(int64, {2, 2}, {4, 6, 6, 10})));
  EXPECT_TRUE(matches(tensordot(x[1], x, 0), Model(int64, {2, 2, 2}, {0, 2, 4, 6, 0, 3, 6, 9})));
  EXPECT_TRUE(matches(tensordot(zeros({2, 0}, int32), zeros({0, 3, 1}, int32), 1),
                      Model::filled(int32, {2, 3, 1}, 0)));
}

TEST_P(Products, MistakesAreNamed) {
  const Array x = zeros({3, 4}, int32);
  OA_EXPECT_ERROR((matmul(x, zeros({5, 2}))), ShapeError,
                  "matmul: shapes (3, 4) and (5, 2) do not match: 4 != 5");
  OA_EXPECT_ERROR((matmul(zeros({3, 1}), x)), ShapeError, "1 != 3");
  OA_EXPECT_ERROR((matmul(x, x[{0, 0}])), ShapeError, "matmul", "()", "multiply");
  OA_EXPECT_ERROR((matmul(zeros({2, 3, 3}), zeros({5, 3, 3}))), ShapeError, "matmul", "broadcast");
  OA_EXPECT_ERROR((matmul(zeros({1LL << 40, 1}), zeros({1, 1LL << 40}))), ShapeError, "too many");
  OA_EXPECT_ERROR(matmul(x, x.T(), library), DeviceError, "matmul", "int32");
  OA_EXPECT_ERROR(tensordot(x, x, 3), AxisError, "tensordot", "3 axes");
  OA_EXPECT_ERROR(tensordot(x, x, -1), AxisError, "tensordot", "-1");
  OA_EXPECT_ERROR(tensordot(x, x, 1), ShapeError, "tensordot", "(4,) and (3,)");
  OA_EXPECT_ERROR((tensordot(x, x, {0, 1}, 0)), ShapeError, "(3, 4) and (3,)");
  OA_EXPECT_ERROR((tensordot(x, x, {0, -2}, {0, 1})), AxisError, "twice");
  OA_EXPECT_ERROR(tensordot(x, x, 2, 0), AxisError, "out of range");
}

}  // namespace
}  // namespace omniarray::test
