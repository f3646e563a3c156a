// Finds a function's definition in C or C++. Only names are read here: the compiler reads types.
#include <fmt/core.h>

#include <algorithm>

#include "kernels/native/entry.hpp"

namespace omniarray::detail {
namespace {

constexpr std::string_view qualifiers =
    "const volatile restrict __restrict __restrict__ __const __volatile__ register";
constexpr std::string_view attributes = "__attribute__ __attribute __declspec alignas _Alignas";
/// Words before a parenthesis that do not name a function.
constexpr std::string_view operators =
    "noexcept throw decltype typeof __typeof __typeof__ _Atomic asm __asm __asm__";
constexpr std::string_view type_words =
    "void bool _Bool char short int long float double signed unsigned";

struct Definition {
  std::string name;  ///< with its namespaces
  TokenSpan parameters;
  bool is_template;
  bool is_users;
};

bool is_word(const Token& token) { return token.kind == Token::Kind::word; }

Tokens without_attributes(TokenSpan tokens) {
  Tokens kept;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool has_next = i + 1 < tokens.size();
    if (has_next && is_among(tokens[i].text, attributes) && tokens[i + 1].is("(")) {
      i = matching(tokens, i + 1);
    } else if (has_next && tokens[i].is("[") && tokens[i + 1].is("[")) {
      i = matching(tokens, i);
    } else {
      kept.push_back(tokens[i]);
    }
  }
  return kept;
}

class Outline {
 public:
  Outline(const std::string& file, Language language)
      : file_(file), is_cpp_(language == Language::cpp) {}

  void scan(TokenSpan tokens, const std::string& scope) {
    std::size_t start = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::size_t last = opens(tokens[i]) ? matching(tokens, i) : i;
      if (tokens[i].is("{")) {
        visit(tokens.subspan(start, i - start), tokens.subspan(i + 1, last - i - 1), scope);
      }
      if (tokens[i].is("{") || tokens[i].is(";")) start = last + 1;
      i = last;
    }
  }

  std::vector<Definition> definitions;

 private:
  void visit(TokenSpan head, TokenSpan body, std::string scope) {
    if (head.empty()) return;
    if (head.back().kind == Token::Kind::string) return scan(body, scope);  // extern "C"
    if (is_cpp_ && (head[0].is("namespace") || (head.size() > 1 && head[1].is("namespace")))) {
      for (const Token& token : without_attributes(head)) {
        if (is_word(token) && !is_among(token.text, "inline namespace")) scope += token.text + "::";
      }
      return scan(body, scope);
    }
    const std::size_t open = parameter_list(head);
    if (open == 0) return;
    std::size_t first = open - 1;
    while (first >= 2 && head[first - 1].is("::") && is_word(head[first - 2])) first -= 2;
    for (const Token& token : head.subspan(first, open - first)) scope += token.text;
    const TokenSpan parameters = head.subspan(open + 1, matching(head, open) - open - 1);
    const bool is_template =
        is_cpp_ && (head[0].is("template") ||
                    std::ranges::any_of(parameters, [](const Token& t) { return t.is("auto"); }));
    definitions.push_back({scope, parameters, is_template, *head[open].place.file == file_});
  }

  /// The position of the parenthesis after the function's name, or 0 if this is no function.
  [[nodiscard]] std::size_t parameter_list(TokenSpan head) const {
    std::size_t open = 0;
    for (std::size_t i = 1; i < head.size(); ++i) {
      if (head[i].is("=") && !head[0].is("template")) return 0;
      if (is_cpp_ && open != 0 && is_among(head[i].text, "-> : requires")) break;
      if (!opens(head[i])) continue;
      const Token& before = head[i - 1];
      if (head[i].is("(") && is_word(before) && !is_among(before.text, attributes) &&
          !is_among(before.text, operators)) {
        open = i;
      }
      i = matching(head, i);
    }
    return open;
  }

  const std::string& file_;
  bool is_cpp_;
};

/// Unlike `split`, this knows the commas of template arguments, and drops default values.
std::vector<Tokens> split_parameters(TokenSpan list) {
  std::vector<Tokens> parameters;
  if (list.empty() || (list.size() == 1 && list[0].is("void"))) return parameters;
  parameters.emplace_back();
  int depth = 0;
  bool is_default = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const std::size_t last = opens(list[i]) ? matching(list, i) : i;
    if (!is_default)
      depth += list[i].is("<") ? 1 : list[i].is(">") ? -1 : list[i].is(">>") ? -2 : 0;
    is_default = is_default || list[i].is("=");
    if (depth == 0 && list[i].is(",")) {
      parameters.emplace_back();
      is_default = false;
    } else if (!is_default) {
      append(parameters.back(), list.subspan(i, last + 1 - i));
    }
    i = last;
  }
  return parameters;
}

/// Removes the last word if it is the parameter's name, and returns it.
std::string take_name(Tokens& tokens) {
  if (tokens.size() < 2 || !is_word(tokens.back())) return {};
  const std::string& word = tokens.back().text;
  const bool follows_type = std::any_of(tokens.begin(), tokens.end() - 1, [](const Token& token) {
    return !is_among(token.text, qualifiers) && !is_among(token.text, "struct union enum");
  });
  if (!follows_type || tokens.end()[-2].is("::") || is_among(word, type_words) ||
      is_among(word, qualifiers)) {
    return {};
  }
  std::string name = word;
  tokens.pop_back();
  return name;
}

Declared read_parameter(TokenSpan written, std::size_t number, const std::string& function) {
  const Tokens tokens = without_attributes(written);
  // An array of any rank, or a pointer to one, is a pointer to its elements.
  Tokens type;
  bool is_array = false;
  bool is_function = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("...")) refuse(function, "a variadic function cannot be called");
    const std::size_t last = opens(tokens[i]) ? matching(tokens, i) : i;
    const bool is_operand = i > 0 && is_among(tokens[i - 1].text, operators);
    if (tokens[i].is("[")) {
      is_array = true;
    } else if (tokens[i].is("(") && !is_operand && is_among(tokens[i + 1].text, "* &")) {
      is_function = last + 1 < tokens.size() && tokens[last + 1].is("(");
      if (last + 1 == tokens.size() || tokens[i + 2].is("*")) type.push_back(tokens[i + 1]);
      if (is_word(tokens[last - 1])) type.push_back(tokens[last - 1]);
      if (is_function) break;
    } else if (!tokens[i].is("register")) {
      append(type, TokenSpan(tokens).subspan(i, last + 1 - i));
    }
    i = last;
  }

  Declared parameter{.name = take_name(type)};
  if (parameter.name.empty()) parameter.name = fmt::format("#{}", number);
  if (is_function) {
    refuse(function, fmt::format("parameter '{}' is a pointer to a function, which no argument "
                                 "can be passed to",
                                 parameter.name));
  }
  parameter.declaration = fmt::format("{} {}{}", spelled(type), is_array ? "*" : "", type_name);
  std::erase_if(type, [](const Token& token) { return is_among(token.text, qualifiers); });
  if (!is_array && !type.empty() && is_among(type.back().text, "* & &&")) type.pop_back();
  parameter.spelling = spelled(type);
  return parameter;
}

const Definition& choose(const std::vector<Definition>& definitions, const std::string& name) {
  std::vector<const Definition*> exact;
  std::vector<const Definition*> nested;
  std::vector<std::string> others;
  for (const Definition& definition : definitions) {
    if (definition.name == name) exact.push_back(&definition);
    if (!definition.is_users) continue;
    if (definition.name.ends_with("::" + name)) nested.push_back(&definition);
    others.push_back(definition.name);
  }
  const std::vector<const Definition*>& found = exact.empty() ? nested : exact;
  if (found.empty()) refuse_missing(name, others);
  if (found.size() > 1) {
    refuse(name, found[0]->name == found[1]->name
                     ? "an overloaded function cannot be called; give one overload its own name"
                     : fmt::format("it may be '{}' or '{}'; give the full name", found[0]->name,
                                   found[1]->name));
  }
  if (found[0]->is_template) {
    refuse(name, "a template cannot be called; add a plain function that calls it");
  }
  return *found[0];
}

}  // namespace

Entry find_c_entry(TokenSpan tokens, const std::string& file, const std::string& name,
                   Language language) {
  Outline outline(file, language);
  outline.scan(tokens, "");
  const Definition& definition = choose(outline.definitions, name);
  Entry entry{.function = (language == Language::cpp ? "::" : "") + definition.name};
  for (const Tokens& parameter : split_parameters(definition.parameters)) {
    entry.parameters.push_back(read_parameter(parameter, entry.parameters.size() + 1, name));
  }
  return entry;
}

}  // namespace omniarray::detail
