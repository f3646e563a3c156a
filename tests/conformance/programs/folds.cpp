// The reductions, scans and matrix products of random programs.
#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "conformance/programs/terms.hpp"
#include "support/folds.hpp"
#include "support/functions.hpp"
#include "support/products.hpp"

namespace omniarray::test {
namespace {

Term summable(const Term& x) { return sums_exactly(x.model) ? x : cast(x, int32); }

/// Real products are exact, in any order, if the factors are -1, 0 and 1.
Term multipliable(const TermSource& draw, const Term& x) {
  return x.is_float() ? combined(draw, "sign", x, x) : x;
}

Axes some_axes(TermSource& draw, const Term& x, bool takes_several = true) {
  const int axis = draw.axis(x);
  if (draw.one_in(5)) return all_axes;
  if (draw.one_in(3) && takes_several && x.ndim() > 2) return {axis, (axis + 1) % x.ndim()};
  return axis;
}

Term reduced_by(TermSource& draw, const char* name, const Term& x) {
  const Reduction& r = reduction(name);
  require(x.size() > 0 || !r.needs_elements());
  const Axes axes = some_axes(draw, x, !r.is_positional());
  const bool keepdims = draw.one_in(2);
  return draw.make(r(x.model, axes, keepdims),
                   {fmt::format("{}({}, {}{})", name, spelled(x), axes.list ? spelled(axes) : "{}",
                                keepdims ? ", {.keepdims = true}" : ""),
                    [=, &r] { return r(x(), axes, keepdims); }});
}

Term summed(TermSource& draw, const Term& x) { return reduced_by(draw, "sum", summable(x)); }

Term reduced(TermSource& draw, const Term& x) {
  return reduced_by(draw, draw.pick<const char*>({"max", "min", "argmin", "argmax", "any", "all"}),
                    x);
}

Term scanned(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const Term y = summable(x);
  return {expected_cumulative_sum(y.model, axis), OA_CODE(cumulative_sum(y(), axis), y, axis)};
}

Term taken(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const Term keys = indices(draw, x.shape()[axis]);
  draw.check(Shape{x.size() / x.shape()[axis], keys.size()});
  return {expected_take(x.model, keys.model, axis),
          OA_CODE(take(x(), keys(), axis), x, keys, axis)};
}

Term keyed(TermSource& draw, const Term& x) {
  require(x.ndim() > 0);
  return scattered(draw, x, indices(draw, x.shape()[0]));
}

Term joined(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const Term tail = draw.filling(x.shape());
  return draw.make(expected_concat(x.model, tail.model, axis),
                   OA_CODE(concat({x(), tail()}, axis), x, tail, axis));
}

Term multiplied(TermSource& draw, const Term& x) {
  const Term y = multipliable(draw, x);
  if (!draw.one_in(2)) return reduced_by(draw, "prod", y);
  const int axis = draw.axis(y);
  return {expected_cumulative_prod(y.model, axis), OA_CODE(cumulative_prod(y(), axis), y, axis)};
}

Term counted(TermSource& draw, const Term& x) {
  const Axes axes = some_axes(draw, x);
  return {reduction("sum")(x.model.astype(bool_), axes),
          OA_CODE(count_nonzero(x(), axes), x, axes)};
}

Term summed_as(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const DType dtype = draw.dtype();
  const Model terms = x.model.astype(dtype);
  require(sums_exactly(terms));
  if (!draw.one_in(2)) {
    return {reduction("sum")(terms, axis).astype(dtype),
            OA_CODE(sum(x(), axis, {.dtype = dtype}), x, axis, dtype)};
  }
  Shape entry = x.shape();
  entry[axis] = 1;
  return {expected_concat(Model::filled(dtype, entry, 0),
                          expected_cumulative_sum(terms, axis).astype(dtype), axis),
          OA_CODE(cumulative_sum(x(), axis, {.dtype = dtype, .include_initial = true}), x, axis,
                  dtype)};
}

Term moment(TermSource& draw, const Term& x) {
  const Term y = bounded(draw, x, 100);
  require(y.size() > 0 && sums_exactly(y.model));
  const int choice = draw.below(3);
  if (choice == 0) return rounded(draw, reduced_by(draw, "mean", y), 3);
  constexpr double ulps = 1024;  // the most terms that a backend adds in sequence
  if (choice == 1) return rounded(draw, reduced_by(draw, "var", y), ulps, 1e-4);
  const Axes axes = some_axes(draw, y);
  const Model variance = reduction("var")(y.model, axes);
  return rounded(
      draw,
      draw.make(function("sqrt")(variance, variance), OA_CODE(omniarray::std(y(), axes), y, axes)),
      ulps, 1e-4);
}

Term running_extreme(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  if (draw.one_in(2)) {
    return {running("minimum", x.model, axis), OA_CODE(cumulative_min(x(), axis), x, axis)};
  }
  return {running("maximum", x.model, axis), OA_CODE(cumulative_max(x(), axis), x, axis)};
}

Term differences(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const int n = 1 + draw.below(2);
  const bool is_extended = draw.one_in(3);
  Model values = is_extended ? expected_concat(x.model, x.model, axis) : x.model;
  const Function& f = function(x.dtype() == bool_ ? "not_equal" : "subtract");
  for (int pass = 0; pass < n; ++pass) {
    values = f(values.at(along(axis, slice(1, none))), values.at(along(axis, slice(0, -1))));
  }
  return draw.make(
      values, is_extended ? OA_CODE(diff(x(), {.axis = axis, .n = n, .prepend = x()}), x, axis, n)
                          : OA_CODE(diff(x(), {.axis = axis, .n = n}), x, axis, n));
}

Term dotted(TermSource& draw, const Term& x) {
  require(x.ndim() > 0);
  const Term a = x.is_float() ? bounded(draw, x, 100) : x;
  const Term b = cast(bounded(draw, draw.filling({x.shape().back()}), 100), a.dtype());
  const Model products = function("multiply")(a.model, b.model);
  require(sums_exactly(products));
  return {reduction("sum")(products, -1).astype(a.dtype()),
          a.ndim() == 1 ? OA_CODE(dot(a(), b()), a, b) : OA_CODE(vecdot(a(), b()), a, b)};
}

Term times_matrix(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const Term a = bounded(draw, x, 100);
  const Shape shape = {x.shape()[axis], draw.pick<int>({2, 1, 5, 33})};
  draw.check(shape);
  const Term other = draw.one_in(2) ? draw.fresh(shape) : draw.filling(shape);
  const Term b = cast(bounded(draw, other, 100), a.dtype());
  if (axis == x.ndim() - 1) {
    return draw.make(matrix_product(a.model, b.model), OA_CODE(matmul(a(), b()), a, b));
  }
  std::vector<int> axes(x.ndim());
  std::iota(axes.begin(), axes.end(), 0);
  std::rotate(axes.begin() + axis, axes.begin() + axis + 1, axes.end());
  return draw.make(matrix_product(a.model.permute_dims(axes), b.model),
                   OA_CODE(tensordot(a(), b(), Axes(axis), Axes(0)), a, b, axis));
}

Term times_own_transpose(TermSource& draw, const Term& x) {
  require(x.ndim() > 1);
  draw.check(Shape{x.size(), x.shape()[x.ndim() - 2] / 16 + 1});
  const Term a = bounded(draw, x, 100);
  std::vector<int> axes(x.ndim());
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes.back(), axes[x.ndim() - 2]);
  return draw.make(matrix_product(a.model, a.model.permute_dims(axes)),
                   OA_CODE(matmul(a(), matrix_transpose(a())), a));
}

}  // namespace

const Family products = {dotted, times_matrix, times_matrix, times_own_transpose};

const Family common_folds = {summed,  summed, reduced, reduced, scanned,
                             scanned, taken,  taken,   keyed,   joined};

const Family statistics = {counted, multiplied,      summed_as,  moment,
                           moment,  running_extreme, differences};

bool sums_exactly(const Model& x) {
  if (kind_of(x.dtype()) != Kind::real) return true;
  Real total = 0;
  for (std::int64_t i = 0; i < x.size(); ++i) total += std::isnan(x[i]) ? 0 : std::fabs(x[i]);
  return total < 0x1p23;
}

Model matrix_product(const Model& a, const Model& b) {
  const auto greatest = [](const Model& x) {
    Real size = 0;
    for (std::int64_t i = 0; i < x.size(); ++i) size = std::max(size, std::fabs(x[i]));
    return size;
  };
  require(kind_of(a.dtype()) != Kind::real ||
          a.shape().back() * greatest(a) * greatest(b) < 0x1p23);
  return expected_matmul(a, b);
}

Model running(const char* name, const Model& x, int axis) {
  const Function& f = function(name);
  const std::int64_t inner = element_count({x.shape().begin() + axis + 1, x.shape().end()});
  std::vector<Real> values = x.values();
  for (std::int64_t i = 0; i < x.size(); ++i) {
    if (i / inner % x.shape()[axis] != 0) values[i] = f.value(values[i - inner], x[i], x.dtype());
  }
  return {x.dtype(), x.shape(), std::move(values)};
}

Term scattered(TermSource& draw, Term x, const Term& keys) {
  Shape items = x.shape();
  items[0] = keys.size();
  draw.check(items);
  Term values = draw.fitted(draw.viewed(draw.variable()), items);
  if (x.dtype() == bool_ || !sums_exactly(x.model) ||
      !sums_exactly(values.model.astype(x.dtype()).broadcast_to(items))) {
    x = cast(x, int32);
  }
  values = cast(values, x.dtype());
  return {expected_scatter_add(x.model, keys.model, values.model),
          OA_CODE(scatter_add(x(), keys(), values()), x, keys, values)};
}

}  // namespace omniarray::test
