#pragma once

#include <omniarray/elementwise.hpp>

#include "ops/operands.hpp"

namespace omniarray::detail {

/// `x` in the type that real functions compute it in.
inline Array as_real(std::string_view operation, const Array& x) {
  if (is_floating(x.dtype())) return x;
  if (!is_integer(x.dtype()) && x.dtype() != bool_) {
    fail<TypeError>(operation, "it is not defined for {}", name(x.dtype()));
  }
  return astype(x, real_type(x.view().device, x.dtype()));
}

}  // namespace omniarray::detail
