// A GoogleTest fixture that runs each test once per backend.
#pragma once

#include <gtest/gtest.h>

#include <omniarray/omniarray.hpp>
#include <optional>
#include <string>
#include <vector>

namespace oa = omniarray;

namespace omniarray::test {

/// The device specs in OMNIARRAY_TEST_BACKENDS, or else the five built-in backends.
std::vector<std::string> backend_specs();

/// The spec as the last part of a test's name: "opencl:gpu" gives "opencl_gpu".
std::string backend_label(const testing::TestParamInfo<std::string>& info);

/// The value of an environment variable that holds a whole number, unless it is unset or empty.
std::optional<std::int64_t> environment_number(const char* name);

/// Makes the parameter's device the default of the test's thread. If it cannot run, the test fails
/// when OMNIARRAY_TEST_BACKENDS names it and is skipped otherwise, with the cause in both cases.
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  [[nodiscard]] Device device() const { return *device_; }

  /// Whether to run every case: on `serial`, which compiles nothing, or with
  /// OMNIARRAY_TEST_EXHAUSTIVE=1.
  [[nodiscard]] bool exhaustive() const;

  /// Thins out a matrix of cases: true once in `period` calls, or always when exhaustive. A period
  /// that is coprime to the lengths of the loops reaches every value of each.
  bool sampled(int period) { return calls_++ % period == 0 || exhaustive(); }

  /// `always`, followed by `rest` when exhaustive.
  template <class T>
  [[nodiscard]] std::vector<T> cases(std::vector<T> always, const std::vector<T>& rest) const {
    if (exhaustive()) always.insert(always.end(), rest.begin(), rest.end());
    return always;
  }

 private:
  std::optional<Device> device_;
  std::optional<DeviceScope> scope_;
  int calls_ = 0;
};

/// For tests that take gigabytes or minutes. They run only with OMNIARRAY_TEST_LARGE=1.
class LargeBackendTest : public BackendTest {
 protected:
  void SetUp() override;
};

}  // namespace omniarray::test

/// Runs the TEST_P cases of a fixture derived from BackendTest as `Fixture.Case/backend`.
#define OA_INSTANTIATE_FOR_BACKENDS(Fixture)                                                   \
  INSTANTIATE_TEST_SUITE_P(, Fixture, ::testing::ValuesIn(::omniarray::test::backend_specs()), \
                           ::omniarray::test::backend_label)

/// Declares and instantiates a suite that adds nothing to BackendTest.
#define OA_BACKEND_SUITE(Suite)                           \
  class Suite : public ::omniarray::test::BackendTest {}; \
  OA_INSTANTIATE_FOR_BACKENDS(Suite)
