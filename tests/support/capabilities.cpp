#include "support/capabilities.hpp"

#include <gtest/gtest-spi.h>

#include <algorithm>
#include <filesystem>
#include <omniarray/language.hpp>

#include "support/numbers.hpp"

namespace omniarray::test {
namespace {

struct Refusal {
  std::string capability;
  std::string words;  ///< a part of the library's message
};

std::vector<Refusal> refusals_of(Device device) {
  std::vector<Refusal> refusals;
  for (const DType dtype : all_dtypes) {
    if (device.supports(dtype) || std::ranges::count(required_dtypes, dtype) != 0) continue;
    const std::string type(name(dtype));
    refusals.push_back({type, device.id() + " does not have " + type});
  }
  if (!device.supports(float64)) {
    // Also `double` in a kernel, and what follows from the default real being float32.
    for (const char* words : {"does not have complex128", "has no float64", "must hold float64",
                              ", expected float64 ("}) {
      refusals.push_back({"float64", words});
    }
  }
  if (const Support support = can_compile(Language::opencl_c, device); !support) {
    refusals.push_back({"custom kernels", support.cause});
  }
  return refusals;
}

/// Many of these cases use threads and callbacks, which a refusal halfway would leave dangling.
bool case_is_about_custom_kernels() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::filesystem::path file = test.file();
  return file.string().find("conformance/kernels/") != std::string::npos &&
         !file.filename().string().starts_with("native");
}

/// Holds back the results of a case, and reports them when it ends.
class Excuser : public testing::EmptyTestEventListener {
 public:
  void begin(std::vector<Refusal> refusals) {
    refusals_ = std::move(refusals);
    results_ = std::make_unique<testing::TestPartResultArray>();
    holder_ = std::make_unique<testing::ScopedFakeTestPartResultReporter>(results_.get());
  }

  /// GoogleTest calls this before those of the printer and the XML report.
  void OnTestEnd(const testing::TestInfo& /*test*/) override { end(); }

  void end() {
    if (!holder_) return;
    holder_.reset();
    for (int n = 0; n < results_->size(); ++n) {
      const testing::TestPartResult& result = results_->GetTestPartResult(n);
      report(result);
      // Held back, an exception in SetUp did not stop the case, so the rest means nothing.
      if (result.fatally_failed() && result.file_name() == nullptr) break;
    }
  }

 private:
  void report(const testing::TestPartResult& result) const {
    if (result.skipped()) GTEST_SKIP() << result.message();
    if (!result.failed()) return;
    const std::string_view message = result.message();
    for (const Refusal& refusal : refusals_) {
      if (message.find(refusal.words) != message.npos) return skip_for_lack_of(refusal.capability);
    }
    ADD_FAILURE_AT(result.file_name(), result.line_number()) << message;
  }

  std::vector<Refusal> refusals_;
  std::unique_ptr<testing::TestPartResultArray> results_;
  std::unique_ptr<testing::ScopedFakeTestPartResultReporter> holder_;
};

Excuser* excuser = nullptr;  // GoogleTest deletes it

}  // namespace

void skip_for_lack_of(const std::string& capability, const std::string& cause) {
  // A skip in SetUp that was held back would not stop the case.
  if (excuser != nullptr) excuser->end();
  testing::Test::RecordProperty(lacks_property, capability);
  GTEST_SKIP() << "the device lacks " << capability << (cause.empty() ? "" : ": ") << cause;
}

void excuse_missing_capabilities(Device device) {
  if (case_is_about_custom_kernels()) {
    const Support support = can_compile(Language::opencl_c, device);
    if (!support) return skip_for_lack_of("custom kernels", support.cause);
  }
  std::vector<Refusal> refusals = refusals_of(device);
  if (refusals.empty()) return;
  if (excuser == nullptr) {
    excuser = new Excuser;
    testing::UnitTest::GetInstance()->listeners().Append(excuser);
  }
  excuser->begin(std::move(refusals));
}

}  // namespace omniarray::test
