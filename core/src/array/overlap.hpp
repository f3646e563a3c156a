// Whether two views of one storage meet.
#pragma once

#include "array/layout.hpp"

namespace omniarray::detail {

/// Whether two layouts with elements name a common one. It says yes to the rare pair of strides
/// that would take long to settle.
bool share_elements(const Layout& a, const Layout& b);

/// Whether reading `read` while writing `written`, element by element, could see a new value.
bool conflicts(const Layout& read, const Layout& written);

}  // namespace omniarray::detail
