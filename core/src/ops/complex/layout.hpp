#pragma once

#include "array/layout.hpp"

namespace omniarray::detail {

/// The same place counted in complex numbers, if the last axis always holds the parts of one.
std::optional<Layout> complex_layout(Layout pairs);

}  // namespace omniarray::detail
