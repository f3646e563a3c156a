#include "fusion/address.hpp"

#include <cstdlib>

namespace omniarray::detail {

void Address::add(const Address& other, std::int64_t factor) {
  offset += other.offset * factor;
  if (strides.size() < other.strides.size()) strides.resize(other.strides.size(), 0);
  for (std::size_t axis = 0; axis < other.strides.size(); ++axis) {
    strides[axis] += other.strides[axis] * factor;
  }
  while (!strides.empty() && strides.back() == 0) strides.pop_back();
}

Address Address::along(int axis) {
  Address address{.strides = Dims(axis + 1, 0)};
  address.strides.back() = 1;
  return address;
}

Address locate(const Layout& layout, const Position& position) {
  Address address{.offset = layout.offset};
  for (int axis = 0; axis < layout.rank(); ++axis)
    address.add(position[axis], layout.strides[axis]);
  return address;
}

std::optional<Position> unravel(const Address& address, const Dims& shape, const Dims& extents) {
  const Dims dense = Layout::dense(shape).strides;
  Position position(shape.size());
  Address rest = address;
  for (int dim = 0; dim < rank_of(shape); ++dim) {
    if (shape[dim] == 1) continue;
    Address& index = position[dim];
    index.offset = rest.offset / dense[dim];
    std::int64_t lowest = index.offset;
    std::int64_t highest = index.offset;
    for (int axis = 0; axis < rank_of(rest.strides); ++axis) {
      const std::int64_t step = rest.strides[axis] / dense[dim];
      if (step == 0) continue;
      index.add(Address::along(axis), step);
      (step < 0 ? lowest : highest) += step * (extents[axis] - 1);
    }
    if (lowest < 0 || highest >= shape[dim]) return std::nullopt;
    rest.add(index, -dense[dim]);
  }
  return position;
}

}  // namespace omniarray::detail
