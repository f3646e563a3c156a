#include "ops/slicing.hpp"

#include <omniarray/creation.hpp>

#include "ops/places.hpp"

namespace omniarray::detail {
namespace {

/// Narrows one axis of the layout to a slice.
void apply_slice(Layout& layout, int axis, const Slice& range) {
  if (range.step == 0) fail<ValueError>("index", "a slice's step must not be 0");
  const std::int64_t extent = layout.shape[axis];
  const bool is_forward = range.step > 0;
  const std::int64_t first = is_forward ? 0 : -1;
  const std::int64_t last = is_forward ? extent : extent - 1;
  const auto clipped = [&](std::optional<std::int64_t> bound, std::int64_t if_absent) {
    return bound ? std::clamp(*bound < 0 ? *bound + extent : *bound, first, last) : if_absent;
  };
  const std::int64_t start = clipped(range.start, is_forward ? first : last);
  const std::int64_t distance = clipped(range.stop, is_forward ? last : first) - start;
  const bool is_empty = is_forward ? distance <= 0 : distance >= 0;
  const std::int64_t count = is_empty ? 0 : (distance - (is_forward ? 1 : -1)) / range.step + 1;
  layout.shape[axis] = count;
  if (count > 0) layout.offset += start * layout.strides[axis];
  if (count > 1) layout.strides[axis] *= range.step;
}

/// Drops one axis of the layout, at a position.
void apply_position(Layout& layout, int axis, std::int64_t position) {
  const std::int64_t extent = layout.shape[axis];
  if (position < -extent || position >= extent) {
    fail<IndexError>("index", "index {} is out of range for an axis of extent {}", position,
                     extent);
  }
  layout.offset += (position < 0 ? position + extent : position) * layout.strides[axis];
  layout.erase_axis(axis);
}

template <class T>
bool is(const Index& index) {
  return std::holds_alternative<T>(index.entry);
}

int axes_taken(const Index& index) {
  if (const auto* array = std::get_if<Array>(&index.entry))
    return array->dtype() == bool_ ? array->ndim() : 1;
  return is<std::int64_t>(index) || is<Slice>(index) ? 1 : 0;
}

/// The array as a pick of the axes from `axis` on. A mask without axes makes one.
Array checked_pick(const Array& array, Layout& layout, int axis) {
  if (array.dtype() != bool_) return array;
  if (array.ndim() == 0) {
    layout.insert_axis(axis);
    return padded(array, 1, 0);
  }
  const Dims& shape = array.view().layout.shape;
  const auto fits = [](std::int64_t own, std::int64_t extent) { return own == extent || own == 0; };
  const auto* first = layout.shape.begin() + axis;
  if (!std::equal(shape.begin(), shape.end(), first, fits)) {
    fail<IndexError>("index", "a mask of shape {} does not match shape {} from axis {} on",
                     to_string(shape), to_string(layout.shape), axis);
  }
  return array.size() != 0 ? array
                           : zeros(Shape(first, first + shape.size()), bool_, array.device());
}

/// Whether anything stands between two arrays. Beside an array, a plain integer counts as one.
bool are_apart(std::span<const Index> indices) {
  const auto picks = [](const Index& index) { return is<Array>(index) || is<std::int64_t>(index); };
  const auto first = std::ranges::find_if(indices, picks);
  return std::any_of(std::find_if_not(first, indices.end(), picks), indices.end(), picks);
}

/// Moves the listed axes, which ascend, to the front.
void move_to_front(Layout& layout, const Dims& axes) {
  for (int n = 0; n < rank_of(axes); ++n) {
    for (Dims* dims : {&layout.shape, &layout.strides})
      std::rotate(dims->begin() + n, dims->begin() + axes[n], dims->begin() + axes[n] + 1);
  }
}

}  // namespace

Choice choose(const Array& x, std::span<const Index> indices) {
  int taken = 0;
  for (const Index& index : indices) taken += axes_taken(index);
  if (taken > x.ndim())
    fail<IndexError>("index", "{} indices are too many for {} axes", taken, x.ndim());
  if (std::ranges::count_if(indices, is<Ellipsis>) > 1)
    fail<IndexError>("index", "there may be only one ellipsis");

  Choice choice;
  Layout layout = x.view().layout;
  Dims picked;
  int axis = 0;
  for (const Index& index : indices) {
    if (const auto* position = std::get_if<std::int64_t>(&index.entry)) {
      apply_position(layout, axis, *position);
    } else if (const auto* range = std::get_if<Slice>(&index.entry)) {
      apply_slice(layout, axis++, *range);
    } else if (const auto* array = std::get_if<Array>(&index.entry)) {
      check_same_device("index", x.view().device, array->view().device);
      choice.picks.push_back(checked_pick(*array, layout, axis));
      for (int n = 0; n < std::max(axes_taken(index), 1); ++n) picked.push_back(axis++);
    } else if (is<NewAxis>(index)) {
      layout.insert_axis(axis++);
    } else {
      axis += x.ndim() - taken;
    }
  }
  check_shape("index", layout.shape);
  if (!picked.empty() && are_apart(indices)) {
    move_to_front(layout, picked);
  } else if (!picked.empty()) {
    choice.axis = static_cast<int>(picked.front());
  }
  choice.base = make_view(x.view(), std::move(layout));
  return choice;
}

}  // namespace omniarray::detail
