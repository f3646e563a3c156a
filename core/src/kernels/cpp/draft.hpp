// A module's tokens with edits pinned to them. Positions never move, so every pass reads the
// program as the user wrote it.
#pragma once

#include <string>
#include <vector>

#include "kernels/source/module.hpp"

namespace omniarray::detail::cpp {

/// Where there is no such token.
inline constexpr std::size_t nowhere = -1;

class Draft {
 public:
  /// Pragmas and attributes take no position: those that C++ needs go with the next token.
  explicit Draft(const Tokens& tokens);

  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  /// Outside the text, an empty punctuator.
  [[nodiscard]] const Token& operator[](std::size_t at) const {
    return at < size() ? *slots_[at].token : outside_;
  }
  [[nodiscard]] bool is(std::size_t at, std::string_view text) const {
    return (*this)[at].is(text);
  }
  [[nodiscard]] bool is_any(std::size_t at, std::string_view list) const {
    return is_among((*this)[at].text, list);
  }
  [[nodiscard]] bool is_word(std::size_t at) const { return (*this)[at].kind == Token::Kind::word; }
  [[nodiscard]] bool is_packed(std::size_t at) const { return at < size() && slots_[at].is_packed; }
  [[nodiscard]] bool has_attributes(std::size_t at) const {
    return at < size() && !slots_[at].lead.empty();
  }

  /// The other bracket of a pair, or the position itself.
  [[nodiscard]] std::size_t partner(std::size_t at) const {
    return at < size() ? slots_[at].partner : at;
  }
  /// The next position, past the group that `at` may open.
  [[nodiscard]] std::size_t skip(std::size_t at) const { return std::max(at, partner(at)) + 1; }
  /// The comma, semicolon, colon or bracket that ends the assignment-expression at `begin`.
  [[nodiscard]] std::size_t expression_end(std::size_t begin) const;
  /// For a `for` or a `while`: its block, or else what follows up to the first semicolon.
  [[nodiscard]] TokenRange loop_body(std::size_t keyword) const {
    const std::size_t begin = skip(keyword + 1);
    return {begin, is(begin, "{") ? skip(begin) : expression_end(begin)};
  }
  /// The parts between the commas of the group that `open` opens.
  [[nodiscard]] std::vector<TokenRange> items(std::size_t open) const;

  /// A later insertion lies outside an earlier one.
  void insert_before(std::size_t at, std::string_view text) { insert_before(at, generated(text)); }
  void insert_before(std::size_t at, TokenSpan tokens);
  void insert_after(std::size_t at, std::string_view text) { insert_after(at, generated(text)); }
  void insert_after(std::size_t at, TokenSpan tokens) { append(slots_[at].after, tokens); }
  /// Outside all other insertions, and outside what `render` gives for a range that starts there.
  void insert_ahead(std::size_t at, TokenSpan tokens) { append(slots_[at].ahead, tokens); }
  void surround(TokenRange range, std::string_view before, std::string_view after);
  /// The first new token keeps the place of the old one.
  void replace(std::size_t at, std::string_view text);
  void remove(std::size_t at) { replace(at, ""); }
  /// With all that was inserted there.
  void erase(TokenRange range);

  /// With the edits so far.
  [[nodiscard]] Tokens render(TokenRange range) const;
  [[nodiscard]] std::string spelling(std::size_t at) const;
  [[noreturn]] void fail(std::size_t at, std::string_view message) const;

 private:
  struct Slot {
    const Token* token;
    std::size_t partner;
    Tokens ahead;
    Tokens lead;  ///< pragmas and attributes
    bool is_packed = false;
    Tokens before;
    std::optional<Tokens> replacement;
    Tokens after;
  };

  std::vector<Slot> slots_;
  Token outside_{.kind = Token::Kind::punctuator};
};

}  // namespace omniarray::detail::cpp
