#pragma once

#include "bindings.hpp"

namespace omniarray::python {

/// What `in_`, `out`, `inout`, `by_value` and `local_memory` give.
struct KernelArgument {
  Argument argument;
  std::shared_ptr<const Py_buffer> memory = {};  ///< what it points into
};

}  // namespace omniarray::python
