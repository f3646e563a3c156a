#include "support/layouts.hpp"

#include <numeric>
#include <omniarray/manipulation.hpp>

namespace omniarray::test {

Twin Twin::at(const std::vector<Index>& indices) const {
  return {model.at(indices), array.at(indices)};
}

Twin Twin::permute_dims(const std::vector<int>& axes) const {
  return {model.permute_dims(axes), omniarray::permute_dims(array, axes)};
}

Twin Twin::broadcast_to(const Shape& shape) const {
  return {model.broadcast_to(shape), omniarray::broadcast_to(array, shape)};
}

Twin Twin::reshape(const Shape& shape) const {
  return {model.reshape(shape), omniarray::reshape(array, shape)};
}

std::string_view layout_name(Layout layout) {
  constexpr std::string_view names[] = {"contiguous", "transposed", "reversed",
                                        "stepped",    "offset",     "broadcast"};
  return names[static_cast<int>(layout)];
}

Twin lay_out(const Model& values, Layout layout) {
  if (layout == Layout::contiguous) return Twin(values.copy());
  if (layout == Layout::broadcast) {
    return Twin(values.at({slice(0, 1)}).copy()).broadcast_to(values.shape());
  }
  if (layout == Layout::transposed) {
    std::vector<int> axes(values.ndim());
    std::iota(axes.rbegin(), axes.rend(), 0);
    return Twin(values.permute_dims(axes).copy()).permute_dims(axes);
  }
  Shape padded = values.shape();
  std::vector<Index> window(values.ndim(),
                            layout == Layout::reversed ? slice(none, none, -1) : slice());
  if (layout == Layout::stepped) {
    padded.back() *= 3;
    window.back() = slice(none, none, 3);
  } else if (layout == Layout::offset) {
    padded.back() += 3;
    window.back() = slice(1, -2);
  }
  const Model storage = Model::filled(values.dtype(), padded, convert(77, int32, values.dtype()));
  storage.at(window).assign(values);
  return Twin(storage).at(window);
}

}  // namespace omniarray::test
