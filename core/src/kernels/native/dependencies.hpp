// The files that a build read, kept with its result so that the cache can tell when it is stale.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray::detail {

/// What follows each `flag`, such as -I, among a compiler's options.
std::vector<std::string> option_values(std::span<const std::string> options, std::string_view flag);

/// A line for each file and its present contents: the headers in `rules`, as the compiler wrote
/// them for make; files that would hide those if they existed; and libraries that `options` name.
/// Files in `scratch` are left out.
std::string list_dependencies(std::string_view rules, std::span<const std::string> options,
                              const std::filesystem::path& scratch);

/// Whether each file in such a list is still as it was.
bool are_unchanged(std::string_view list);

}  // namespace omniarray::detail
