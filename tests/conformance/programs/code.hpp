// C++ that can be both printed and run.
#pragma once

#include <functional>
#include <omniarray/omniarray.hpp>
#include <string>

#include "support/model.hpp"

namespace omniarray::test {

/// Running a statement gives a handle to nothing.
struct Code {
  Code(std::string words, std::function<Array()> action)
      : text(std::move(words)),
        run([shared = std::make_shared<std::function<Array()>>(std::move(action))] {
          return (*shared)();  // so that a copy does not copy every operand
        }) {}

  std::string text;
  std::function<Array()> run;
};

/// An expression, and the value that it should have. Making one does not touch the library.
struct Term {
  Model model;  ///< of a complex value, the real part
  Code code;
  bool writable = true;
  std::optional<Model> imaginary;

  /// Runs the code. As in the printed program, the handle lives until the statement ends.
  Array operator()() const;

  [[nodiscard]] const Shape& shape() const { return model.shape(); }
  [[nodiscard]] DType dtype() const { return model.dtype(); }
  [[nodiscard]] int ndim() const { return model.ndim(); }
  [[nodiscard]] std::int64_t size() const { return model.size(); }
  [[nodiscard]] bool is_float() const { return kind_of(dtype()) == Kind::real; }
};

inline Code statement_of(const Code& code) { return {code.text + ';', code.run}; }
void end_statement();

/// Values as C++.
std::string spelled(const Term& term);
std::string spelled(int number);
std::string spelled(std::int64_t number);
std::string spelled(bool truth);
std::string spelled(DType dtype);
std::string spelled(Side side);
std::string spelled(const std::string& text);
std::string spelled(const Index& index);
std::string spelled(const Axes& axes);
std::string spelled(const std::optional<int>& axis);
template <class T>
std::string spelled(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) text += (text.empty() ? "" : ", ") + spelled(item);
  return "{" + text + "}";
}

/// The C++ type of an element, such as "std::int32_t".
std::string element_type(DType dtype);

/// Replaces each of the comma-separated `names` in `text`, and any "()" after it, with its value.
std::string substituted(std::string_view text, std::string_view names,
                        const std::vector<std::string>& values);

template <class Run, class... Values>
Code code_of(const char* text, const char* names, Run run, const Values&... values) {
  return {substituted(text, names, {spelled(values)...}), [run] {
            if constexpr (!std::same_as<decltype(run()), Array>) {
              run();
              return Array();
            } else {
              return run();
            }
          }};
}

}  // namespace omniarray::test

/// OA_CODE(roll(x(), shift), x, shift) is that call, with these values of the variables.
#define OA_CODE(expression, ...) \
  code_of(                       \
      #expression, #__VA_ARGS__, [__VA_ARGS__] { return expression; }, __VA_ARGS__)
