#include "support/model.hpp"

#include <algorithm>
#include <numeric>
#include <omniarray/creation.hpp>
#include <random>
#include <stdexcept>

namespace omniarray::test {
namespace {

using Positions = std::vector<std::int64_t>;

// What Python's range(extent)[slice] lists.
Positions selected(const Slice& range, std::int64_t extent) {
  const bool forward = range.step > 0;
  const std::int64_t first = forward ? 0 : -1;
  const std::int64_t last = forward ? extent : extent - 1;
  const auto bound = [&](std::optional<std::int64_t> given, std::int64_t absent) {
    return given ? std::clamp(*given < 0 ? *given + extent : *given, first, last) : absent;
  };
  const std::int64_t stop = bound(range.stop, forward ? last : first);
  Positions positions;
  for (std::int64_t i = bound(range.start, forward ? first : last); forward ? i < stop : i > stop;
       i += range.step) {
    positions.push_back(i);
  }
  return positions;
}

// Whether a step along each axis always moves by the same number of cells.
bool has_strides(const Positions& cells, const Shape& shape) {
  std::int64_t inner = std::ssize(cells);
  if (inner == 0) return true;
  for (const std::int64_t extent : shape) {
    inner /= extent;
    for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
      if (i / inner % extent != 0 && cells[i] - cells[i - inner] != cells[inner] - cells[0]) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

std::int64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return broadcast_shapes(b, a);
  Shape shape = a;
  for (std::size_t back = 1; back <= b.size(); ++back) {
    if (b[b.size() - back] != 1) shape[a.size() - back] = b[b.size() - back];
  }
  return shape;
}

Model::Model(DType dtype, Shape shape, std::vector<Real> values)
    : dtype_(dtype),
      shape_(std::move(shape)),
      storage_(std::make_shared<std::vector<Real>>(std::move(values))) {
  if (std::ssize(*storage_) != element_count(shape_)) {
    throw std::logic_error("Model: the values do not fill the shape");
  }
  Positions cells(storage_->size());
  std::iota(cells.begin(), cells.end(), 0);
  cells_ = std::make_shared<Positions>(std::move(cells));
}

Model::Model(DType dtype, const std::vector<Real>& values)
    : Model(dtype, {std::ssize(values)}, values) {}

Model Model::filled(DType dtype, const Shape& shape, Real value) {
  return {dtype, shape, std::vector<Real>(element_count(shape), value)};
}

Model Model::sample(DType dtype, const Shape& shape, std::uint64_t seed, int low, int high) {
  const auto first = static_cast<std::int64_t>(std::max<Real>(low, lowest(dtype)));
  const auto last = static_cast<std::int64_t>(std::min<Real>(high, highest(dtype)));
  std::mt19937_64 random(seed);
  std::vector<Real> values(element_count(shape));
  for (Real& value : values) {
    value = first + static_cast<std::int64_t>(random() % (last - first + 1));
  }
  return {dtype, shape, std::move(values)};
}

Model Model::noise(DType dtype, const Shape& shape, std::uint64_t seed, Real low, Real high) {
  std::mt19937_64 random(seed);
  std::vector<Real> values(element_count(shape));
  for (Real& value : values) {
    value = convert(low + (high - low) * (random() * 0x1p-64L), float64, dtype);
  }
  return {dtype, shape, std::move(values)};
}

Model Model::scalar(Scalar value, DType other) {
  DType dtype = other;
  if (std::holds_alternative<double>(value.value())) {
    if (kind_of(other) != Kind::real) dtype = float64;
  } else if (other == bool_ && !std::holds_alternative<bool>(value.value())) {
    dtype = int64;
  }
  const Real exact = std::visit(
      [](auto held) -> Real { return std::real(std::complex<Real>(held)); }, value.value());
  return filled(dtype, {}, convert(exact, float64, dtype));
}

Model Model::download(const Array& array) {
  const DType dtype = array.dtype();
  const int width = bits_of(dtype) / 8;
  std::vector<std::byte> bytes(array.size() * width);
  array.read(bytes);
  std::vector<Real> values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = load(&bytes[i * width], dtype);
  return {dtype, array.shape(), std::move(values)};
}

Array Model::upload() const {
  const int width = bits_of(dtype_) / 8;
  std::vector<std::byte> bytes(size() * width);
  for (std::int64_t i = 0; i < size(); ++i) store((*this)[i], dtype_, &bytes[i * width]);
  return from_bytes(bytes, shape_, dtype_);
}

std::vector<Real> Model::values() const {
  std::vector<Real> values(size());
  for (std::int64_t i = 0; i < size(); ++i) values[i] = (*this)[i];
  return values;
}

Positions Model::whole_axis(int axis) const {
  const std::int64_t inner = element_count({shape_.begin() + axis + 1, shape_.end()});
  Positions steps(shape_[axis]);
  for (std::int64_t i = 0; i < shape_[axis]; ++i) steps[i] = i * inner;
  return steps;
}

Model Model::view(std::int64_t first, const Steps& steps) const {
  Model result = *this;
  result.shape_.clear();
  Positions elements = {first};
  for (const Positions& axis : steps) {
    result.shape_.push_back(std::ssize(axis));
    Positions longer;
    longer.reserve(elements.size() * axis.size());
    for (const std::int64_t element : elements) {
      for (const std::int64_t step : axis) longer.push_back(element + step);
    }
    elements = std::move(longer);
  }
  for (std::int64_t& element : elements) element = cells_->at(element);
  result.cells_ = std::make_shared<Positions>(std::move(elements));
  return result;
}

Model Model::at(const std::vector<Index>& indices) const {
  std::int64_t first = 0;
  Steps steps;
  int axis = 0;
  for (const Index& index : indices) {
    if (std::holds_alternative<NewAxis>(index.entry)) {
      steps.push_back({0});
      continue;
    }
    const Positions whole = whole_axis(axis++);
    if (const auto* position = std::get_if<std::int64_t>(&index.entry)) {
      first += whole.at(*position < 0 ? *position + std::ssize(whole) : *position);
    } else {
      steps.push_back(selected(std::get<Slice>(index.entry), std::ssize(whole)));
      for (std::int64_t& step : steps.back()) step = whole[step];
    }
  }
  while (axis < ndim()) steps.push_back(whole_axis(axis++));
  return view(first, steps);
}

Model Model::permute_dims(const std::vector<int>& axes) const {
  Steps steps;
  for (const int axis : axes) steps.push_back(whole_axis(axis));
  return view(0, steps);
}

Model Model::broadcast_to(const Shape& shape) const {
  if (shape == shape_) return *this;
  Steps steps;
  int axis = ndim() - static_cast<int>(shape.size());
  for (const std::int64_t extent : shape) {
    const bool repeats = axis < 0 || shape_[axis] == 1;
    if (!repeats && shape_[axis] != extent) throw std::logic_error("Model: cannot broadcast");
    steps.push_back(repeats ? Positions(extent) : whole_axis(axis));
    ++axis;
  }
  return view(0, steps);
}

Model Model::reshape(const Shape& shape) const {
  Model result = has_strides(*cells_, shape) ? *this : copy();
  result.shape_ = shape;
  return result;
}

Model Model::astype(DType dtype) const {
  std::vector<Real> converted = values();
  if (dtype != dtype_) {
    for (Real& value : converted) value = convert(value, dtype_, dtype);
  }
  return {dtype, shape_, std::move(converted)};
}

void Model::assign(const Model& source) const {
  const Model snapshot = source.astype(dtype_).broadcast_to(shape_);
  for (std::int64_t i = 0; i < size(); ++i) (*storage_)[(*cells_)[i]] = snapshot[i];
}

}  // namespace omniarray::test
