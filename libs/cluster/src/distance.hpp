#pragma once

#include <omniarray/omniarray.hpp>

namespace omniarray::cluster {

/// A sum of up to this many terms runs in sequence, so its bits do not depend on the array's size.
/// Such rows also suit fused kernels, which give each point a vector lane.
inline constexpr std::int64_t short_row = 32;

/// Unlike `astype`, it records no copy of what has the type already, which a kernel might store.
inline Array cast(const Array& x, DType dtype) { return x.dtype() == dtype ? x : astype(x, dtype); }

/// Squared distances along the last axis; the other axes broadcast. The expanded form
/// |a|^2 - 2ab + |b|^2 is avoided because it cancels on data far from the origin.
inline Array squared_distance(const Array& a, const Array& b) {
  const Array delta = a - b;
  return sum(delta * delta, -1);
}

/// The same, squared and added in the device's widest type, where the order hardly matters.
inline Array wide_squared_distance(const Array& a, const Array& b) {
  const Array delta = cast(a - b, a.device().default_real());
  return sum(delta * delta, -1);
}

}  // namespace omniarray::cluster
