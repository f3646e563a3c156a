// The short way into the library's plainest functions.
#pragma once

#include "bindings.hpp"

namespace omniarray::python {

/// Calls a function of one array, or of two arrays or numbers, and keeps the GIL unless it has to
/// wait. For any other function or arguments, it gives nothing.
std::optional<Array> call_directly(const dynamic::Function& function,
                                   std::span<PyObject* const> arguments);

/// For set_evaluation_hook.
void release_gil_if_kept();

}  // namespace omniarray::python
