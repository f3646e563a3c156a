// The elements of an array that index arrays name, and reading and writing them.
#pragma once

#include <span>

#include "ops/view.hpp"

namespace omniarray::detail {

/// Each element lies `steps * unit` elements after that of `origin`.
struct Places {
  /// A view of the array in the shape of the result. It stands still along the axes of the indices.
  Array origin;
  /// int64, with as many axes. It broadcasts to that shape.
  Array steps;
  std::int64_t unit = 1;
  /// The least and the greatest step that valid indices can give.
  std::pair<std::int64_t, std::int64_t> range;
  /// Whether no element is named twice.
  bool are_distinct = false;
};

/// The indices as int64 in [0, extent), checked on the device unless they are known to be in range.
/// Later writes to `indices` do not reach them.
Array checked_indices(const char* operation, const Array& x, const Array& indices,
                      std::int64_t extent);

/// What `picks` name along the axes of `x` from `axis` on. Integers take one axis, and a mask as
/// many as it has. The shape that they broadcast to replaces those axes. It waits for masks.
Places places_of(const char* operation, const Array& x, int axis, std::span<const Array> picks);

/// What take_along_axis reads.
Places places_along(const char* operation, const Array& x, const Array& indices, int axis);

/// A new, pending array.
Array gather(const Places& places);

/// A pending int64 array of the shape of `x`, in which each element is its row-major position.
Array positions_in(const Array& x);

/// As copy(), but a view's elements stay where they are, among the others of its storage.
Array snapshot(const Array& x);

/// `x` with `before` and `after` more axes of extent 1 around its own.
Array padded(const Array& x, int before, int after);

}  // namespace omniarray::detail
