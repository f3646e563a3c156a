#include "support/folds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <omniarray/reductions.hpp>
#include <stdexcept>

namespace omniarray::test {
namespace {

using Elements = std::span<const Real>;

DType same_type(DType dtype) { return dtype; }
DType position_type(DType) { return int64; }
DType truth_type(DType) { return bool_; }
DType mean_type(DType dtype) { return dtype == float32 ? float32 : float64; }
DType sum_type(DType dtype) {
  if (kind_of(dtype) == Kind::real) return dtype;
  return kind_of(dtype) == Kind::unsigned_integer ? uint64 : int64;
}

template <class Operation>
Real combine(Real a, Real b, DType dtype) {
  if (kind_of(dtype) == Kind::real) return Operation()(a, b);
  return from_word(Operation()(to_word(a), to_word(b)), dtype);
}

template <class Operation, int identity>
Real fold(Elements elements, DType dtype) {
  Real total = identity;
  for (const Real element : elements) total = combine<Operation>(total, element, dtype);
  return total;
}

template <class Order>
Real position(Elements elements, DType) {
  auto found = std::ranges::find_if(elements, [](Real x) { return std::isnan(x); });
  if (found == elements.end()) found = std::ranges::min_element(elements, Order());
  return found - elements.begin();
}

template <class Order>
Real extreme(Elements elements, DType dtype) {
  return elements[static_cast<std::size_t>(position<Order>(elements, dtype))];
}

Real any_true(Elements elements, DType) {
  return std::ranges::count(elements, 0) != std::ssize(elements);
}

Real all_true(Elements elements, DType) { return std::ranges::count(elements, 0) == 0; }

Real average(Elements elements, DType) {
  return std::accumulate(elements.begin(), elements.end(), Real{0}) / elements.size();
}

Real variance(Elements elements, DType dtype) {
  const Real centre = average(elements, dtype);
  Real total = 0;
  for (const Real element : elements) total += (element - centre) * (element - centre);
  return total / elements.size();
}

std::optional<int> only_axis(const Axes& axes) {
  return axes.list ? std::optional(axes.list->at(0)) : std::nullopt;
}

std::int64_t size_after(const Shape& shape, int axis) {
  return element_count({shape.begin() + axis + 1, shape.end()});
}

template <class Operation>
Model scan(const Model& x, int axis) {
  const DType dtype = sum_type(x.dtype());
  const std::int64_t inner = size_after(x.shape(), axis);
  std::vector<Real> values = x.values();
  for (std::int64_t i = 0; i < x.size(); ++i) {
    if (i / inner % x.shape()[axis] != 0) {
      values[i] = combine<Operation>(values[i - inner], values[i], dtype);
    }
  }
  return {dtype, x.shape(), std::move(values)};
}

std::int64_t wrapped(Real index, std::int64_t extent) {
  if (index < -extent || index >= extent) throw std::logic_error("Model: index out of range");
  return static_cast<std::int64_t>(index < 0 ? index + extent : index);
}

}  // namespace

#define OA_CALL(name, axes)                              \
  #name, [](const Array& x, const Axes& a, bool keep) {  \
    return omniarray::name(x, axes, {.keepdims = keep}); \
  }

const std::vector<Reduction>& reductions() {
  static const std::vector<Reduction> table = {
      {OA_CALL(sum, a), sum_type, fold<std::plus<>, 0>},
      {OA_CALL(prod, a), sum_type, fold<std::multiplies<>, 1>},
      {OA_CALL(min, a), same_type, extreme<std::less<>>},
      {OA_CALL(max, a), same_type, extreme<std::greater<>>},
      {OA_CALL(argmin, only_axis(a)), position_type, position<std::less<>>},
      {OA_CALL(argmax, only_axis(a)), position_type, position<std::greater<>>},
      {OA_CALL(any, a), truth_type, any_true},
      {OA_CALL(all, a), truth_type, all_true},
      {OA_CALL(mean, a), mean_type, average},
      {OA_CALL(var, a), mean_type, variance},
  };
  return table;
}

const Reduction& reduction(std::string_view name) {
  const auto found = std::ranges::find(reductions(), name, &Reduction::name);
  if (found == reductions().end()) throw std::logic_error("no reduction " + std::string(name));
  return *found;
}

Model Reduction::operator()(const Model& x, const Axes& axes, bool keepdims) const {
  std::vector<int> order;
  std::vector<int> reduced;
  Shape shape;
  std::int64_t length = 1;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (!axes.list || std::ranges::count(*axes.list, axis) != 0 ||
        std::ranges::count(*axes.list, axis - x.ndim()) != 0) {
      reduced.push_back(axis);
      length *= x.shape()[axis];
      if (keepdims) shape.push_back(1);
    } else {
      order.push_back(axis);
      shape.push_back(x.shape()[axis]);
    }
  }
  order.insert(order.end(), reduced.begin(), reduced.end());
  const std::vector<Real> rows = x.permute_dims(order).values();
  const DType dtype = result_type(x.dtype());
  std::vector<Real> values(element_count(shape));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = value(Elements(rows).subspan(i * length, length), dtype);
  }
  return {dtype, shape, std::move(values)};
}

Model expected_cumulative_sum(const Model& x, int axis) { return scan<std::plus<>>(x, axis); }

Model expected_cumulative_prod(const Model& x, int axis) {
  return scan<std::multiplies<>>(x, axis);
}

Model expected_take(const Model& x, const Model& indices, int axis) {
  Shape shape(x.shape().begin(), x.shape().begin() + axis);
  const std::int64_t outer = element_count(shape);
  const std::int64_t extent = x.shape()[axis];
  const std::int64_t inner = size_after(x.shape(), axis);
  shape.insert(shape.end(), indices.shape().begin(), indices.shape().end());
  shape.insert(shape.end(), x.shape().begin() + axis + 1, x.shape().end());
  std::vector<Real> values;
  for (std::int64_t block = 0; block < outer; ++block) {
    for (std::int64_t i = 0; i < indices.size(); ++i) {
      const std::int64_t row = block * extent + wrapped(indices[i], extent);
      for (std::int64_t j = 0; j < inner; ++j) values.push_back(x[row * inner + j]);
    }
  }
  return {x.dtype(), shape, std::move(values)};
}

Model expected_scatter_add(const Model& x, const Model& indices, const Model& values) {
  Shape shape = x.shape();
  shape[0] = indices.size();
  const Model items = values.astype(x.dtype()).broadcast_to(shape);
  const std::int64_t columns = size_after(shape, 0);
  std::vector<Real> totals = x.values();
  for (std::int64_t i = 0; i < items.size(); ++i) {
    Real& total = totals[wrapped(indices[i / columns], x.shape()[0]) * columns + i % columns];
    total = combine<std::plus<>>(total, items[i], x.dtype());
  }
  return {x.dtype(), x.shape(), std::move(totals)};
}

Model expected_concat(const Model& a, const Model& b, int axis) {
  Shape shape = a.shape();
  shape[axis] += b.shape()[axis];
  Model result = Model::filled(promoted(a.dtype(), b.dtype()), shape, 0);
  std::vector<Index> part(axis + 1, slice());
  part.back() = slice(0, a.shape()[axis]);
  result.at(part).assign(a);
  part.back() = slice(a.shape()[axis], none);
  result.at(part).assign(b);
  return result;
}

}  // namespace omniarray::test
