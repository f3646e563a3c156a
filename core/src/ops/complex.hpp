// Complex arrays, seen as real ones.
//
// Values and programs are never complex. A complex array's storage holds each real part before its
// imaginary part, and every operation on it is made of real ones. Work on `Parts` fuses with the
// complex work around it; work on pairs first stores a pending operand.
#pragma once

#include "ops/view.hpp"

namespace omniarray::detail {

/// `shape` and a last axis of 2. Throws ShapeError if there is no room for that.
Dims shape_of_pairs(Dims shape);

/// A real view of a complex array, with a last axis of 2.
Array as_pairs(const Array& z);
/// The reverse: a view where the strides allow one, and otherwise a copy.
Array from_pairs(const Array& pairs);

/// `as_pairs` of a complex array, and any other as it is.
inline Array as_stored(const Array& x) { return is_complex(x.dtype()) ? as_pairs(x) : x; }

/// Two real arrays of one type, whose shapes broadcast together.
struct Parts {
  Array re;
  Array im;
};

/// Views of the parts of a complex array.
Parts parts_of(const Array& z);
/// A new, pending complex array.
Array from_parts(const Parts& parts);

/// For an operation that treats the parts alike, such as a sum or a gather.
template <class Function>
Array on_each_part(const Array& z, const Function& function) {
  const Parts parts = parts_of(z);
  return from_parts({function(parts.re), function(parts.im)});
}

}  // namespace omniarray::detail
