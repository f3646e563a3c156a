// Writing to the elements that indices name.
#pragma once

#include "ops/places.hpp"

namespace omniarray::detail {

/// What a write to `target` stores: `values` in its type, less any leading axes of extent 1 beyond
/// `rank`.
Array values_for(const char* operation, const Array& target, const Operand& values, int rank);

/// Waits for the checks behind `x`, if there are any, and throws IndexError if one failed.
void confirm(const Array& x);

/// Writes `values`, broadcast, as if they had been copied first. Of those for one element, the last
/// in row-major order wins. If it throws IndexError, it has written nothing.
void scatter(const char* operation, Places places, const Operand& values);

/// `x[indices] = values`, for indices that do not repeat. It is one kernel, on all threads.
void put_distinct(const Array& x, const Array& indices, const Operand& values);

}  // namespace omniarray::detail
