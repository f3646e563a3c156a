// A random program: statements for the library, with what the model says that each read must give.
#pragma once

#include <chrono>

#include "conformance/programs/terms.hpp"

namespace omniarray::test {

class Program {
 public:
  Program(const Recipe& recipe, std::uint64_t seed);
  Program(const Recipe& recipe, const Choices& choices);

  /// The body of a function, for a file that has `using namespace omniarray`.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Choices& choices() const { return choices_; }

  /// Runs it on the default device. Gives the first wrong value or exception, if there is one.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  void write(const Recipe& recipe, TermSource& draw);

  std::vector<Code> statements_;
  std::string text_;
  Choices choices_;
};

/// The simplest program that `fails` which can be found from `failing` within the time.
Program shrunk(const Recipe& recipe, const Program& failing,
               const std::function<bool(const Program&)>& fails, std::chrono::seconds limit);

}  // namespace omniarray::test
