#pragma once

#include "fusion/plan.hpp"

namespace omniarray::detail {

/// Writes the program for the request's kernel, or says what must be stored first.
Plan lower(const Request& request);

}  // namespace omniarray::detail
