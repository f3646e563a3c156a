// NumPy's basic indexing.
#include "ops/view.hpp"

namespace omniarray {

using namespace detail;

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

template <class T>
int count_of(std::span<const Index> indices) {
  return static_cast<int>(std::ranges::count_if(
      indices, [](const Index& index) { return std::holds_alternative<T>(index.entry); }));
}

}  // namespace

Array select(const Array& x, const Array& selection);

Array Array::at(std::span<const Index> indices) const {
  if (count_of<Array>(indices) != 0) {
    if (indices.size() > 1) fail<IndexError>("index", "an array must be the only index");
    return select(*this, std::get<Array>(indices[0].entry));
  }
  const int consumed = count_of<std::int64_t>(indices) + count_of<Slice>(indices);
  if (consumed > ndim())
    fail<IndexError>("index", "{} indices are too many for {} axes", consumed, ndim());
  if (count_of<Ellipsis>(indices) > 1) fail<IndexError>("index", "there may be only one ellipsis");

  Layout layout = view().layout;
  int axis = 0;
  for (const Index& index : indices) {
    if (const auto* position = std::get_if<std::int64_t>(&index.entry)) {
      const std::int64_t extent = layout.shape[axis];
      if (*position < -extent || *position >= extent) {
        fail<IndexError>("index", "index {} is out of range for an axis of extent {}", *position,
                         extent);
      }
      layout.offset += (*position < 0 ? *position + extent : *position) * layout.strides[axis];
      layout.erase_axis(axis);
    } else if (const auto* range = std::get_if<Slice>(&index.entry)) {
      apply_slice(layout, axis++, *range);
    } else if (std::holds_alternative<NewAxis>(index.entry)) {
      layout.insert_axis(axis++);
    } else {
      axis += ndim() - consumed;
    }
  }
  check_shape("index", layout.shape);
  return make_view(view(), std::move(layout));
}

}  // namespace omniarray
