#pragma once

#include <omniarray/reductions.hpp>
#include <utility>

namespace omniarray::detail {

/// The least and the greatest element, from one pass over `x`. It waits for them.
template <Element T>
std::pair<T, T> extremes(const Array& x) {
  const Array least = min(x);
  const Array greatest = max(x);
  eval(least, greatest);
  return {least.item<T>(), greatest.item<T>()};
}

}  // namespace omniarray::detail
