#include "kernels/patterns/usage.hpp"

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
bool has_address_taken(TokenSpan tokens, std::size_t n) {
  while (n > 0 && tokens[n - 1].is("(")) --n;
  if (n == 0 || !tokens[n - 1].is("&")) return false;
  if (n == 1) return true;
  const Token& before = tokens[n - 2];
  const bool ends_cast = before.is(")") && n > 2 && tokens[n - 3].is("*");
  return ends_cast ||
         (before.kind == Token::Kind::punctuator && !is_among(before.text, ") ] ++ --"));
}

/// Whether `i` may mean something else somewhere, as in a loop of the user's own.
bool changes_position(TokenSpan tokens) {
  for (std::size_t n = 0; n < tokens.size(); ++n) {
    if (!names(tokens, n, "i")) continue;
    const bool is_assigned =
        n + 1 < tokens.size() &&
        is_among(tokens[n + 1].text, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
    const bool is_stepped = n > 0 && is_among(tokens[n - 1].text, "++ --");
    if (is_assigned || is_stepped || has_address_taken(tokens, n)) return true;
  }
  return false;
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

Usage usage_of(const Parameter& parameter, TokenSpan expressions, TokenSpan statements) {
  const std::string& name = parameter.name;
  if (!mentions(expressions, name) && !mentions(statements, name)) return {};
  if (parameter.passing == Parameter::Passing::value) return {Reach::value};
  Usage usage{parameter.type.is_number() ? Reach::element : Reach::row};
  for (const TokenSpan tokens : {expressions, statements}) {
    if (changes_position(tokens)) usage.reach = Reach::table;
    for (std::size_t n = 0; n < tokens.size(); ++n) {
      if (!names(tokens, n, name)) continue;
      if (!is_own_element(tokens, n)) {
        usage.reach = Reach::table;
        continue;
      }
      usage.has_own_element = true;
      if (has_address_taken(tokens, n)) {
        usage.reach = std::max(usage.reach, Reach::row);
      }
    }
  }
  usage.is_overwritten = usage.reach != Reach::table && !mentions(expressions, name) &&
                         is_overwritten(statements, name);
  return usage;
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
