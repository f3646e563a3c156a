// The rows of functions that combine elements: reductions, products, searches and sorts.
#include <omniarray/histogram.hpp>
#include <omniarray/indexing.hpp>
#include <omniarray/linear_algebra.hpp>
#include <omniarray/reductions.hpp>
#include <omniarray/sorting.hpp>

#include "dynamic/table.hpp"

namespace omniarray::dynamic {
namespace {

template <Array (*reduce)(In, const Axes&, SumOptions)>
Array total(In x, const Axes& axes, MaybeType dtype, bool keepdims) {
  return reduce(x, axes, {keepdims, dtype});
}

template <Array (*reduce)(In, const Axes&, ReduceOptions)>
Array plain(In x, const Axes& axes, bool keepdims) {
  return reduce(x, axes, {keepdims});
}

template <Array (*reduce)(In, MaybeAxis, ReduceOptions)>
Array position(In x, MaybeAxis axis, bool keepdims) {
  return reduce(x, axis, {keepdims});
}

template <Array (*reduce)(In, const Axes&, VarianceOptions)>
Array spread(In x, const Axes& axes, double correction, bool keepdims) {
  return reduce(x, axes, {keepdims, correction});
}

template <Array (*scan)(In, MaybeAxis, ScanOptions)>
Array running(In x, MaybeAxis axis, MaybeType dtype, bool include_initial) {
  return scan(x, axis, {dtype, include_initial});
}

/// Every sort is stable.
template <Array (*order)(In, int, SortOptions)>
Array sorted(In x, int axis, bool descending, bool /*stable*/) {
  return order(x, axis, {descending});
}

void add_reductions(Table& table) {
  table.add("sum(x, /, axis=None, *, dtype=None, keepdims=False)", total<sum>);
  table.add("prod(x, /, axis=None, *, dtype=None, keepdims=False)", total<prod>);
  table.add("min(x, /, axis=None, *, keepdims=False)", plain<min>);
  table.add("max(x, /, axis=None, *, keepdims=False)", plain<max>);
  table.add("any(x, /, axis=None, *, keepdims=False)", plain<any>);
  table.add("all(x, /, axis=None, *, keepdims=False)", plain<all>);
  table.add("mean(x, /, axis=None, *, keepdims=False)", plain<mean>);
  table.add("count_nonzero(x, /, axis=None, *, keepdims=False)", plain<count_nonzero>);
  table.add("argmin(x, /, axis=None, *, keepdims=False)", position<argmin>);
  table.add("argmax(x, /, axis=None, *, keepdims=False)", position<argmax>);
  table.add("var(x, /, axis=None, *, correction=0.0, keepdims=False)", spread<var>);
  table.add("std(x, /, axis=None, *, correction=0.0, keepdims=False)", spread<omniarray::std>);
  table.add("cumulative_sum(x, /, axis=None, *, dtype=None, include_initial=False)",
            running<cumulative_sum>);
  table.add("cumulative_prod(x, /, axis=None, *, dtype=None, include_initial=False)",
            running<cumulative_prod>);
  table.add("cumulative_min(x, /, axis=None)", cumulative_min);
  table.add("cumulative_max(x, /, axis=None)", cumulative_max);
  table.add(
      "diff(x, /, n=1, axis=-1, *, prepend=None, append=None)",
      +[](In x, int n, int axis, MaybeArray before, MaybeArray after) {
        return diff(x, {axis, n, before, after});
      });
}

Array contracted(In a, In b, const Either<int, std::vector<std::vector<int>>>& axes) {
  if (!axes.holds<List>()) return tensordot(a, b, axes.as<int>());
  const auto pair = axes.as<std::vector<std::vector<int>>>();
  if (pair.size() != 2) axes.field.refuse("an int or two lists of axes");
  return tensordot(a, b, pair[0], pair[1]);
}

List binned(In x, const Either<std::int64_t, Array>& bins,
            const std::optional<Either<std::vector<double>>>& range, MaybeArray weights) {
  HistogramOptions options{.weights = weights};
  if (range) {
    const auto ends = range->as<std::vector<double>>();
    if (ends.size() != 2) range->field.refuse("two numbers");
    options.range = {ends[0], ends[1]};
  }
  const auto [counts, edges] = bins.holds<Array>() ? histogram(x, bins.as<Array>(), options)
                                                   : histogram(x, bins.as<std::int64_t>(), options);
  return {counts, edges};
}

void add_searches(Table& table) {
  table.add("take(x, indices, /, axis=None)", take);
  table.add("take_along_axis(x, indices, /, *, axis=-1)", take_along_axis);
  table.add("put_along_axis(x, indices, values, /, *, axis=-1)", put_along_axis);
  table.add("scatter_add(x, indices, values, /)", scatter_add);
  table.add("nonzero(x, /)", nonzero);
  table.add(
      "searchsorted(x1, x2, /, *, side='left', sorter=None)",
      +[](In x, const Operand& values, Text side, MaybeArray sorter) {
        return searchsorted(
            x, values, static_cast<Side>(choose("searchsorted", "side", side, {"left", "right"})),
            sorter);
      });
  table.add(
      "bincount(x, /, weights=None, minlength=0)",
      +[](In x, MaybeArray weights, std::int64_t least) {
        return bincount(x, {weights, least});
      });
  table.add("histogram(x, /, bins=10, *, range=None, weights=None)", binned, "Histogram");
}

void add_sorts(Table& table) {
  table.add("sort(x, /, axis=-1, *, descending=False, stable=True)", sorted<sort>);
  table.add("argsort(x, /, axis=-1, *, descending=False, stable=True)", sorted<argsort>);
  table.add(
      "isin(x1, x2, /, *, invert=False)",
      +[](const Operand& x, const Operand& set, bool invert) { return isin(x, set, {invert}); });
  table.add("unique_values(x, /)", unique_values);
  table.add(
      "unique_counts(x, /)",
      +[](In x) {
        const auto [values, counts] = unique_counts(x);
        return List{values, counts};
      },
      "UniqueCounts");
  table.add(
      "unique_inverse(x, /)",
      +[](In x) {
        const auto [values, inverse] = unique_inverse(x);
        return List{values, inverse};
      },
      "UniqueInverse");
  table.add(
      "unique_all(x, /)",
      +[](In x) {
        const auto [values, indices, inverse, counts] = unique_all(x);
        return List{values, indices, inverse, counts};
      },
      "UniqueAll");
}

}  // namespace

void add_analysis(Table& table) {
  add_reductions(table);
  add_searches(table);
  add_sorts(table);
  table.add("dot(x1, x2, /)", dot);
  table.add("vecdot(x1, x2, /, *, axis=-1)", vecdot);
  table.add(
      "matmul(x1, x2, /)", +[](In a, In b) { return matmul(a, b); });
  table.add("tensordot(x1, x2, /, *, axes=2)", contracted);
}

}  // namespace omniarray::dynamic
