// The tokens of C, each with the place where the user wrote it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace omniarray::detail {

struct Place {
  std::shared_ptr<const std::string> file;  ///< null for generated text
  int line = 0;                             ///< from 1
  int column = 0;                           ///< from 1, in bytes
};

struct Token {
  /// A `pragma` is a whole directive, such as "#pragma unroll 4", with its macros expanded.
  enum class Kind : std::uint8_t { word, number, string, character, punctuator, pragma };

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }

  Kind kind;
  std::string text;
  Place place;  ///< of a macro's tokens: where it was used
  bool follows_space = false;
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// Positions in tokens, from `begin` up to `end`.
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

inline TokenSpan within(TokenSpan tokens, TokenRange range) {
  return tokens.subspan(range.begin, range.end - range.begin);
}

/// The tokens of generated text, which has no directives.
Tokens generated(std::string_view text);

/// The tokens of C or C++ that needs no preprocessing. Line markers and #line set the places, and
/// other directives are dropped. Throws CompileError.
Tokens tokenize(std::string_view text, const std::string& file_name);

inline void append(Tokens& tokens, TokenSpan more) {
  tokens.insert(tokens.end(), more.begin(), more.end());
}

/// Whether `word` is in a list such as "if for while".
bool is_among(std::string_view word, std::string_view list);

/// Whether a token is (, [ or {.
bool opens(const Token& token);
/// Whether a token is ), ] or }.
bool closes(const Token& token);

/// The position of the bracket that matches the (, [ or { at `open`. Throws CompileError.
std::size_t matching(TokenSpan tokens, std::size_t open);

/// The parts between the separators that are outside brackets. No tokens give no parts.
std::vector<TokenSpan> split(TokenSpan tokens, std::string_view separator = ",");

/// The tokens on one line, spaced as they were written.
std::string spelled(TokenSpan tokens);

/// `text` as a string literal.
std::string string_literal(std::string_view text);

/// Text in which each of the user's tokens has its own file, line and column.
std::string to_text(TokenSpan tokens);

/// Throws a CompileError that reads "file:line:column: error: message".
[[noreturn]] void fail_at(const Place& place, std::string_view message);

}  // namespace omniarray::detail
