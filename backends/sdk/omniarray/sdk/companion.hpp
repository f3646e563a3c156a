// A companion is a shared library beside a plugin. It holds code that is optional or slow to load.
#pragma once

#include <string_view>

namespace omniarray::sdk {

/// The address of `symbol` in NAME.so, which stays loaded. Null if that cannot be loaded.
void* find_in_companion(std::string_view name, const char* symbol);

}  // namespace omniarray::sdk
