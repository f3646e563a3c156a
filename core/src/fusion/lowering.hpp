#pragma once

#include "fusion/plan.hpp"

namespace omniarray::detail {

/// Decides what fuses into the request's kernel, and writes its program.
Plan lower(const Request& request);

}  // namespace omniarray::detail
