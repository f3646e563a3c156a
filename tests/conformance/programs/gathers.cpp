// The operations of random programs that copy elements to other places.
#include "conformance/programs/terms.hpp"
#include "support/folds.hpp"

namespace omniarray::test {
namespace {

/// Entry i along the axis is entry `source(i)` of `x`.
Model gathered(const Model& x, int axis, std::int64_t count,
               const std::function<Real(std::int64_t)>& source) {
  return expected_take(x, tabulated(int64, {count}, source), axis);
}

std::int64_t counted_up(Real index, std::int64_t extent) {
  return static_cast<std::int64_t>(index < 0 ? index + extent : index);
}

std::optional<int> axis_or_none(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  return draw.one_in(4) ? none : std::optional(axis);
}

Term rolled(TermSource& draw, const Term& x) {
  require(x.size() > 0);
  const std::optional<int> axis = axis_or_none(draw, x);
  const Model input = axis ? x.model : flattened(x.model);
  const std::int64_t extent = input.shape()[axis.value_or(0)];
  const std::int64_t shift = draw.below(4 * extent) - 2 * extent;
  const Model result = gathered(input, axis.value_or(0), extent,
                                [&](std::int64_t i) { return (i + 2 * extent - shift) % extent; });
  return {result.reshape(x.shape()), OA_CODE(roll(x(), shift, axis), x, shift, axis)};
}

Term repeated(TermSource& draw, const Term& x) {
  const std::optional<int> axis = axis_or_none(draw, x);
  const Model input = axis ? x.model : flattened(x.model);
  const std::int64_t extent = input.shape()[axis.value_or(0)];
  if (!draw.one_in(2)) {
    const int count = 1 + draw.below(3);
    return draw.make(gathered(input, axis.value_or(0), count * extent,
                              [&](std::int64_t i) -> std::int64_t { return i / count; }),
                     OA_CODE(repeat(x(), count, axis), x, count, axis));
  }
  const Term counts = combined(draw, "remainder", cast(draw.filling({extent}), int32), 3);
  std::vector<Real> sources;
  for (std::int64_t i = 0; i < extent; ++i) {
    sources.insert(sources.end(), static_cast<std::size_t>(counts.model[i]), i);
  }
  return draw.make(expected_take(input, Model(int64, sources), axis.value_or(0)),
                   OA_CODE(repeat(x(), counts(), axis), x, counts, axis));
}

Term tiled(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const std::int64_t extent = x.shape()[axis];
  Shape counts(x.ndim() - axis, 1);
  counts[0] = 1 + draw.below(3);
  return draw.make(
      gathered(x.model, axis, counts[0] * extent, [&](std::int64_t i) { return i % extent; }),
      OA_CODE(tile(x(), counts), x, counts));
}

Term stacked(TermSource& draw, const Term& x) {
  const int axis = draw.below(x.ndim() + 1);
  const Term y = draw.filling(x.shape());
  const std::vector<Index> widen = along(axis, newaxis);
  return draw.make(expected_concat(x.model.at(widen), y.model.at(widen), axis),
                   OA_CODE(stack({x(), y()}, axis), x, y, axis));
}

Term triangle(TermSource& draw, const Term& x) {
  require(x.ndim() > 1);
  const std::int64_t rows = x.shape()[x.ndim() - 2];
  const std::int64_t columns = x.shape().back();
  const int k = draw.below(5) - 2;
  const bool is_upper = draw.one_in(2);
  const Model kept = tabulated(x.dtype(), x.shape(), [&](std::int64_t i) {
    const std::int64_t diagonal = i % columns - i / columns % rows;
    return (is_upper ? diagonal >= k : diagonal <= k) ? x.model[i] : 0;
  });
  return {kept, is_upper ? OA_CODE(triu(x(), k), x, k) : OA_CODE(tril(x(), k), x, k)};
}

Term meshed(TermSource& draw, const Term& x) {
  const Term across = reshaped(x, {x.size()});
  const Term down = cast(draw.filling({2}), x.dtype());
  const int which = draw.below(2);
  const Model line = which == 0 ? across.model : down.model.at({slice(), newaxis});
  return draw.make(line.broadcast_to({2, x.size()}).copy(),
                   OA_CODE(meshgrid({across(), down()})[which], across, down, which));
}

Term taken_along(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const std::int64_t extent = x.shape()[axis];
  const Term keys = as_indices(draw, draw.filling(x.shape()), extent);
  const Model sources = positions_along(keys.model, axis);
  return {expected_take(flattened(x.model), sources, 0),
          OA_CODE(take_along_axis(x(), keys(), axis), x, keys, axis)};
}

Term taken_flat(TermSource& draw, const Term& x) {
  const Term keys = as_indices(draw, draw.expression(), x.size());
  return {expected_take(flattened(x.model), keys.model, 0), OA_CODE(take(x(), keys()), x, keys)};
}

Term round_trip(TermSource&, const Term& x) {
  return {x.model.copy(), OA_CODE(x().to(Device("serial")).to(default_device()).copy(), x)};
}

}  // namespace

// These never look at the values or the type of `x`, so they serve complex numbers too.
const Family gathers = {selection, selection,   rolled,     repeated,
                        tiled,     taken_along, taken_flat, round_trip};

const Family joins = {stacked, triangle, meshed};

Term selection(TermSource& draw, const Term& x) {
  const int axis = draw.axis(x);
  const Shape& shape = x.shape();
  std::string list;
  for (int before = 0; before < axis; ++before) list += "slice(), ";
  // The axes from `first` to `end` become one, from which `keys` takes.
  const auto taken = [&](const Model& values, int first, int end, const Model& keys) {
    Shape merged = values.shape();
    merged[first] = element_count({merged.begin() + first, merged.begin() + end});
    merged.erase(merged.begin() + first + 1, merged.begin() + end);
    Shape result = merged;
    result[first] = keys.size();
    draw.check(result);
    return expected_take(values.reshape(merged), keys, first);
  };
  const auto indexed_by = [&](const Model& expected,
                              const std::vector<std::optional<Term>>& entries) {
    for (const auto& entry : entries) list += (entry ? spelled(*entry) : "slice()") + ", ";
    list.resize(list.size() - 2);
    return Term{expected, {spelled(x) + "[{" + list + "}]", [=] {
                             const Array whole = x();
                             std::vector<Index> all(axis, slice());
                             for (const auto& entry : entries) {
                               all.push_back(entry ? Index((*entry)()) : slice());
                             }
                             return whole.at(all);
                           }}};
  };

  const int last = axis + draw.below(x.ndim() - axis);
  if (draw.one_in(2)) {
    const Term chosen = mask(draw, {shape.begin() + axis, shape.begin() + last + 1});
    return indexed_by(taken(x.model, axis, last + 1, nonzero_positions(chosen.model)), {chosen});
  }
  const Term rows = indices(draw, shape[axis]);
  if (last == axis) return indexed_by(taken(x.model, axis, axis + 1, rows.model), {rows});

  const Term columns = as_indices(draw, draw.operand(rows.shape()), shape[last]);
  const Model column = columns.model.broadcast_to(rows.shape());
  const Model keys = tabulated(int64, rows.shape(), [&](std::int64_t i) {
    return counted_up(rows.model[i], shape[axis]) * shape[last] +
           counted_up(column[i], shape[last]);
  });
  std::vector<std::optional<Term>> entries(last - axis + 1);
  entries.front() = rows;
  entries.back() = columns;
  if (last == axis + 1) return indexed_by(taken(x.model, axis, last + 1, keys), entries);
  // Index arrays with a slice between them give the first axis.
  std::vector<int> order = {axis, last};
  for (int other = 0; other < x.ndim(); ++other) {
    if (other != axis && other != last) order.push_back(other);
  }
  return indexed_by(taken(x.model.permute_dims(order), 0, 2, keys), entries);
}

Term elements_at(const Term& x, const Term& positions) {
  const auto take = [&](const Model& part) {
    return expected_take(flattened(part), positions.model, 0);
  };
  return {take(x.model), positions.code, true,
          x.imaginary ? std::optional(take(*x.imaginary)) : none};
}

Model positions_along(const Model& keys, int axis) {
  const std::int64_t extent = keys.shape()[axis];
  const std::int64_t inner = element_count({keys.shape().begin() + axis + 1, keys.shape().end()});
  return tabulated(int64, keys.shape(), [&](std::int64_t i) {
    return i + (counted_up(keys[i], extent) - i / inner % extent) * inner;
  });
}

}  // namespace omniarray::test
