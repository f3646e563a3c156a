#include "support/backends.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "support/capabilities.hpp"

namespace omniarray::test {
namespace {

std::vector<std::string> named_specs() {
  const char* list = std::getenv("OMNIARRAY_TEST_BACKENDS");
  std::istringstream words(list != nullptr ? list : "");
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

std::vector<std::string> backend_specs() {
  std::vector<std::string> specs = named_specs();
  if (specs.empty()) specs = {"serial", "openmp", "tbb", "opencl", "cuda"};
  return specs;
}

std::string backend_label(const testing::TestParamInfo<std::string>& info) {
  std::string label = info.param;
  std::ranges::replace_if(
      label, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return label;
}

std::optional<std::int64_t> environment_number(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return {};
  return std::stoll(text);
}

void BackendTest::SetUp() {
  try {
    device_.emplace(GetParam());
  } catch (const DeviceError& error) {
    if (named_specs().empty()) GTEST_SKIP() << error.what();
    FAIL() << "a device that was asked for cannot run: " << error.what();
  }
  scope_.emplace(*device_);
  excuse_missing_capabilities(*device_);
}

bool BackendTest::exhaustive() const {
  return device().backend() == "serial" || environment_number("OMNIARRAY_TEST_EXHAUSTIVE") == 1;
}

void LargeBackendTest::SetUp() {
  if (environment_number("OMNIARRAY_TEST_LARGE") != 1) {
    GTEST_SKIP() << "takes gigabytes or minutes: set OMNIARRAY_TEST_LARGE=1";
  }
  BackendTest::SetUp();
}

}  // namespace omniarray::test
