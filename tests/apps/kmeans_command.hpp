// Running oa-kmeans in a folder that holds a small table.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <omniarray/creation.hpp>
#include <omniarray/io.hpp>

#include "shell.hpp"

namespace omniarray::test {

inline nlohmann::json parse_output(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

class KMeansCommand : public testing::Test {
 protected:
  KMeansCommand() { shell.write("points.csv", "x,y,kind\n0,0,a\n0,2,a\n9,0,b\n9,2,b\n"); }

  [[nodiscard]] Outcome run(const std::string& arguments, const std::string& before = "") const {
    return shell.run(fmt::format("{} {} {}", before, program("oa-kmeans"), arguments));
  }

  [[nodiscard]] double inertia(const std::string& arguments, const std::string& before = "") const {
    return parse_output(run(arguments + " --json", before))["inertia"].get<double>();
  }

  [[nodiscard]] std::string contents(const std::string& file) const {
    return shell.run("cat " + file).out;
  }

  template <class T>
  void save(const std::string& file, const std::vector<T>& values, const Shape& shape) const {
    omniarray::save(shell.folder() / file, asarray(values, shape, Device("serial")));
  }

  [[nodiscard]] Array load(const std::string& file) const {
    return omniarray::load(shell.folder() / file, Device("serial"));
  }

  static void expect_refusal(const Outcome& outcome, const testing::Matcher<std::string>& message) {
    EXPECT_THAT(outcome.status, testing::AllOf(testing::Gt(0), testing::Lt(128)));
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, message);
  }

  Shell shell;
};

}  // namespace omniarray::test
