// Turns generated source into loaded code.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace omniarray::sdk::host {

/// A skeleton with the last `$name` of each pair replaced. What goes in is not searched again.
std::string fill(std::string_view skeleton,
                 std::initializer_list<std::pair<std::string_view, std::string_view>> holes);

/// Whether a user's text seems to have a loop. It is a guess, for tuning.
bool has_loop(std::string text);

/// The address of `oa_kernel` in source that holds nothing of a user's.
void* load_kernel(const std::string& name, const std::string& source);

enum class UserCodeKind : std::uint8_t { program, grid };

using Entries = std::array<void (*)(), 2>;

/// The entry points in `oa_exports` of source that holds a user's text. `flags` are more of the
/// compiler's, separated by spaces. A failure quotes only the compiler's errors.
Entries load_user_code(const std::string& name, const std::string& source, UserCodeKind kind,
                       std::string_view flags = {});

}  // namespace omniarray::sdk::host
