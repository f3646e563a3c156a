// Compiles and loads C++ with the system's compiler. Failures throw StatusError.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray::detail {

/// The program that OMNIARRAY_CXX names, or else the first usual one on the PATH.
std::filesystem::path find_compiler();

/// The address of `symbol` in `source`, compiled through the cache. The code stays loaded.
void* load_native(std::string_view name, const std::string& source,
                  const std::vector<std::string>& flags, const std::string& symbol);

}  // namespace omniarray::detail
