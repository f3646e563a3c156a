#include "conformance/kit/summary.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "support/capabilities.hpp"

namespace omniarray::test {
namespace {

struct Tally {
  void add(const testing::TestResult& result) {
    ++(result.Failed() ? failed : result.Skipped() ? skipped : passed);
    for (int n = 0; result.Skipped() && n < result.test_property_count(); ++n) {
      const testing::TestProperty& property = result.GetTestProperty(n);
      if (property.key() == std::string_view(lacks_property)) ++lacking[property.value()];
    }
  }

  int passed = 0;
  int failed = 0;
  int skipped = 0;
  std::map<std::string, int> lacking;
};

/// GoogleTest keeps the parameter as it prints it, in quotes.
std::string backend_of(const testing::TestInfo& test) {
  std::string spec = test.value_param();
  std::erase(spec, '"');
  return spec;
}

}  // namespace

std::string kit_summary() {
  const testing::UnitTest& run = *testing::UnitTest::GetInstance();
  std::map<std::string, Tally> tallies;
  for (int s = 0; s < run.total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *run.GetTestSuite(s);
    for (int t = 0; t < suite.total_test_count(); ++t) {
      const testing::TestInfo& test = *suite.GetTestInfo(t);
      const bool has_run = test.result()->start_timestamp() != 0;
      if (has_run && test.value_param() != nullptr) tallies[backend_of(test)].add(*test.result());
    }
  }
  std::string text;
  for (const auto& [backend, tally] : tallies) {
    if (tally.passed + tally.failed + tally.lacking.size() == 0) continue;
    text += fmt::format("\n{}: {} passed, {} failed, {} skipped\n", backend, tally.passed,
                        tally.failed, tally.skipped);
    for (const auto& [capability, count] : tally.lacking) {
      text += fmt::format("  lacks {}: {} skipped\n", capability, count);
    }
  }
  return text;
}

}  // namespace omniarray::test
