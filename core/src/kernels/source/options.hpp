// The options of a build.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace omniarray::detail {

/// Splits at white space outside double quotes, which are dropped; \" is a quote that stays.
/// Throws ValueError if a quote is not closed.
std::vector<std::string> split_options(std::string_view text);

/// What clBuildProgram would take from its options.
struct BuildOptions {
  /// Throws ValueError for an option that is unknown.
  explicit BuildOptions(std::string_view text);

  std::vector<std::string> definitions;  ///< "NAME" or "NAME=VALUE"
  std::vector<std::string> include_folders;
  bool relaxed_math = false;
  bool single_precision_constants = false;
};

}  // namespace omniarray::detail
