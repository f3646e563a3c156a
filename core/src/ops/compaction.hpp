#pragma once

#include <omniarray/array.hpp>

namespace omniarray::detail {

/// The elements of `values` at which `mask`, of the same shape, is true, in row-major order. It
/// waits for the mask.
Array compacted(const Array& values, const Array& mask);

}  // namespace omniarray::detail
