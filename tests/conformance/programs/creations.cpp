// The new arrays of random programs.
#include <fmt/format.h>

#include "conformance/programs/terms.hpp"
#include "support/philox.hpp"

namespace omniarray::test {
namespace {

Term uploaded(DType dtype, const Shape& shape, int seed) {
  const Model values = Model::sample(dtype, shape, seed, -50, 50);
  constexpr int most_listed = 64;
  const std::string text = values.size() <= most_listed
                               ? fmt::format("asarray<{}>({{{:.0f}}}, {})", element_type(dtype),
                                             fmt::join(values.values(), ", "), spelled(shape))
                               : fmt::format("test::Model::sample({}, {}, {}, -50, 50).upload()",
                                             spelled(dtype), spelled(shape), seed);
  return {values.copy(), {text, [=] { return values.upload(); }}};
}

Model counting(DType dtype, std::int64_t count, int start, int step) {
  return tabulated(dtype, {count}, [&](std::int64_t i) { return start + i * step; });
}

Term constant(TermSource& draw, const Term& x) {
  const DType dtype = x.dtype();
  const Shape& shape = x.shape();
  const int choice = draw.below(5);
  const int number = dtype == bool_ ? 1 : draw.below(100);
  if (choice == 0) return {Model::filled(dtype, shape, 0), OA_CODE(zeros_like(x()), x)};
  if (choice == 1) return {Model::filled(dtype, shape, 1), OA_CODE(ones_like(x()), x)};
  if (choice == 2)
    return {Model::filled(dtype, shape, 0), OA_CODE(zeros(shape, dtype), shape, dtype)};
  if (choice == 3)
    return {Model::filled(dtype, shape, 1), OA_CODE(ones(shape, dtype), shape, dtype)};
  return {Model::filled(dtype, shape, number), OA_CODE(full_like(x(), number), x, number)};
}

/// The rest are added to `x`, so that they meet other work in a kernel.
Term ramp(TermSource& draw, const Term& x) {
  require(x.ndim() > 0 && x.shape().back() > 1);
  const std::int64_t count = x.shape().back();
  const int start = draw.below(20) - 10;
  const int step = draw.pick<int>({1, -2, 3});
  const std::int64_t stop = start + (count - 1) * step;
  const auto dtype = draw.pick<DType>({int32, float32});
  const Code code =
      draw.one_in(2) && dtype == float32
          ? OA_CODE(linspace(start, stop, count, {.dtype = dtype}), start, stop, count, dtype)
          : OA_CODE(arange(start, stop + step, step, dtype), start, stop, step, dtype);
  return combined(draw, "add", x, {counting(dtype, count, start, step), code});
}

Term diagonal(TermSource& draw, const Term& x) {
  require(x.ndim() > 1);
  const std::int64_t rows = x.shape()[x.ndim() - 2];
  const std::int64_t columns = x.shape().back();
  const int k = draw.below(5) - 2;
  const DType dtype = draw.dtype();
  const Model ones = tabulated(dtype, {rows, columns},
                               [&](std::int64_t i) { return i % columns - i / columns == k; });
  return combined(draw, "add", x,
                  {ones, OA_CODE(eye(rows, {.columns = columns, .k = k, .dtype = dtype}), rows,
                                 columns, k, dtype)});
}

Term random_numbers(TermSource& draw, const Term& x) {
  const int seed = draw.below(100);
  const Shape& shape = x.shape();
  const auto stream = [&](DType dtype, Real (*finish)(std::uint64_t)) {
    return tabulated(dtype, shape, [&](std::int64_t i) { return finish(philox_word(seed, i)); });
  };
  const int choice = draw.below(3);
  const Term numbers =
      choice == 0
          ? Term{stream(int32, [](std::uint64_t word) -> Real { return word >> 58; }),
                 OA_CODE(random::Generator(seed).integers(0, 64, shape, int32), seed, shape)}
      : choice == 1
          ? cast({stream(uint64, [](std::uint64_t word) -> Real { return word; }),
                  OA_CODE(random::Generator(seed).bits(shape), seed, shape)},
                 int32)
          : Term{stream(float32, [](std::uint64_t word) -> Real { return word >> 58; }),
                 OA_CODE(floor(64 * random::Generator(seed).uniform(shape, float32)), seed, shape)};
  return combined(draw, "add", x, numbers);
}

}  // namespace

const Family creations = {constant, ramp, diagonal, random_numbers};

Term TermSource::fresh(const Shape& shape) {
  const Part part(*this);
  const DType type = dtype();
  const int number = below(type == bool_ ? 2 : 100);
  if (one_in(8)) {
    return {Model::filled(type, shape, number),
            OA_CODE(full(shape, number, type), shape, number, type)};
  }
  if (one_in(8)) {
    const std::int64_t count = element_count(shape);
    return cast(reshaped({counting(int64, count, 0, 1), OA_CODE(arange(count), count)}, shape),
                type);
  }
  return uploaded(type, shape, number);
}

}  // namespace omniarray::test
