// Fixtures for the tests of native functions.
#pragma once

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace omniarray::test {

inline const NativeOptions in_cpp{.language = Language::cpp};
inline const NativeOptions in_fortran{.language = Language::fortran};

/// Skips the test, with the reason, unless each language has its compiler.
template <Language... languages>
class NativeTest : public BackendTest {
 protected:
  void SetUp() override {
    for (const Language language : {languages...}) {
      if (const Support support = can_compile(language); !support) GTEST_SKIP() << support.cause;
    }
    BackendTest::SetUp();
  }
};

}  // namespace omniarray::test

/// For what no device has a part in, such as compiling.
#define OA_INSTANTIATE_FOR_SERIAL(Fixture) \
  INSTANTIATE_TEST_SUITE_P(, Fixture, ::testing::Values("serial"), ::omniarray::test::backend_label)
