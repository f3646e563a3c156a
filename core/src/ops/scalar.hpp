#pragma once

#include <omniarray/array.hpp>

namespace omniarray::detail {

/// The only element, exactly. Throws ShapeError if there are more or fewer.
inline Scalar only_element(const Array& x) {
  const DType dtype = x.dtype();
  if (dtype == bool_) return x.item<bool>();
  if (is_complex(dtype)) return x.item<std::complex<double>>();
  if (is_floating(dtype)) return x.item<double>();
  return dtype == uint64 ? Scalar(x.item<std::uint64_t>()) : Scalar(x.item<std::int64_t>());
}

}  // namespace omniarray::detail
