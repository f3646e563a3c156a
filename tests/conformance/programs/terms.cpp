#include "conformance/programs/terms.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <omniarray/omniarray.hpp>

#include "support/folds.hpp"
#include "support/functions.hpp"

namespace omniarray::test {
namespace {

constexpr int most_axes = 5;

template <class T>
std::string braced(const std::vector<T>& items) {
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string index_text(const Index& index) {
  if (const auto* position = std::get_if<std::int64_t>(&index.entry)) {
    return std::to_string(*position);
  }
  const auto* range = std::get_if<Slice>(&index.entry);
  if (range == nullptr) return "newaxis";
  if (!range->start && !range->stop && range->step == 1) return "slice()";
  const auto bound = [](auto value) { return value ? std::to_string(*value) : "none"; };
  return fmt::format("slice({}, {}, {})", bound(range->start), bound(range->stop), range->step);
}

Term at(const Term& x, const std::vector<Index>& indices) {
  std::vector<std::string> texts(indices.size());
  std::ranges::transform(indices, texts.begin(), index_text);
  return {x.value.at(indices), fmt::format("{}[{}]", x.text, braced(texts)), x.writable};
}

Term broadcast(const Term& x, const Shape& shape) {
  if (x.shape() == shape) return x;
  return {x.value.broadcast_to(shape), fmt::format("broadcast_to({}, {})", x.text, braced(shape)),
          false};
}

// The named function, or addition if it does not take these types.
const Function& usable(const char* name, DType a, DType b) {
  return function(function(name).accepts(a, b) ? name : "add");
}

Term combined(const char* name, const Term& a, const Term& b) {
  const Function& f = usable(name, a.dtype(), b.dtype());
  return {{f(a.value.model, b.value.model), f(a.value.array, b.value.array)},
          f.unary != nullptr ? fmt::format("{}({})", f.name, a.text)
                             : fmt::format("{}({}, {})", f.name, a.text, b.text)};
}

Term with_scalar(const char* name, const Term& a, std::int64_t b) {
  const Function& f = function(name);
  return {{f(a.value.model, Model::scalar(b, a.dtype())), f(a.value.array, b)},
          fmt::format("{}({}, {})", name, a.text, b)};
}

// Whether no partial sum of the elements rounds, with room for as much again.
bool sums_exactly(const Model& x) {
  if (kind_of(x.dtype()) != Kind::real) return true;
  Real total = 0;
  for (std::int64_t i = 0; i < x.size(); ++i) total += std::fabs(x[i]);
  return total < 0x1p23;
}

Term summable(const Term& x) { return sums_exactly(x.value.model) ? x : cast(x, int32); }

}  // namespace

Term cast(const Term& x, DType dtype) {
  return {{x.value.model.astype(dtype), astype(x.value.array, dtype)},
          fmt::format("astype({}, {})", x.text, dtype == bool_ ? "bool_" : name(dtype))};
}

TermSource::TermSource(const Recipe& recipe, std::uint64_t seed)
    : recipe_(recipe), random_(seed), shape_(pick(recipe.shapes)) {}

bool TermSource::affordable(std::int64_t size) const {
  return size <= std::max<std::int64_t>(1000, 4 * element_count(shape_));
}

Term TermSource::fresh(const Shape& shape) {
  const DType dtype = pick(recipe_.dtypes);
  const int number = below(100);
  if (one_in(8)) {
    return {{Model::filled(dtype, shape, number), full(shape, number, dtype)},
            fmt::format("full({}, {}, {})", braced(shape), number, name(dtype))};
  }
  if (one_in(8)) {
    std::vector<Real> counted(element_count(shape));
    std::iota(counted.begin(), counted.end(), 0);
    return cast({{Model(int64, shape, counted), reshape(arange(counted.size()), shape)},
                 fmt::format("reshape(arange({}), {})", counted.size(), braced(shape))},
                dtype);
  }
  return {Twin(Model::sample(dtype, shape, number, -50, 50)),
          fmt::format("Model::sample({}, {}, {}, -50, 50).upload()", name(dtype), braced(shape),
                      number)};
}

Slice TermSource::window(std::int64_t extent, std::int64_t count) {
  if (count == 0) return slice(0, 0);
  const std::int64_t step = 2 * count - 1 <= extent && one_in(2) ? 2 : 1;
  const std::int64_t span = (count - 1) * step + 1;
  const std::int64_t first = below(extent - span + 1);
  if (!one_in(4)) return span == extent && step == 1 ? slice() : slice(first, first + span, step);
  return slice(first + span - 1, first - 1 - extent, -step);
}

Term TermSource::indexed(const Term& x) {
  std::vector<Index> indices;
  for (const std::int64_t extent : x.shape()) {
    if (x.ndim() < most_axes - 1 && std::ssize(indices) == 1 && one_in(10)) {
      indices.emplace_back(newaxis);
    }
    if (extent > 0 && one_in(6)) {
      indices.emplace_back(below(2 * extent) - extent);
    } else {
      // Nearly whole windows overlap most, and keep large arrays large.
      const std::int64_t count = one_in(100) ? 0
                                 : one_in(3) ? (extent + 1) / 2
                                             : std::max<std::int64_t>(1, extent - below(2));
      indices.emplace_back(window(extent, std::min(count, extent)));
    }
  }
  return at(x, indices);
}

Term TermSource::permuted(const Term& x) {
  std::vector<int> axes;
  for (int axis = 0; axis < x.ndim(); ++axis) axes.insert(axes.begin() + below(axis + 1), axis);
  if (std::ranges::is_sorted(axes)) return x;
  return {x.value.permute_dims(axes), fmt::format("permute_dims({}, {})", x.text, braced(axes)),
          x.writable};
}

Term TermSource::reshaped(const Term& x) {
  Shape shape = {x.size()};
  const std::int64_t rows = one_in(2) ? 2 + below(3) : shape_.back();
  if (x.size() % rows == 0 && !one_in(3)) shape = {rows, x.size() / rows};
  return {x.value.reshape(shape), fmt::format("reshape({}, {})", x.text, braced(shape)),
          x.writable};
}

Term TermSource::viewed(Term x) {
  while (x.ndim() > 0 && one_in(2)) {
    const int choice = below(16);
    if (choice < 9) {
      x = indexed(x);
    } else if (choice < 13) {
      x = permuted(x);
    } else if (choice < 15) {
      x = reshaped(x);
    } else if (x.ndim() < most_axes && affordable(2 * x.size())) {
      Shape shape = x.shape();
      shape.insert(shape.begin(), 2);
      x = broadcast(x, shape);
    }
  }
  return x;
}

Term TermSource::fitted(Term x, const Shape& shape) {
  if (x.size() == 0) return fresh(shape);
  if (one_in(3)) x = permuted(x);
  if (x.ndim() == 0 || (x.shape() == shape && !one_in(4))) return x;
  std::vector<Index> indices;
  int axis = static_cast<int>(shape.size()) - x.ndim();
  for (const std::int64_t extent : x.shape()) {
    if (axis < 0) {
      indices.emplace_back(below(extent));
    } else {
      indices.emplace_back(window(extent, extent < shape[axis] || one_in(8) ? 1 : shape[axis]));
    }
    ++axis;
  }
  return at(x, indices);
}

Term TermSource::indices(std::int64_t extent) {
  Term source = viewed(variable());
  if (source.ndim() > 1 && source.size() > 0 && one_in(2)) {
    source = {{reduction("argmin")(source.value.model, -1), argmin(source.value.array, -1)},
              fmt::format("argmin({}, -1)", source.text)};
  }
  const Shape shape = {source.ndim() > 0 ? source.shape().back() : 1};
  source = broadcast(fitted(source, shape), shape);
  if (kind_of(source.dtype()) != Kind::signed_integer || source.dtype() < int32) {
    source = cast(source, int64);
  }
  const auto valid = [&](Real index) { return index >= -extent && index < extent; };
  if (std::ranges::all_of(source.value.model.values(), valid)) return source;
  return with_scalar("subtract", with_scalar("remainder", source, 2 * extent), extent);
}

Term TermSource::scattered(Term x, const Term& keys) {
  Shape items = x.shape();
  items[0] = keys.size();
  if (!affordable(element_count(items))) return x;
  Term values = fitted(viewed(variable()), items);
  if (x.dtype() == bool_ || !sums_exactly(x.value.model) ||
      !sums_exactly(values.value.model.astype(x.dtype()).broadcast_to(items))) {
    x = cast(x, int32);
  }
  if (values.dtype() != x.dtype()) values = cast(values, x.dtype());
  return {{expected_scatter_add(x.value.model, keys.value.model, values.value.model),
           scatter_add(x.value.array, keys.value.array, values.value.array)},
          fmt::format("scatter_add({}, {}, {})", x.text, keys.text, values.text)};
}

Term TermSource::reduced(const Term& x) {
  const Reduction& r = reduction(
      x.size() == 0
          ? "sum"
          : pick<const char*>({"sum", "sum", "sum", "max", "min", "argmin", "argmax", "any"}));
  const Term input = r.name == "sum" ? summable(x) : x;
  const int axis = below(x.ndim());
  const bool keepdims = one_in(2);
  Axes axes = axis;
  std::string axes_text = std::to_string(axis);
  if (one_in(5)) {
    axes = all_axes;
    axes_text = "{}";
  } else if (x.ndim() > 2 && !r.is_positional() && one_in(3)) {
    axes = {axis, (axis + 1) % x.ndim()};
    axes_text = braced(*axes.list);
  }
  return {{r(input.value.model, axes, keepdims), r(input.value.array, axes, keepdims)},
          fmt::format("{}({}, {}{})", r.name, input.text, axes_text,
                      keepdims ? ", {.keepdims = true}" : "")};
}

Term TermSource::fold(const Term& x, int depth) {
  const int axis = below(x.ndim());
  const int choice = below(10);
  if (choice < 4 || x.size() == 0) return reduced(x);
  if (choice < 6) {
    const Term input = summable(x);
    return {
        {expected_cumulative_sum(input.value.model, axis), cumulative_sum(input.value.array, axis)},
        fmt::format("cumulative_sum({}, {})", input.text, axis)};
  }
  if (choice == 6) return scattered(x, indices(x.shape()[0]));
  if (choice == 7 && affordable(2 * x.size())) {
    const Term tail = broadcast(fitted(expression(depth - 1), x.shape()), x.shape());
    return {{expected_concat(x.value.model, tail.value.model, axis),
             concat({x.value.array, tail.value.array}, axis)},
            fmt::format("concat({{{}, {}}}, {})", x.text, tail.text, axis)};
  }
  const Term keys = indices(x.shape()[axis]);
  if (!affordable(x.size() / x.shape()[axis] * keys.size())) return reduced(x);
  return {{expected_take(x.value.model, keys.value.model, axis),
           take(x.value.array, keys.value.array, axis)},
          fmt::format("take({}, {}, {})", x.text, keys.text, axis)};
}

Term TermSource::elementwise(const Term& x, int depth) {
  const int choice = below(20);
  if (choice < 2) return {{x.value.model.copy(), x.value.array.copy()}, x.text + ".copy()"};
  if (choice < 3) return cast(x, pick(recipe_.dtypes));
  if (choice < 4) return combined(pick<const char*>({"negative", "abs"}), x, x);
  if (choice < 8) {
    const char* name =
        pick<const char*>({"add", "subtract", "multiply", "add", "remainder", "floor_divide"});
    return with_scalar(name, x, 1 + below(9));
  }
  if (choice < 10 && x.ndim() > 0 && x.ndim() < most_axes && affordable(3 * x.size())) {
    // Every row against a few others, as for the distances of k-means.
    return combined("subtract", at(x, {slice(), newaxis}), at(x, {slice(0, 3)}));
  }
  const Term y = fitted(expression(depth - 1), x.shape());
  if (choice < 11) {
    const Term mask = combined("less", x, fitted(viewed(variable()), x.shape()));
    return {{expected_where(mask.value.model, x.value.model, y.value.model),
             where(mask.value.array, x.value.array, y.value.array)},
            fmt::format("where({}, {}, {})", mask.text, x.text, y.text)};
  }
  const char* name = pick<const char*>(
      {"add", "add", "subtract", "subtract", "subtract", "multiply", "maximum", "bitwise_xor"});
  return one_in(3) ? combined(name, y, x) : combined(name, x, y);
}

Term TermSource::operation(const Term& x, int depth) {
  return recipe_.folds && x.ndim() > 0 && one_in(3) ? fold(x, depth) : elementwise(x, depth);
}

Term TermSource::expression(int depth) {
  if (depth <= 0 || one_in(4)) return viewed(variable());
  const Term result = operation(expression(depth - 1), depth);
  return one_in(3) ? viewed(result) : result;
}

}  // namespace omniarray::test
