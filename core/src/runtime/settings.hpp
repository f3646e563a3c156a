#pragma once

#include <string>
#include <string_view>

namespace omniarray::detail {

/// The value that a setter gave, or else that of OMNIARRAY_<name>, or else "".
std::string setting(std::string_view name);

/// The value of an environment variable, or "". A set-user-ID program sees none.
std::string environment(const std::string& name);

}  // namespace omniarray::detail
