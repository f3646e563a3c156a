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
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// The tokens of generated text, which has no directives.
Tokens generated(std::string_view text);

/// The position of the bracket that matches the (, [ or { at `open`. Throws CompileError.
std::size_t matching(TokenSpan tokens, std::size_t open);

/// Text in which each of the user's tokens has its own file, line and column.
std::string to_text(TokenSpan tokens);

/// Throws a CompileError that reads "file:line:column: error: message".
[[noreturn]] void fail_at(const Place& place, std::string_view message);

}  // namespace omniarray::detail
