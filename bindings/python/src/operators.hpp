#pragma once

#include "bindings.hpp"

namespace omniarray::python {

/// The slots of Array for arithmetic, comparison and indexing. The last is zero.
const PyType_Slot* operator_slots();

}  // namespace omniarray::python
