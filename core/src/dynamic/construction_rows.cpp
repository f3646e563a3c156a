// The rows of functions that make arrays, rearrange them, and move them.
#include <omniarray/creation.hpp>
#include <omniarray/io.hpp>
#include <omniarray/manipulation.hpp>
#include <sstream>

#include "dynamic/table.hpp"
#include "ops/scalar.hpp"
#include "ops/view.hpp"

namespace omniarray::dynamic {
namespace {

using Source = const std::shared_ptr<random::Generator>&;
using Integer = std::int64_t;

template <Array (*make)(const Shape&, MaybeType, MaybeDevice)>
Array like(In x, MaybeType dtype, MaybeDevice device) {
  return make(x.shape(), dtype.value_or(x.dtype()), device.value_or(x.device()));
}

void add_creation(Table& table) {
  table.add("empty(shape, *, dtype=None, device=None)", omniarray::empty);
  table.add("zeros(shape, *, dtype=None, device=None)", zeros);
  table.add("ones(shape, *, dtype=None, device=None)", ones);
  table.add("full(shape, fill_value, *, dtype=None, device=None)", full);
  table.add("empty_like(x, /, *, dtype=None, device=None)", like<omniarray::empty>);
  table.add("zeros_like(x, /, *, dtype=None, device=None)", like<zeros>);
  table.add("ones_like(x, /, *, dtype=None, device=None)", like<ones>);
  table.add(
      "full_like(x, /, fill_value, *, dtype=None, device=None)",
      +[](In x, Scalar value, MaybeType dtype, MaybeDevice device) {
        return full(x.shape(), value, dtype.value_or(x.dtype()), device.value_or(x.device()));
      });
  table.add(
      "arange(start, /, stop=None, step=1, *, dtype=None, device=None)",
      +[](Scalar start, std::optional<Scalar> stop, Scalar step, MaybeType dtype,
          MaybeDevice device) {
        return arange(stop ? start : 0, stop.value_or(start), step, dtype, device);
      });
  table.add(
      "linspace(start, stop, /, num, *, dtype=None, device=None, endpoint=True)",
      +[](Scalar start, Scalar stop, Integer count, MaybeType dtype, MaybeDevice device,
          bool endpoint) {
        return linspace(start, stop, count, {endpoint, dtype, device});
      });
  table.add(
      "eye(n_rows, n_cols=None, /, *, k=0, dtype=None, device=None)",
      +[](Integer rows, std::optional<Integer> columns, Integer k, MaybeType dtype,
          MaybeDevice device) {
        return eye(rows, {columns, k, dtype, device});
      });
  table.add("tril(x, /, *, k=0)", tril);
  table.add("triu(x, /, *, k=0)", triu);
  table.add(
      "meshgrid(*arrays, indexing='xy')", +[](const Rest<Array>& vectors, Text indexing) {
        return meshgrid(vectors, static_cast<MeshIndexing>(
                                     choose("meshgrid", "indexing", indexing, {"xy", "ij"})));
      });
}

void add_random(Table& table) {
  table.add(
      "random_uniform(generator, shape, low=0.0, high=1.0, *, dtype=None, device=None)",
      +[](Source source, const Shape& shape, double low, double high, MaybeType dtype,
          MaybeDevice device) { return source->uniform(low, high, shape, dtype, device); });
  table.add(
      "random_normal(generator, shape, mean=0.0, deviation=1.0, *, dtype=None, device=None)",
      +[](Source source, const Shape& shape, double mean, double deviation, MaybeType dtype,
          MaybeDevice device) { return source->normal(mean, deviation, shape, dtype, device); });
  table.add(
      "random_integers(generator, shape, low, high, *, dtype=None, device=None)",
      +[](Source source, const Shape& shape, Integer low, Integer high, MaybeType dtype,
          MaybeDevice device) {
        return source->integers(low, high, shape, dtype.value_or(int64), device);
      });
  table.add(
      "random_bits(generator, shape, *, device=None)",
      +[](Source source, const Shape& shape, MaybeDevice device) {
        return source->bits(shape, device);
      });
}

Array reshaped(In x, const Shape& shape, std::optional<bool> copy) {
  Array result = reshape(x, shape);
  const bool is_view = result.view().storage == x.view().storage || x.size() == 0;
  if (copy == false && !is_view)
    detail::fail<ValueError>("reshape", "these strides need a copy, and copy is False");
  return copy == true ? result.copy() : result;
}

Array expanded(In x, const std::vector<int>& axes) {
  const int rank = x.ndim() + static_cast<int>(axes.size());
  detail::check_shape("expand_dims", detail::Dims(rank, 1));
  const std::uint32_t added = detail::checked_axes("expand_dims", axes, rank);
  Array result = x[ellipsis];
  for (int axis = 0; axis < rank; ++axis) {
    if ((added >> axis & 1U) != 0) result = expand_dims(result, axis);
  }
  return result;
}

void add_manipulation(Table& table) {
  table.add("reshape(x, /, shape, *, copy=None)", reshaped);
  table.add("expand_dims(x, /, axis=0)", expanded);
  table.add("permute_dims(x, /, axes)", permute_dims);
  table.add("moveaxis(x, source, destination, /)", moveaxis);
  table.add("matrix_transpose(x, /)", matrix_transpose);
  table.add("squeeze(x, /, axis=None)", squeeze);
  table.add("flip(x, /, *, axis=None)", flip);
  table.add("broadcast_to(x, /, shape)", broadcast_to);
  table.add(
      "broadcast_shapes(*shapes)",
      +[](const Rest<Shape>& shapes) { return broadcast_shapes(shapes); });
  table.add(
      "broadcast_arrays(*arrays)",
      +[](const Rest<Array>& arrays) { return broadcast_arrays(arrays); });
  table.add(
      "concat(arrays, /, *, axis=0)", +[](std::vector<Array> arrays, MaybeAxis axis) {
        for (Array& array : arrays) {
          if (!axis) array = reshape(array, {array.size()});
        }
        return concat(arrays, axis.value_or(0));
      });
  table.add("stack(arrays, /, *, axis=0)", stack);
  table.add("unstack(x, /, *, axis=0)", unstack);
  table.add("tile(x, repetitions, /)", tile);
  table.add(
      "roll(x, /, shift, *, axis=None)", +[](In x, const Either<Shape>& shift, const Axes& axes) {
        return axes.list ? roll(x, shift.as<Shape>(), *axes.list) : roll(x, shift.as<Integer>());
      });
  table.add(
      "repeat(x, repeats, /, *, axis=None)",
      +[](In x, const Either<Integer, Array>& counts, MaybeAxis axis) {
        return counts.holds<Array>() ? repeat(x, counts.as<Array>(), axis)
                                     : repeat(x, counts.as<Integer>(), axis);
      });
}

}  // namespace

void add_construction(Table& table) {
  add_creation(table);
  add_random(table);
  add_manipulation(table);
  table.add(
      "copy(x, /)", +[](In x) { return x.copy(); });
  table.add(
      "to_device(x, device, /)", +[](In x, Device device) { return x.to(device); });
  table.add("item(x, /)", detail::only_element);
  table.add(
      "eval(*arrays)", +[](const Rest<Array>& arrays) { eval(std::span<const Array>(arrays)); });
  table.add(
      "load(path, *, device=None)",
      +[](Text path, MaybeDevice device) { return load(path, device); });
  table.add(
      "save(path, x)", +[](Text path, In x) { save(path, x); });
  table.add(
      "to_string(x, /)", +[](In x) {
        std::ostringstream text;
        text << x;
        return text.str();
      });
}

}  // namespace omniarray::dynamic
