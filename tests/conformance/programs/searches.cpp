// The operations of random programs that search, sort or count.
#include <cmath>
#include <numeric>

#include "conformance/programs/terms.hpp"
#include "support/folds.hpp"

namespace omniarray::test {
namespace {

Term located(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const Model flat = nonzero_positions(x.model);
  const std::int64_t inner = element_count({x.shape().begin() + axis + 1, x.shape().end()});
  const auto position = [&](std::int64_t i) -> std::int64_t {
    return static_cast<std::int64_t>(flat[i]) / inner % x.shape()[axis];
  };
  return {tabulated(int64, flat.shape(), position), OA_CODE(nonzero(x())[axis], x, axis)};
}

Term searched(TermSource& draw, const Term& x) {
  const Term table = draw.expression();
  const Term row = cast(reshaped(table, {table.size()}), x.dtype());
  const Term sorted = {running("maximum", row.model, 0), OA_CODE(cumulative_max(row()), row)};
  const auto side = draw.pick<Side>({Side::left, Side::right});
  const std::vector<Real> entries = sorted.model.values();
  const auto position = [&](std::int64_t i) {
    const auto equal = std::ranges::equal_range(entries, x.model[i], comes_before);
    return (side == Side::left ? equal.begin() : equal.end()) - entries.begin();
  };
  return {tabulated(int64, x.shape(), position),
          OA_CODE(searchsorted(sorted(), x(), side), sorted, x, side)};
}

Term binned(TermSource& draw, const Term& x) {
  const int modulus = draw.pick<int>({5, 40, 999});
  const Term keys = combined(draw, "remainder", cast(reshaped(x, {x.size()}), int32), modulus);
  const int least = draw.below(8);
  std::int64_t bins = least;
  for (const Real key : keys.model.values()) bins = std::max<std::int64_t>(bins, key + 1);
  if (!draw.one_in(3)) {
    return {expected_scatter_add(Model::filled(int64, {bins}, 0), keys.model,
                                 Model::filled(int64, {}, 1)),
            OA_CODE(bincount(keys(), {.minlength = least}), keys, least)};
  }
  const Term weights = bounded(draw, draw.filling(keys.shape()), 1000);
  return draw.make(
      expected_scatter_add(Model::filled(float64, {bins}, 0), keys.model, weights.model),
      OA_CODE(bincount(keys(), {.weights = weights(), .minlength = least}), keys, weights, least));
}

Term charted(TermSource& draw, const Term& x) {
  const int bins = 1 << draw.below(6);  // so that the edges are whole
  std::vector<Real> counts(bins);
  for (const Real value : x.model.values()) {
    if (std::fabs(value) <= 32) ++counts[std::min<int>((value + 32) * bins / 64, bins - 1)];
  }
  return {Model(int64, counts),
          OA_CODE(histogram(x(), bins, {.range = {{-32, 32}}}).counts, x, bins)};
}

/// The positions that put a row in order, stably.
std::vector<Real> order_of(const std::vector<Real>& row, bool descending) {
  std::vector<Real> order(row.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return descending ? comes_before(row[b], row[a]) : comes_before(row[a], row[b]);
  });
  return order;
}

Term ordered(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const bool descending = draw.one_in(3);
  std::vector<int> axes(x.ndim());
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes[axis], axes.back());
  const Model rows = x.model.permute_dims(axes);
  const std::vector<Real> values = rows.values();
  std::vector<Real> positions;
  for (auto row = values.begin(); row != values.end(); row += x.shape()[axis]) {
    const std::vector<Real> order = order_of({row, row + x.shape()[axis]}, descending);
    positions.insert(positions.end(), order.begin(), order.end());
  }
  const Model keys = Model(int64, rows.shape(), positions).permute_dims(axes).copy();
  if (draw.one_in(2)) {
    return {keys, OA_CODE(argsort(x(), axis, {.descending = descending}), x, axis, descending)};
  }
  return {expected_take(flattened(x.model), positions_along(keys, axis), 0),
          OA_CODE(sort(x(), axis, {.descending = descending}), x, axis, descending)};
}

Term distinct(TermSource& draw, const Term& x) {
  std::vector<Real> values;
  std::vector<Real> firsts;
  std::vector<Real> counts;
  std::vector<Real> inverse(x.size());
  for (const std::int64_t i : order_of(x.model.values(), false)) {
    if (values.empty() || values.back() != x.model[i]) {
      values.push_back(x.model[i]);
      firsts.push_back(i);
      counts.push_back(0);
    }
    ++counts.back();
    inverse[i] = values.size() - 1;
  }
  return draw.pick<Term>(
      {{Model(x.dtype(), values), OA_CODE(unique_values(x()), x)},
       {Model(int64, counts), OA_CODE(unique_counts(x()).counts, x)},
       {Model(int64, x.shape(), inverse), OA_CODE(unique_inverse(x()).inverse_indices, x)},
       {Model(int64, firsts), OA_CODE(unique_all(x()).indices, x)}});
}

Term contained(TermSource& draw, const Term& x) {
  const Term candidates = cast(draw.expression(), x.dtype());
  const bool invert = draw.one_in(2);
  std::vector<Real> set = candidates.model.values();
  std::erase_if(set, [](Real value) { return std::isnan(value); });
  std::ranges::sort(set);
  const auto answer = [&](std::int64_t i) {
    return (!std::isnan(x.model[i]) && std::ranges::binary_search(set, x.model[i])) != invert;
  };
  return {tabulated(bool_, x.shape(), answer),
          OA_CODE(isin(x(), candidates(), {.invert = invert}), x, candidates, invert)};
}

}  // namespace

const Family searches = {located, searched, binned, charted};

const Family sorts = {ordered, ordered, ordered, distinct, contained};

bool comes_before(Real a, Real b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

Model nonzero_positions(const Model& x) {
  std::vector<Real> positions;
  for (std::int64_t i = 0; i < x.size(); ++i) {
    if (x[i] != 0) positions.push_back(i);
  }
  return {int64, positions};
}

Term as_indices(const TermSource& draw, Term source, std::int64_t extent) {
  require(extent > 0);
  if (source.dtype() != int32) source = cast(source, int64);
  const auto is_valid = [&](Real index) { return index >= -extent && index < extent; };
  if (std::ranges::all_of(source.model.values(), is_valid)) return source;
  return combined(draw, "subtract", combined(draw, "remainder", source, 2 * extent), extent);
}

Term indices(TermSource& draw, std::int64_t extent) {
  Term source = draw.viewed(draw.variable());
  if (draw.one_in(2) && source.ndim() > 1 && source.size() > 0) {
    source = {reduction("argmin")(source.model, -1), OA_CODE(argmin(source(), -1), source)};
  }
  const Shape shape = {source.ndim() > 0 ? source.shape().back() : 1};
  return as_indices(draw, broadcast(draw.fitted(source, shape), shape), extent);
}

}  // namespace omniarray::test
