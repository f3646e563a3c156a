#pragma once

#include <omniarray/array.hpp>
#include <string_view>

namespace omniarray::detail {

/// Checks that compound assignment may store `result` in `target`.
void check_update(std::string_view operation, const Array& target, const Array& result);

}  // namespace omniarray::detail
