// Matrix products through a plugin's extension.
#pragma once

#include "ops/view.hpp"

namespace omniarray::detail {

/// The elements of the product in row-major order, along one axis. The operands have elements, two
/// axes or more, and matching shapes, whose batch axes broadcast to `batch`. If the extension is
/// missing or declines, this gives nothing or, if `is_required`, throws.
std::optional<Array> library_product(std::string_view operation, const Array& a, const Array& b,
                                     const Dims& batch, DType dtype, bool is_required);

}  // namespace omniarray::detail
