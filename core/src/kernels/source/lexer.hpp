// From text to lines of tokens.
#pragma once

#include <optional>

#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

/// A character that starts no token, such as a lone quote, comes out as a punctuator: it is only
/// wrong in text that is not skipped.
class Lexer {
 public:
  /// C++ adds `::`, raw strings and digit separators.
  enum class Syntax : std::uint8_t { c, cpp };

  /// Tokens have no place if `file` is null. Throws CompileError if `text` is not 8-bit text.
  Lexer(std::string_view text, std::shared_ptr<const std::string> file, Syntax syntax);

  /// The next line that has tokens; none at the end. Throws CompileError.
  Tokens next_line();

  /// Obeys the line just read, of which `operands` are a number and perhaps a file name.
  void renumber(TokenSpan operands, const Place& directive);

 private:
  void join_lines(std::string_view text);
  [[nodiscard]] char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  [[nodiscard]] int physical_line(std::size_t at) const;
  [[nodiscard]] Place place_of(std::size_t at) const;
  bool skip_space();
  Token read_token();
  [[nodiscard]] std::size_t end_of_number() const;
  [[nodiscard]] std::optional<std::size_t> end_of_literal(std::size_t quote, bool is_raw) const;

  std::string text_;                      ///< without splices, and with \n for every line end
  std::vector<std::size_t> line_starts_;  ///< in text_, of each line as it was written
  std::shared_ptr<const std::string> file_;
  Syntax syntax_;
  std::size_t at_ = 0;
  int line_shift_ = 0;
};

/// Whether two tokens would be read differently with no space between them.
bool would_merge(const Token& first, const Token& second);

}  // namespace omniarray::detail
