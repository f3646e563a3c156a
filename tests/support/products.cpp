#include "support/products.hpp"

namespace omniarray::test {
namespace {

Real dot(const Real* row, const Real* column, std::int64_t length, std::int64_t step, DType dtype) {
  if (kind_of(dtype) == Kind::real || dtype == bool_) {
    Real total = 0;
    for (std::int64_t i = 0; i < length; ++i) total += row[i] * column[i * step];
    return dtype == bool_ && total != 0 ? 1 : total;
  }
  std::uint64_t total = 0;
  for (std::int64_t i = 0; i < length; ++i) total += to_word(row[i]) * to_word(column[i * step]);
  return from_word(total, dtype);
}

Shape joined(Shape first, const Shape& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Model expected_matmul(const Model& a, const Model& b) {
  const DType dtype = promoted(a.dtype(), b.dtype());
  const std::int64_t k = a.shape().back();
  const std::int64_t m = a.ndim() == 1 ? 1 : a.shape()[a.ndim() - 2];
  const std::int64_t n = b.ndim() == 1 ? 1 : b.shape().back();
  const auto batch_of = [](const Model& x) {
    return Shape(x.shape().begin(), x.shape().begin() + std::max(x.ndim() - 2, 0));
  };
  const Shape batch = test::broadcast_shapes(batch_of(a), batch_of(b));
  const auto elements = [&](const Model& x, const Shape& sides) {
    return x.astype(dtype)
        .reshape(joined(batch_of(x), sides))
        .broadcast_to(joined(batch, sides))
        .values();
  };
  const std::vector<Real> left = elements(a, {m, k});
  const std::vector<Real> right = elements(b, {k, n});

  std::vector<Real> values;
  for (std::int64_t row = 0; row < element_count(batch) * m; ++row) {
    for (std::int64_t column = 0; column < n; ++column) {
      values.push_back(k == 0 ? 0
                              : dot(&left[row * k], &right[row / m * k * n + column], k, n, dtype));
    }
  }
  Shape shape = batch;
  if (a.ndim() > 1) shape.push_back(m);
  if (b.ndim() > 1) shape.push_back(n);
  return {dtype, shape, std::move(values)};
}

}  // namespace omniarray::test
