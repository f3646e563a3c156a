#include "dynamic/signature.hpp"

#include <fmt/format.h>

#include <charconv>
#include <ranges>

#include "ops/view.hpp"

namespace omniarray::dynamic {
namespace {

using detail::fail;

Value literal(std::string_view text) {
  if (text.empty() || text == "None") return {};
  if (text == "True" || text == "False") return Scalar(text == "True");
  if (text.front() == '\'') return std::string(text.substr(1, text.size() - 2));
  double number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return text.find('.') == text.npos ? Scalar(static_cast<std::int64_t>(number)) : Scalar(number);
}

std::string describe(const Value& value) {
  if (const auto* scalar = std::get_if<Scalar>(&value)) return detail::to_string(*scalar);
  if (const auto* text = std::get_if<std::string>(&value)) return fmt::format("'{}'", *text);
  if (const auto* list = std::get_if<List>(&value))
    return fmt::format("a list of {}", list->size());
  constexpr std::array<const char*, std::variant_size_v<Value::variant>> kinds{
      "None",
      "an array",
      "",
      "a dtype",
      "a device",
      "",
      "",
      "a slice",
      "an ellipsis",
      "a generator",
      "a kernel's argument"};
  return kinds.at(value.index());
}

}  // namespace

void Field::refuse(std::string_view wanted) const {
  fail<TypeError>(function, "{} must be {}, not {}", parameter, wanted, describe(*value));
}

Signature::Signature(std::string_view whole) : text(whole), name(whole.substr(0, whole.find('('))) {
  bool takes_position = true;
  for (std::string_view rest = whole.substr(name.size() + 1); !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find_first_of(",)"));
    rest.remove_prefix(std::min(rest.size(), item.size() + 2));
    if (item == "/") {
      for (Parameter& earlier : parameters) earlier.takes_name = false;
    } else if (item.starts_with('*')) {
      if (item != "*")
        parameters.push_back({.name = item.substr(1), .takes_name = false, .takes_the_rest = true});
      takes_position = false;
    } else {
      const std::string_view own = item.substr(0, item.find('='));
      const std::string_view fallback = item.substr(std::min(item.size(), own.size() + 1));
      parameters.push_back({own, fallback, literal(fallback), takes_position});
    }
  }
}

void Signature::bind(std::span<const Named> arguments, Bound& bound) const {
  for (const Parameter& parameter : parameters) {
    if (parameter.takes_the_rest) bound.rest = List();
    bound.fields.push_back(
        {parameter.takes_the_rest ? &bound.rest : nullptr, name, parameter.name});
  }
  std::size_t next = 0;
  for (const Named& argument : arguments) {
    std::size_t at = next;
    if (!argument.name.empty()) {
      at = std::ranges::find(parameters, argument.name, &Parameter::name) - parameters.begin();
      if (at == parameters.size() || !parameters[at].takes_name)
        fail<TypeError>(name, "no argument goes by the name '{}' in {}", argument.name, text);
    } else if (at == parameters.size() || !parameters[at].takes_position) {
      fail<TypeError>(name, "at most {} arguments go by position in {}", at, text);
    } else if (parameters[at].takes_the_rest) {
      std::get<List>(bound.rest).push_back(argument.value);
      continue;
    } else {
      ++next;
    }
    if (bound.fields[at].value != nullptr)
      fail<TypeError>(name, "{} is given twice", parameters[at].name);
    bound.fields[at].value = &argument.value;
  }
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (bound.fields[at].value != nullptr) continue;
    if (parameters[at].default_text.empty())
      fail<TypeError>(name, "{} is missing from {}", parameters[at].name, text);
    bound.fields[at].value = &parameters[at].fallback;
  }
}

std::string Signature::annotated(std::span<const std::string> types) const {
  std::vector<std::string> items;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const Parameter& own = parameters[at];
    const bool follows_position =
        at == 0 || (parameters[at - 1].takes_position && !parameters[at - 1].takes_the_rest);
    if (!own.takes_position && follows_position) items.emplace_back("*");
    items.push_back(fmt::format("{}{}: {}{}{}", own.takes_the_rest ? "*" : "", own.name, types[at],
                                own.default_text.empty() ? "" : " = ", own.default_text));
    const auto is_unnamed = [&](std::size_t n) {
      return n < parameters.size() && !parameters[n].takes_name && !parameters[n].takes_the_rest;
    };
    if (is_unnamed(at) && !is_unnamed(at + 1)) items.emplace_back("/");
  }
  return fmt::format("{}({})", name, fmt::join(items, ", "));
}

}  // namespace omniarray::dynamic
