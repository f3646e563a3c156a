// Complex arrays: types, views, writes, arithmetic and reductions, on numbers that never round.
#include "support/complex.hpp"

#include <numbers>
#include <numeric>

#include "support/backends.hpp"

namespace omniarray::test {
namespace {

using namespace std::complex_literals;

OA_BACKEND_SUITE(ComplexArrays);

constexpr Real inf = std::numeric_limits<Real>::infinity();
constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();

Array three() { return asarray<std::complex<float>>({{1, 2}, {-3, 0}, {0, 4}}); }

template <class Function>
Complexes mapped(const Complexes& a, const Complexes& b, const Function& function) {
  Complexes results(a.size());
  std::ranges::transform(a, b, results.begin(), function);
  return results;
}

TEST_P(ComplexArrays, TypesPromoteAsInNumPy) {
  for (const DType real : all_dtypes) {
    const DType expected = promoted(real, float32) == float32 ? complex64 : complex128;
    EXPECT_EQ(result_type(real, complex64), expected) << real;
    EXPECT_EQ(result_type(complex128, real), complex128) << real;
    EXPECT_EQ(can_cast(real, complex64), expected == complex64) << real;
    EXPECT_FALSE(can_cast(complex64, real)) << real;
  }
  EXPECT_TRUE(isdtype(complex64, DTypeKind::complex_floating));
  EXPECT_TRUE(isdtype(complex128, DTypeKind::numeric));
  EXPECT_FALSE(isdtype(complex64, DTypeKind::real_floating));
  EXPECT_EQ(finfo(complex64).bits, 32);
  EXPECT_EQ(item_size(complex128), 16);

  const DType widest = device().supports(complex128) ? complex128 : complex64;
  EXPECT_EQ((three() * 2.0).dtype(), complex64);
  EXPECT_EQ((three() + 1i).dtype(), complex64);
  EXPECT_EQ((ones({1}, float32) * 1i).dtype(), complex64);
  EXPECT_EQ((ones({1}, bool_) * 1if).dtype(), widest);
  EXPECT_EQ((three() / ones({1}, int32)).dtype(), widest);
  EXPECT_EQ(concat({three(), ones({1}, int64)}).dtype(), widest);
  EXPECT_EQ(full({}, 1if).dtype(), widest);
  EXPECT_EQ(abs(three()).dtype(), float32);
  EXPECT_EQ(var(three()).dtype(), float32);
}

TEST_P(ComplexArrays, AreMadeAndRead) {
  EXPECT_TRUE(holds_complex(full({2}, 1.0 - 2i, complex64), {{1, -2}, {1, -2}}));
  EXPECT_TRUE(holds_complex(eye(2, {.dtype = complex64}), {1, 0, 0, 1}));
  EXPECT_TRUE(holds_complex(arange(3, complex64), {0, 1, 2}));
  EXPECT_TRUE(holds_complex(linspace(1i, 4.0 - 1i, 3), {{0, 1}, {2, 0}, {4, -1}}));
  EXPECT_TRUE(holds_complex(triu(full({2, 2}, 1if, complex64)), {{0, 1}, {0, 1}, 0, {0, 1}}));
  EXPECT_TRUE(holds_complex(make_complex(asarray({1.0F, -0.0F}), infinity),
                            {{1, inf}, {-0.0L, inf}}, {.signs = true}));
  EXPECT_TRUE(holds(astype(three() - 4i, bool_), {1, 1, 0}));
  EXPECT_EQ(three()[2].item<std::complex<double>>(), 4i);
  EXPECT_EQ(three().to_vector<bool>(), std::vector<bool>(3, true));
  EXPECT_EQ(arange(5000, int32).to_vector<std::complex<float>>().back(), 4999.0F);
  EXPECT_EQ((zeros({0, 3}, complex64) * three()).shape(), Shape({0, 3}));
  EXPECT_TRUE(holds_complex(flip(three()).to(Device("serial")).to(device()), {{0, 4}, -3, {1, 2}}));

  const oa_array_descriptor place = three()[slice(1, none)].descriptor();
  EXPECT_EQ(place.dtype, OA_COMPLEX64);
  EXPECT_EQ(place.size, 2);
  EXPECT_EQ(place.byte_offset, 8);
  EXPECT_EQ(place.byte_strides[0], 8);
}

TEST_P(ComplexArrays, NoOperationDropsAnImaginaryPart) {
  const Array z = three();
  const Array x = ones({3}, float32);
  OA_EXPECT_ERROR(astype(z, float32), TypeError, "astype", "complex64", "real()");
  OA_EXPECT_ERROR(z.to_vector<float>(), TypeError, "complex64");
  OA_EXPECT_ERROR(x.assign(z), TypeError, "assign", "complex64");
  OA_EXPECT_ERROR(x.assign(1i), TypeError, "assign", "complex");
  OA_EXPECT_ERROR(x *= 1i, TypeError, "multiply in place", "complex64");
  OA_EXPECT_ERROR(full_like(x, 1i), TypeError, "full", "complex");
  OA_EXPECT_ERROR(arange(2i), TypeError, "arange");
  OA_EXPECT_ERROR((sum(z, {}, {.dtype = float32})), TypeError, "sum", "complex64");
  OA_EXPECT_ERROR((cumulative_prod(z, 0, {.dtype = float32})), TypeError, "cumulative_prod");
  OA_EXPECT_ERROR(make_complex(z, x), TypeError, "make_complex");
  const std::vector<std::function<Array()>> undefined = {[&] { return z < x; },
                                                         [&] { return x >= 1i; },
                                                         [&] { return maximum(z, z); },
                                                         [&] { return clip(z, 0, 1); },
                                                         [&] { return floor(z); },
                                                         [&] { return z % 2; },
                                                         [&] { return floor_divide(z, 2); },
                                                         [&] { return ~z; },
                                                         [&] { return cbrt(z); },
                                                         [&] { return hypot(x, z); },
                                                         [&] { return fma(x, x, 1i); },
                                                         [&] { return logaddexp(z, z); },
                                                         [&] { return ldexp(z, 1); },
                                                         [&] { return signbit(z); },
                                                         [&] { return max(z); },
                                                         [&] { return argmin(z); },
                                                         [&] { return cumulative_min(z); },
                                                         [&] { return searchsorted(z, 1); },
                                                         [&] { return bincount(z); },
                                                         [&] { return take(x, z); },
                                                         [&] { return repeat(x, z); },
                                                         [&] { return frexp(z).mantissa; }};
  for (const auto& operation : undefined) OA_EXPECT_ERROR(operation(), TypeError, "complex");
  OA_EXPECT_ERROR(zeros(Shape(32, 1), complex64), ShapeError, "limit of 31");
  EXPECT_TRUE(holds(x, {1, 1, 1}));
}

TEST_P(ComplexArrays, ArithmeticFollowsEveryLayout) {
  const std::int64_t rows = 37;
  const Complexes other = gaussian_integers(rows * 70, 2);
  for (const DType dtype : cases<DType>({complex64}, {complex128})) {
    const Array w = reshape(upload_complex(dtype, other), {rows, 70});
    for (const Layout layout : all_layouts) {
      SCOPED_TRACE(layout_name(layout));
      Complexes own = gaussian_integers(rows * 70, 1);
      const Array z = lay_out_complex(dtype, own, rows, layout);
      for (std::size_t n = 0; layout == Layout::broadcast && n < own.size(); ++n)
        own[n] = own[n % 70];
      EXPECT_TRUE(holds_complex(z * w - conj(z) * 2 + (3.0 - 1i) * imag(w),
                                mapped(own, other, [](Complex a, Complex b) {
                                  return a * b - std::conj(a) * 2.0L + Complex(3, -1) * b.imag();
                                })));
      if (!sampled(5)) continue;
      EXPECT_TRUE(holds_complex(z, own));
      EXPECT_TRUE(holds_complex(where(real(z) > 0, -z, 1 - square(w)),
                                mapped(own, other, [](Complex a, Complex b) {
                                  return a.real() > 0 ? -a : 1.0L - b * b;
                                })));
      EXPECT_TRUE(
          holds_complex(astype(z == w, float32),
                        mapped(own, other, [](Complex a, Complex b) { return Complex(a == b); })));
    }
  }
}

TEST_P(ComplexArrays, TestsLookAtBothParts) {
  const Array z =
      upload_complex(complex64, {{0, 0}, {0, 1}, {1, nan}, {nan, -inf}, {3e38L, 3e38L}});
  EXPECT_TRUE(holds(stack({isnan(z), isinf(z), isfinite(z), !z}),
                    {0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0}));
  EXPECT_EQ(count_nonzero(z).item<int>(), 4);
  if (!exhaustive()) return;
  EXPECT_TRUE(holds(where(z, 1, zeros({}, int32)), {0, 1, 1, 1, 1}));
  EXPECT_TRUE(any(z[slice(0, 2)]).item<bool>());
  EXPECT_FALSE(all(z).item<bool>());
  EXPECT_TRUE(holds_complex(z[3] * 2 + 1, {{nan, -inf}}));
  EXPECT_TRUE(holds_complex(make_complex(infinity, zeros({}, float32)) * 2, {{inf, 0}}));
  EXPECT_TRUE(holds_complex(angle(z[1]), {std::acos(0.0L)}, {.epsilons = 6}));
}

TEST_P(ComplexArrays, PartsAndViewsWriteThrough) {
  const Array z = three() + 0;
  const Array before = z * 2;
  const Array twin = z.copy();
  imag(z).assign(real(z));
  EXPECT_TRUE(holds_complex(z, {{1, 1}, {-3, -3}, 0}));
  z[slice(1, none)] += z[slice(0, -1)] * 1i;
  EXPECT_TRUE(holds_complex(z, {{1, 1}, {-4, -2}, {3, -3}}));
  z[slice(0, 2)] = make_complex(imag(z), real(z))[slice(1, none)];
  EXPECT_TRUE(holds_complex(z, {{-2, -4}, {-3, 3}, {3, -3}}));
  flip(z).assign(z);
  z[1] = 7;
  z *= 1i;
  EXPECT_TRUE(holds_complex(z, {{3, 3}, {0, 7}, {4, -2}}));
  z[slice(0, 2)] = imag(z)[slice(1, none)];
  EXPECT_TRUE(holds_complex(z, {7, -2, {4, -2}}));
  EXPECT_TRUE(holds_complex(before, {{2, 4}, -6, {0, 8}}));
  EXPECT_TRUE(holds_complex(twin, {{1, 2}, -3, {0, 4}}));
  OA_EXPECT_ERROR((real(broadcast_to(z, {2, 3})).assign(0)), ValueError, "read-only");
}

TEST_P(ComplexArrays, WrappedMemoryIsWrittenInPlace) {
  std::vector<std::complex<float>> memory = {{1, 2}, {3, 4}, {5, 6}};
  const Array z = wrap(memory);
  const Array before = conj(z);
  z *= flip(z);
  z[slice(1, none)] = z[slice(0, -1)];
  z.wait();
  EXPECT_EQ(memory, (std::vector<std::complex<float>>{{-7, 16}, {-7, 16}, {-7, 24}}));
  EXPECT_TRUE(holds_complex(before, {{1, -2}, {3, -4}, {5, -6}}));
}

TEST_P(ComplexArrays, AreRearranged) {
  const Array z = three();
  const Complex a(1, 2);
  const Complex b(-3, 0);
  const Complex c(0, 4);
  EXPECT_TRUE(holds_complex(concat({z, ones({1}, float32), -z[slice(0, 1)]}), {a, b, c, 1, -a}));
  EXPECT_TRUE(holds_complex(roll(z, 1), {c, a, b}));
  if (!exhaustive()) return;
  EXPECT_TRUE(holds_complex(reshape(stack({z, -z}).T(), {6}), {a, -a, b, -b, c, -c}));
  EXPECT_TRUE(holds_complex(tile(z * 1, {2}), {a, b, c, a, b, c}));
  EXPECT_TRUE(holds_complex(repeat(z, 2), {a, a, b, b, c, c}));
  EXPECT_TRUE(holds_complex(repeat(z, asarray({0, 2, 1})), {b, b, c}));
  EXPECT_TRUE(holds_complex(meshgrid({z, z[slice(0, 2)]})[1], {a, a, a, b, b, b}));
  EXPECT_TRUE(holds_complex(diff(z), {b - a, c - b}));
}

TEST_P(ComplexArrays, SumsFollowEveryAxis) {
  const std::int64_t rows = 70;
  const std::int64_t columns = 130;
  const Complexes values = gaussian_integers(rows * columns, 1);
  Complexes down(columns);
  Complexes across(rows);
  Complexes running(values.size());
  Complex squares;
  Real norms = 0;
  for (std::size_t n = 0; n < values.size(); ++n) {
    down[n % columns] += values[n];
    running[n] = across[n / columns] += values[n];
    squares += values[n] * values[n];
    norms += std::norm(values[n]);
  }
  const Complex total = std::reduce(down.begin(), down.end());
  const auto count = static_cast<Real>(values.size());
  for (const Layout layout :
       cases({Layout::contiguous},
             std::vector{Layout::transposed, Layout::reversed, Layout::stepped})) {
    const Array z = lay_out_complex(complex64, values, rows, layout);
    const Array line = reshape(z, {-1});
    EXPECT_TRUE(holds_complex(sum(z, 0), down));
    EXPECT_TRUE(holds_complex(cumulative_sum(z, 1), running));
    EXPECT_TRUE(holds_complex(mean(z), {total / count}, {.epsilons = 1}));
    EXPECT_TRUE(holds_complex(vecdot(line, line), {norms}));
    if (!exhaustive()) continue;
    EXPECT_TRUE(holds_complex(sum(z, 1, {.dtype = complex128}), across));
    EXPECT_TRUE(holds_complex(dot(line, line), {squares}));
    EXPECT_TRUE(
        holds_complex(var(z), {norms / count - std::norm(total / count)}, {.epsilons = 64}));
  }
  EXPECT_TRUE(holds_complex(sum(zeros({0}, complex64)), {0}));
  EXPECT_TRUE(holds_complex(prod(zeros({0}, complex64)), {1}));
}

TEST_P(ComplexArrays, ATableOfPairsIsSummedWithoutBeingStored) {
  const std::int64_t size = 512;
  const Array k = arange(size, float32);
  const Array turns = k[{slice(), newaxis}] * k % size / size;
  const Array signal = upload_complex(complex64, Complexes(size, {0, 1}));
  const Profile profile;
  const Array spectrum = sum(exp(turns * -2i * std::numbers::pi) * signal, 1);
  EXPECT_TRUE(holds_complex(spectrum[0], {{0, size}}));
  EXPECT_LT(max(abs(spectrum[slice(1, none)])).item<float>(), 1e-3);
  EXPECT_LT(profile.report().peak_bytes, size * size);
}

TEST_P(ComplexArrays, ALongLoopComputesEachStepOnce) {
  Array z = three();
  const Profile profile;
  for (int step = 0; step < 400; ++step) z = z * 1i + 1;
  EXPECT_TRUE(holds_complex(z, {{1, 2}, -3, {0, 4}}));
  // A step is 12 nodes, and a kernel takes up to 256.
  EXPECT_LE(profile.report().launches, 21);
}

}  // namespace
}  // namespace omniarray::test
