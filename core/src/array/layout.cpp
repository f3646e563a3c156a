#include "array/layout.hpp"

#include <algorithm>

namespace omniarray::detail {

std::string to_string(const Dims& shape) {
  std::string text;
  for (const std::int64_t extent : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

Dims axes_by_stride(std::uint32_t mask, const Layout& layout) {
  Dims axes;
  for (int axis = 0; axis < layout.rank(); ++axis) {
    if ((mask >> axis & 1U) != 0) axes.push_back(axis);
  }
  std::ranges::stable_sort(axes, std::greater{},
                           [&](std::int64_t axis) { return std::abs(layout.strides[axis]); });
  return axes;
}

std::optional<Dims> broadcast_shapes(const Dims& a, const Dims& b) {
  const Dims& shorter = a.size() < b.size() ? a : b;
  Dims result = a.size() < b.size() ? b : a;
  for (std::size_t n = 0; n < shorter.size(); ++n) {
    std::int64_t& extent = result[result.size() - shorter.size() + n];
    if (extent == 1) extent = shorter[n];
    if (shorter[n] != extent && shorter[n] != 1) return std::nullopt;
  }
  return result;
}

Layout Layout::dense(const Dims& shape) {
  Layout layout;
  layout.shape = shape;
  layout.strides.resize(shape.size());
  std::int64_t stride = 1;
  for (int axis = layout.rank() - 1; axis >= 0; --axis) {
    layout.strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return layout;
}

bool Layout::is_contiguous() const {
  std::int64_t expected = 1;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    if (shape[axis] != 1 && strides[axis] != expected) return size() == 0;
    expected *= shape[axis];
  }
  return true;
}

std::pair<std::int64_t, std::int64_t> Layout::bounds() const {
  std::pair<std::int64_t, std::int64_t> range{offset, offset};
  for (int axis = 0; axis < rank(); ++axis) {
    (strides[axis] < 0 ? range.first : range.second) += strides[axis] * (shape[axis] - 1);
  }
  return range;
}

Layout Layout::broadcast(const Dims& target) const {
  Layout result = *this;
  result.stretch(target);
  return result;
}

void Layout::stretch(const Dims& target) {
  const int added = rank_of(target) - rank();
  strides.resize(target.size());
  for (int axis = rank_of(target) - 1; axis >= 0; --axis)
    strides[axis] = axis >= added && shape[axis - added] != 1 ? strides[axis - added] : 0;
  shape = target;
}

Layout Layout::reversed_axes() const {
  return {Dims(shape.rbegin(), shape.rend()), Dims(strides.rbegin(), strides.rend()), offset};
}

std::optional<Layout> Layout::reshaped(const Dims& target) const {
  Layout result = dense(target);
  result.offset = offset;
  if (is_contiguous()) return result;
  // From the innermost axis out, each new axis is cut from a run of old axes that step as one.
  int old_axis = rank();
  std::int64_t run = 1;
  std::int64_t stride = 0;
  for (int axis = result.rank() - 1; axis >= 0; --axis) {
    while (run % target[axis] != 0) {
      if (shape[--old_axis] == 1) continue;
      if (run == 1) stride = strides[old_axis];
      if (strides[old_axis] != stride * run) return std::nullopt;
      run *= shape[old_axis];
    }
    result.strides[axis] = stride;
    stride *= target[axis];
    run /= target[axis];
  }
  return result;
}

void Layout::insert_axis(int axis, std::int64_t extent) {
  shape.insert(shape.begin() + axis, extent);
  strides.insert(strides.begin() + axis, 0);
}

void Layout::erase_axis(int axis) {
  shape.erase(shape.begin() + axis);
  strides.erase(strides.begin() + axis);
}

}  // namespace omniarray::detail
