#include "conformance/kit/quick.hpp"

#include <fmt/core.h>

namespace omniarray::test {

void check_transfers(DType dtype) {
  const Twin x(Model(dtype, edge_values(dtype)));
  EXPECT_TRUE(matches(x.array, x.model, {.signed_zeros = true}));
}

void check_functions(DType dtype, Device device) {
  std::vector<Real> values = edge_values(dtype);
  const bool is_exact = dtype != float32 || device.info().exact_float32;
  if (!is_exact) values = {0, 1, -1, 2.5, -3, 40, infinity, -infinity, not_a_number};
  const Model row(dtype, values);
  const Shape grid = {row.size(), row.size()};
  const Twin a(row.at({slice(), newaxis}).broadcast_to(grid).copy());
  const Twin b(row.broadcast_to(grid).copy());
  Batch batch;
  for (const Function& f : functions()) {
    if (!f.accepts(dtype, dtype)) continue;
    // Real functions of integers compute in floats, which have their own turn.
    if (kind_of(dtype) != Kind::real && (f.typing == Typing::real || f.typing == Typing::quotient))
      continue;
    Model expected = f(a.model, b.model);
    if (!device.supports(expected.dtype())) continue;
    Tolerance tolerance = f.tolerance(expected.dtype());
    if (!is_exact) tolerance = {std::max(tolerance.ulps, 3.0), tolerance.absolute + 0x1p-126};
    batch.expect(fmt::format("{} of {}", f.name, name(dtype)), f(a.array, b.array),
                 std::move(expected), tolerance);
  }
  for (const DType to : required_dtypes) {
    batch.expect(fmt::format("{} to {}", name(dtype), name(to)), astype(a.array, to),
                 a.model.astype(to));
  }
  batch.check();
}

void check_reductions(const Twin& x, const Axes& axes, const std::vector<std::string>& names) {
  Batch batch;
  for (const std::string& each : names) {
    const Reduction& r = reduction(each);
    batch.expect(each + " of " + describe(x.model.dtype(), x.model.shape()), r(x.array, axes),
                 r(x.model, axes));
  }
  batch.check();
}

void check_scan(const Twin& x, int axis) {
  EXPECT_TRUE(matches(cumulative_sum(x.array, axis), expected_cumulative_sum(x.model, axis)))
      << "along axis " << axis;
}

}  // namespace omniarray::test
