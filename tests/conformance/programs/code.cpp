#include "conformance/programs/code.hpp"

#include <fmt/core.h>

#include <cctype>

namespace omniarray::test {
namespace {

std::vector<Array> temporaries;

/// Takes an identifier from the front of `text`, or else one character.
std::string_view take_token(std::string_view& text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const std::size_t letters = std::ranges::find_if_not(text, is_letter) - text.begin();
  const std::string_view token = text.substr(0, std::max<std::size_t>(letters, 1));
  text.remove_prefix(token.size());
  return token;
}

}  // namespace

Array Term::operator()() const { return temporaries.emplace_back(code.run()); }

void end_statement() { temporaries.clear(); }

std::string spelled(const Term& term) { return term.code.text; }
std::string spelled(const std::string& text) { return text; }
std::string spelled(int number) { return std::to_string(number); }
std::string spelled(std::int64_t number) { return std::to_string(number); }
std::string spelled(bool truth) { return truth ? "true" : "false"; }
std::string spelled(DType dtype) { return std::string(dtype == bool_ ? "bool_" : name(dtype)); }
std::string spelled(Side side) { return side == Side::left ? "Side::left" : "Side::right"; }
std::string spelled(const std::optional<int>& axis) { return axis ? spelled(*axis) : "none"; }

std::string spelled(const Axes& axes) {
  if (!axes.list) return "all_axes";
  return axes.list->size() == 1 ? spelled(axes.list->front()) : spelled(*axes.list);
}

std::string spelled(const Index& index) {
  if (const auto* position = std::get_if<std::int64_t>(&index.entry)) return spelled(*position);
  const auto* range = std::get_if<Slice>(&index.entry);
  if (range == nullptr) return "newaxis";
  if (!range->start && !range->stop && range->step == 1) return "slice()";
  const auto bound = [](auto value) { return value ? spelled(*value) : "none"; };
  return fmt::format("slice({}, {}{})", bound(range->start), bound(range->stop),
                     range->step == 1 ? "" : ", " + spelled(range->step));
}

std::string element_type(DType dtype) {
  if (dtype == bool_) return "bool";
  if (dtype == float32) return "float";
  if (dtype == float64) return "double";
  return fmt::format("std::{}_t", name(dtype));
}

std::string substituted(std::string_view text, std::string_view names,
                        const std::vector<std::string>& values) {
  std::vector<std::string_view> known;
  while (!names.empty()) {
    if (const std::string_view token = take_token(names); token != "," && token != " ") {
      known.push_back(token);
    }
  }
  std::string result;
  while (!text.empty()) {
    const std::string_view token = take_token(text);
    const auto found = std::ranges::find(known, token);
    if (found == known.end() || result.ends_with('.')) {
      result += token;
    } else {
      result += values[found - known.begin()];
      if (text.starts_with("()")) text.remove_prefix(2);
    }
  }
  return result;
}

}  // namespace omniarray::test
