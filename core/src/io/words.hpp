// Elements as NumPy spells them.
#pragma once

#include <omniarray/array.hpp>
#include <string>
#include <vector>

namespace omniarray::detail::io {

/// The elements in row-major order, in one notation and padded to one width.
std::vector<std::string> aligned_words(const Array& x);

/// The only element, as a scalar is printed: with every digit that it needs.
std::string scalar_word(const Array& x);

}  // namespace omniarray::detail::io
