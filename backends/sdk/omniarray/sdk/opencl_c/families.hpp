// The built-in names that follow a pattern, such as `convert_uchar4_sat_rte`.
#pragma once

#include <string>
#include <string_view>

namespace omniarray::sdk {

/// The prelude's line that declares `word`, or nothing if it is not such a name.
std::string family_declaration(std::string_view word);

}  // namespace omniarray::sdk
