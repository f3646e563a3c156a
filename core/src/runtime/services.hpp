#pragma once

#include <omniarray/plugin.h>

namespace omniarray::detail {

/// What the core offers to plugins.
extern const oa_services services;

}  // namespace omniarray::detail
