#include "kernels/source/macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "kernels/source/lexer.hpp"
#include "kernels/source/limits.hpp"

namespace omniarray::detail {

struct Macros::Macro {
  /// Reads the list that starts at `definition[1]`, and returns where the body starts.
  std::size_t read_parameters(TokenSpan definition) {
    const std::size_t close = matching(definition, 1);
    for (const TokenSpan part : split(definition.subspan(2, close - 2))) {
      const bool has_dots = !part.empty() && part.back().is("...");
      const bool has_name = !part.empty() && part[0].kind == Token::Kind::word;
      const std::string name = has_name ? part[0].text : "__VA_ARGS__";
      if (is_variadic || part.empty() || std::ssize(part) != int{has_dots} + int{has_name} ||
          !parameters.emplace(name, parameters.size()).second) {
        fail_at(definition[1].place,
                fmt::format("the parameters of macro '{}' must be different names between commas",
                            definition[0].text));
      }
      is_variadic = has_dots;
    }
    return close + 1;
  }

  [[nodiscard]] std::optional<std::size_t> parameter_at(std::size_t at) const {
    const auto found = at < body.size() ? parameters.find(body[at].text) : parameters.end();
    if (found == parameters.end()) return {};
    return found->second;
  }

  Tokens body;
  std::unordered_map<std::string, std::size_t> parameters;
  bool is_function = false;
  bool is_variadic = false;
  bool is_computed = false;  ///< such as __LINE__
  bool stays_a_word = false;
  bool is_undefined = false;
  bool is_expanding = false;
};

/// One pass over tokens. Replacements are pushed back on the input, so only the expansion of
/// arguments recurses.
class Macros::Expansion {
 public:
  struct Item {
    Token token;
    /// It named a macro while that was expanding, so it never expands.
    bool is_hidden = false;
    /// If set, this is no token, but the end of that macro's replacement.
    std::shared_ptr<Macro> ends = nullptr;
  };
  using Items = std::vector<Item>;

  Expansion(Macros& owner, bool is_condition, int depth, Input input)
      : owner_(owner), is_condition_(is_condition), depth_(depth), input_(std::move(input)) {}
  Expansion(const Expansion&) = delete;
  Expansion& operator=(const Expansion&) = delete;
  ~Expansion() {
    for (const Item& item : pending_) {
      if (item.ends) item.ends->is_expanding = false;
    }
  }

  Tokens all() {
    Tokens tokens;
    while (std::optional<Item> item = next_expanded()) {
      if (tokens.size() == source_limits::tokens) {
        fail_at(item->token.place,
                fmt::format("the source has over {} tokens", source_limits::tokens));
      }
      tokens.push_back(std::move(item->token));
    }
    return tokens;
  }

 private:
  [[nodiscard]] std::shared_ptr<Macro> macro_named(const Item& item) const {
    if (item.token.kind != Token::Kind::word || item.is_hidden) return nullptr;
    const auto found = owner_.macros_.find(item.token.text);
    return found == owner_.macros_.end() ? nullptr : found->second;
  }

  void push(Items items) { std::move(items.rbegin(), items.rend(), std::back_inserter(pending_)); }

  std::optional<Item> next() {
    while (!pending_.empty() && pending_.back().ends) {
      pending_.back().ends->is_expanding = false;
      pending_.pop_back();
    }
    if (pending_.empty() && input_) {
      Tokens more = input_();
      for (; !more.empty(); more.pop_back()) pending_.push_back({std::move(more.back())});
    }
    if (pending_.empty()) return {};
    Item item = std::move(pending_.back());
    pending_.pop_back();
    if (const auto macro = macro_named(item); macro && macro->is_expanding) item.is_hidden = true;
    return item;
  }

  bool accept(std::string_view spelling) {
    std::optional<Item> item = next();
    if (item && item->token.is(spelling)) return true;
    if (item) pending_.push_back(std::move(*item));
    return false;
  }

  std::optional<Item> next_expanded() {
    while (std::optional<Item> item = next()) {
      const Token& name = item->token;
      if (is_condition_ && name.is("defined")) return apply_defined(name);
      std::shared_ptr<Macro> macro = macro_named(*item);
      if (!macro || (macro->stays_a_word && !is_condition_)) return item;
      if (macro->is_computed) return compute(name);
      if (macro->is_function && !accept("(")) return item;
      Items replacement = substitute(
          *macro, name, macro->is_function ? read_arguments(*macro, name) : std::vector<Items>{});
      macro->is_expanding = true;
      pending_.push_back({.ends = std::move(macro)});
      push(std::move(replacement));
    }
    return {};
  }

  Item apply_defined(const Token& keyword) {
    const bool is_bracketed = accept("(");
    const std::optional<Item> name = next();
    if (!name || name->token.kind != Token::Kind::word || (is_bracketed && !accept(")"))) {
      fail_at(keyword.place, "'defined' takes the name of a macro");
    }
    return {{Token::Kind::number, owner_.is_defined(name->token.text) ? "1" : "0", keyword.place}};
  }

  Item compute(Token name) {
    const bool is_file = name.is("__FILE__");
    name.kind = is_file ? Token::Kind::string : Token::Kind::number;
    name.text = is_file ? string_literal(*name.place.file)
                        : std::to_string(name.is("__LINE__") ? name.place.line : owner_.counter_++);
    charge(name, name);
    return {std::move(name)};
  }

  /// Long tokens cost more, since # and ## can double one at each step.
  void charge(const Token& token, const Token& name) {
    owner_.work_ += 1 + token.text.size() / 32;
    if (owner_.work_ <= source_limits::expansion) return;
    fail_at(name.place, fmt::format("macros expand to over {} tokens", source_limits::expansion));
  }

  std::vector<Items> read_arguments(const Macro& macro, const Token& name) {
    const std::size_t count = macro.parameters.size();
    std::vector<Items> arguments(1);
    for (int open = 1;;) {
      std::optional<Item> item = next();
      if (!item) fail_at(name.place, fmt::format("the call of macro '{}' lacks ')'", name.text));
      charge(item->token, name);
      open += int{item->token.is("(")} - int{item->token.is(")")};
      if (open == 0) break;
      if (open == 1 && item->token.is(",") && !(macro.is_variadic && arguments.size() == count)) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(*item));
      }
    }
    if (count == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (macro.is_variadic && arguments.size() + 1 == count) arguments.emplace_back();
    if (arguments.size() != count) {
      fail_at(name.place, fmt::format("macro '{}' takes {} argument{}, not {}", name.text, count,
                                      count == 1 ? "" : "s", arguments.size()));
    }
    return arguments;
  }

  Items expand_argument(const Items& argument, const Token& name) {
    if (depth_ == source_limits::nesting) {
      fail_at(name.place, fmt::format("macro calls nest over {} deep", source_limits::nesting));
    }
    Expansion inner(owner_, is_condition_, depth_ + 1, nullptr);
    inner.push(argument);
    Items items;
    while (std::optional<Item> item = inner.next_expanded()) items.push_back(std::move(*item));
    return items;
  }

  static Item stringize(const Items& argument, const Token& name) {
    std::string text = "\"";
    for (const Item& item : argument) {
      const Token& token = item.token;
      if (token.follows_space && &item != argument.data()) text += ' ';
      for (const char c : token.text) {
        if (token.kind != Token::Kind::punctuator && (c == '"' || c == '\\')) text += '\\';
        text += c;
      }
    }
    return {{Token::Kind::string, text + '"', name.place}};
  }

  void paste(Item& left, const Token& right, const Token& name) {
    const std::string text = left.token.text + right.text;
    const Tokens tokens =
        text.starts_with("/*") ? Tokens{} : Lexer(text, nullptr, Lexer::Syntax::c).next_line();
    if (tokens.size() != 1) {
      fail_at(name.place, fmt::format("## in macro '{}' joins '{}' and '{}', which make no token",
                                      name.text, left.token.text, right.text));
    }
    left = {{tokens[0].kind, tokens[0].text, name.place, left.token.follows_space}};
    charge(left.token, name);
  }

  Items substitute(const Macro& macro, const Token& name, const std::vector<Items>& arguments) {
    const Tokens& body = macro.body;
    std::vector<std::optional<Items>> expanded(arguments.size());
    Items result;
    bool is_left_empty = false;
    for (std::size_t i = 0; i < body.size(); ++i) {
      bool is_pasted = body[i].is("##");
      if (is_pasted) ++i;
      const bool follows_space = body[i].follows_space;

      Items piece;
      const std::optional<std::size_t> parameter = macro.parameter_at(i);
      if (macro.is_function && body[i].is("#")) {
        piece = {stringize(arguments[*macro.parameter_at(++i)], name)};
      } else if (!parameter) {
        piece = {Item{{body[i].kind, body[i].text, name.place}}};
      } else if (is_pasted || (i + 1 < body.size() && body[i + 1].is("##"))) {
        piece = arguments[*parameter];
      } else {
        std::optional<Items>& cached = expanded[*parameter];
        if (!cached) cached = expand_argument(arguments[*parameter], name);
        piece = *cached;
      }
      if (piece.empty()) charge(body[i], name);
      for (const Item& item : piece) charge(item.token, name);

      // GNU's `, ## __VA_ARGS__` drops the comma before no arguments.
      if (is_pasted && macro.is_variadic && parameter == arguments.size() - 1 &&
          body[i - 2].is(",")) {
        if (piece.empty()) result.pop_back();
        is_pasted = false;
      } else if (!piece.empty()) {
        piece[0].token.follows_space = follows_space;
      }
      const bool joins = is_pasted && !is_left_empty && !piece.empty();
      if (joins) paste(result.back(), piece[0].token, name);
      is_left_empty = piece.empty() && (is_left_empty || !is_pasted);
      std::move(piece.begin() + int{joins}, piece.end(), std::back_inserter(result));
    }
    if (!result.empty()) result[0].token.follows_space = name.follows_space;
    return result;
  }

  Macros& owner_;
  bool is_condition_;
  int depth_;
  Input input_;
  Items pending_;  ///< the next is last
};

Macros::Macros() {
  for (const char* name : {"__FILE__", "__LINE__", "__COUNTER__"}) {
    macros_[name] = std::make_shared<Macro>(Macro{.is_computed = true});
  }
}

void Macros::define(TokenSpan definition, bool stays_a_word) {
  Macro macro{.stays_a_word = stays_a_word};
  macro.is_function =
      definition.size() > 1 && definition[1].is("(") && !definition[1].follows_space;
  append(macro.body, definition.subspan(macro.is_function ? macro.read_parameters(definition) : 1));
  const Tokens& body = macro.body;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (body[i].is("##") && (i == 0 || i + 1 == body.size() || body[i + 1].is("##"))) {
      fail_at(body[i].place, "## needs a token on each side");
    }
    if (macro.is_function && body[i].is("#") && !macro.parameter_at(i + 1)) {
      fail_at(body[i].place, "# must be followed by a parameter of the macro");
    }
  }
  macros_[definition[0].text] = std::make_shared<Macro>(std::move(macro));
}

void Macros::undefine(const std::string& name) {
  const auto found = macros_.find(name);
  if (found == macros_.end()) return;
  if (!found->second->stays_a_word) {
    macros_.erase(found);
    return;
  }
  // The compiler behind us still has its own macro, so the user's word needs another spelling.
  *found->second = {.body = generated("oa_undefined_" + name), .is_undefined = true};
}

bool Macros::is_defined(const std::string& name) const {
  const auto found = macros_.find(name);
  return found != macros_.end() && !found->second->is_undefined;
}

Tokens Macros::expand(const Input& input) { return Expansion(*this, false, 0, input).all(); }

Tokens Macros::expand(TokenSpan tokens) {
  Tokens rest(tokens.begin(), tokens.end());
  return expand([&] { return std::exchange(rest, {}); });
}

Tokens Macros::expand_condition(TokenSpan tokens) {
  Tokens rest(tokens.begin(), tokens.end());
  Tokens result = Expansion(*this, true, 0, [&] { return std::exchange(rest, {}); }).all();
  for (Token& token : result) {
    if (token.kind != Token::Kind::word) continue;
    const auto found = macros_.find(token.text);
    if (found != macros_.end() && found->second->stays_a_word) continue;
    token = {Token::Kind::number, token.is("true") ? "1" : "0", token.place};
  }
  return result;
}

}  // namespace omniarray::detail
