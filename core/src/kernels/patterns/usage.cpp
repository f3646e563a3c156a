#include "kernels/patterns/usage.hpp"

#include "kernels/source/limits.hpp"

namespace omniarray::detail {
namespace {

constexpr std::size_t element_tokens = 4;  // p [ i ]

bool names(TokenSpan tokens, std::size_t n, std::string_view word) {
  return tokens[n].is(word) && (n == 0 || !is_among(tokens[n - 1].text, ". ->"));
}

bool is_own_element(TokenSpan tokens, std::size_t n) {
  return n + element_tokens <= tokens.size() && tokens[n + 1].is("[") && tokens[n + 2].is("i") &&
         tokens[n + 3].is("]");
}

/// Whether a `&` stands before the operand at `n`, perhaps behind parentheses, and is not an "and".
bool has_address_taken(const Module& preamble, TokenSpan tokens, std::size_t n) {
  while (n > 0 && tokens[n - 1].is("(")) --n;
  if (n == 0 || !tokens[n - 1].is("&")) return false;
  if (n == 1) return true;
  const Token& before = tokens[n - 2];
  const bool ends_cast =
      before.is(")") && n > 2 && (tokens[n - 3].is("*") || preamble.type_named(tokens[n - 3].text));
  return ends_cast ||
         (before.kind == Token::Kind::punctuator && !is_among(before.text, ") ] ++ --"));
}

/// One past the end of the statement that starts at `n`.
std::size_t statement_end(TokenSpan tokens, std::size_t n, int depth = 0) {
  if (n + 1 >= tokens.size() || depth > source_limits::nesting) return tokens.size();
  if (tokens[n].is("{")) return matching(tokens, n) + 1;
  if (tokens[n].kind == Token::Kind::pragma) return statement_end(tokens, n + 1, depth + 1);
  if (is_among(tokens[n].text, "if for while switch") && tokens[n + 1].is("(")) {
    const std::size_t end = statement_end(tokens, matching(tokens, n + 1) + 1, depth + 1);
    const bool has_else = tokens[n].is("if") && end < tokens.size() && tokens[end].is("else");
    return has_else ? statement_end(tokens, end + 1, depth + 1) : end;
  }
  if (tokens[n].is("do")) n = statement_end(tokens, n + 1, depth + 1);
  while (n < tokens.size() && !tokens[n].is(";") && !closes(tokens[n])) {
    n = (opens(tokens[n]) ? matching(tokens, n) : n) + 1;
  }
  return std::min(n + 1, tokens.size());
}

/// Whether a statement starts with a type and then a name.
bool is_declaration(TokenSpan statement) {
  return statement.size() > 1 && statement[0].kind == Token::Kind::word &&
         statement[1].kind == Token::Kind::word &&
         !is_among(statement[0].text, "return else do goto case sizeof");
}

bool is_overwritten(TokenSpan statements, std::string_view name) {
  for (const TokenSpan statement : split(statements, ";")) {
    if (mentions(statement, name)) {
      return statement.size() > element_tokens && statement[0].is(name) &&
             statement[element_tokens].is("=") && !mentions(statement.subspan(1), name);
    }
    for (const char* jump : {"return", "continue", "break", "goto"}) {
      if (mentions(statement, jump)) return false;
    }
  }
  return false;
}

}  // namespace

bool mentions(TokenSpan tokens, std::string_view word) {
  for (std::size_t n = 0; n < tokens.size(); ++n) {
    if (names(tokens, n, word)) return true;
  }
  return false;
}

Usage usage_of(const Parameter& parameter, const Module& preamble, TokenSpan expressions,
               TokenSpan statements) {
  const std::string& name = parameter.name;
  if (!mentions(expressions, name) && !mentions(statements, name)) return {};
  if (parameter.passing == Parameter::Passing::value) return {Reach::value};
  Usage usage{parameter.type.is_number() ? Reach::element : Reach::row};
  for (const TokenSpan tokens : {expressions, statements}) {
    for (std::size_t n = 0; n < tokens.size(); ++n) {
      if (!names(tokens, n, name)) continue;
      if (!is_own_element(tokens, n)) {
        usage.reach = Reach::table;
        continue;
      }
      usage.has_own_element = true;
      if (has_address_taken(preamble, tokens, n)) {
        usage.reach = std::max(usage.reach, Reach::row);
      }
    }
  }
  usage.is_overwritten = usage.reach != Reach::table && !mentions(expressions, name) &&
                         is_overwritten(statements, name);
  return usage;
}

void rename_own_indices(Tokens& tokens) {
  struct Bracket {
    std::size_t scope_end;
    std::size_t statement;  // the start of the current one
  };
  std::vector<Bracket> open{{tokens.size(), 0}};
  for (std::size_t n = 0; n < tokens.size(); ++n) {
    if (opens(tokens[n])) {
      const bool is_loop = n > 0 && tokens[n - 1].is("for");
      open.push_back({is_loop ? statement_end(tokens, n - 1) : matching(tokens, n), n + 1});
    }
    if (closes(tokens[n])) open.pop_back();
    const bool ends_block = tokens[n].is("}") && n + 1 < tokens.size() && !tokens[n + 1].is(",");
    if (tokens[n].is(";") || ends_block || tokens[n].kind == Token::Kind::pragma)
      open.back().statement = n + 1;
    const auto [end, start] = open.back();
    if (!tokens[n].is("i") || n == start || !is_declaration(TokenSpan(tokens).subspan(start)))
      continue;
    if (tokens[n - 1].kind != Token::Kind::word && !tokens[n - 1].is(",")) continue;
    for (std::size_t use = n; use < end; ++use) {
      if (names(tokens, use, "i")) tokens[use].text = "oa_own_i";
    }
  }
}

Tokens without_subscripts(TokenSpan tokens, std::string_view name) {
  Tokens result;
  for (std::size_t n = 0; n < tokens.size(); ++n) {
    result.push_back(tokens[n]);
    if (names(tokens, n, name)) n += element_tokens - 1;
  }
  return result;
}

}  // namespace omniarray::detail
