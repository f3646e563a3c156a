// The command line of oa-conformance.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray::test {

extern const std::string_view kit_usage;

struct KitOptions {
  /// Device specs. Without --backend, the names of the plugins.
  std::vector<std::string> backends;
  std::vector<std::filesystem::path> plugins;
  bool is_quick = false;
  bool wants_help = false;
};

/// Passes over GoogleTest's flags. Throws std::invalid_argument for anything else that is wrong.
KitOptions parse_kit_options(int argc, char** argv);

}  // namespace omniarray::test
