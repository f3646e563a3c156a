// oa-conformance: the suite as a kit for the authors of backends.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <omniarray/device.hpp>

#include "conformance/kit/options.hpp"
#include "conformance/kit/summary.hpp"
#include "support/caches.hpp"

namespace omniarray::test {
namespace {

/// Through the environment, which a case that calls set_plugin_path can come back to.
void choose_devices(const KitOptions& options) {
  std::string path;
  for (const auto& file : options.plugins) path += file.parent_path().string() + ':';
  if (const char* given = std::getenv("OMNIARRAY_PLUGIN_PATH")) path += given;
  setenv("OMNIARRAY_PLUGIN_PATH", path.c_str(), 1);
  if (options.backends.empty()) return;
  // One message with the cause, in place of one for each case.
  for (const std::string& spec : options.backends) static_cast<void>(Device(spec));
  setenv("OMNIARRAY_TEST_BACKENDS", fmt::format("{}", fmt::join(options.backends, " ")).c_str(), 1);
}

/// Narrows whatever filter the user gave.
void leave_out(const std::string& pattern) {
  const std::string filter = GTEST_FLAG_GET(filter);
  GTEST_FLAG_SET(filter, filter + (filter.find('-') == std::string::npos ? '-' : ':') + pattern);
}

void choose_quick_suites() {
  // GoogleTest prints the filter, so the usual one is kept short.
  if (GTEST_FLAG_GET(filter) == "*") {
    GTEST_FLAG_SET(filter, "Required.*:Optional.*");
    return;
  }
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int n = 0; n < all.total_test_suite_count(); ++n) {
    const std::string suite = all.GetTestSuite(n)->name();
    if (suite != "Required" && suite != "Optional") leave_out(suite + ".*");
  }
}

void choose_cases(const KitOptions& options) {
  if (options.is_quick) choose_quick_suites();
  // A few suites involve no device, and always run on `serial`.
  if (!options.backends.empty() && std::ranges::count(options.backends, "serial") == 0) {
    leave_out("*/serial");
  }
}

int run_kit(int argc, char** argv) {
  const KitOptions options = parse_kit_options(argc, argv);
  if (options.wants_help) {
    fmt::print("{}", kit_usage);
    return 0;
  }
  keep_caches_in_build_tree();
  setenv("OMNIARRAY_POISON", "1", 0);
  choose_devices(options);
  testing::InitGoogleTest(&argc, argv);
  // GoogleTest takes out the flags that it knows. Given another, it would run nothing and pass.
  for (int n = 1; n < argc; ++n) {
    if (std::string_view(argv[n]).starts_with("--gtest_")) {
      throw std::invalid_argument(fmt::format("there is no option {}", argv[n]));
    }
  }
  choose_cases(options);
  const int status = RUN_ALL_TESTS();
  fmt::print("{}", kit_summary());
  return status;
}

}  // namespace
}  // namespace omniarray::test

int main(int argc, char** argv) {
  try {
    return omniarray::test::run_kit(argc, argv);
  } catch (const std::invalid_argument& error) {
    fmt::print(stderr, "oa-conformance: {}\nRun with --help for the options.\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "oa-conformance: {}\n", error.what());
    return 1;
  }
}
