#pragma once

#include <omniarray/elementwise.hpp>

#include "ops/operands.hpp"

namespace omniarray::detail {

/// `x` in the type that real functions compute it in.
inline Array as_real(std::string_view operation, const Array& x) {
  if (is_floating(x.dtype())) return x;
  check_real(operation, x.dtype());
  return astype(x, real_type(x.view().device, x.dtype()));
}

}  // namespace omniarray::detail
