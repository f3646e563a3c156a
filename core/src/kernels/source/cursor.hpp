// A reading position in tokens.
#pragma once

#include <fmt/core.h>

#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

class Cursor {
 public:
  /// Bounds the recursion of a reader for as long as it lives.
  class Level {
   public:
    explicit Level(Cursor& cursor) : depth_(cursor.depth_) {
      if (depth_ == max_depth) cursor.fail("the code nests too deeply");
      ++depth_;
    }
    ~Level() { --depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    static constexpr int max_depth = 1200;
    int& depth_;
  };

  Cursor(TokenSpan all, std::size_t position) : tokens(all), at(position) {}

  /// Past the end, a token with no text.
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return at + ahead < tokens.size() ? tokens[at + ahead] : end_;
  }
  [[nodiscard]] bool sees(std::string_view spelling) const { return peek().is(spelling); }
  [[nodiscard]] bool sees_word() const { return peek().kind == Token::Kind::word; }

  bool accept(std::string_view spelling) {
    if (!sees(spelling)) return false;
    ++at;
    return true;
  }

  void expect(std::string_view spelling) {
    if (!accept(spelling)) fail_expecting(fmt::format("'{}'", spelling));
  }

  /// Passes the bracket that is next and its match, and returns what is between them.
  TokenSpan bracketed() {
    const std::size_t begin = at + 1;
    at = matching(tokens, at) + 1;
    return tokens.subspan(begin, at - 1 - begin);
  }

  /// Passes all before the next `,`, `;` or closing bracket of this level, and returns it.
  TokenSpan rest_of_item() {
    const std::size_t begin = at;
    while (at < tokens.size() && !sees(",") && !sees(";") && !closes(peek())) {
      at = (opens(peek()) ? matching(tokens, at) : at) + 1;
    }
    return tokens.subspan(begin, at - begin);
  }

  /// At the nearest of the user's tokens.
  [[noreturn]] void fail(std::string_view message) const {
    std::size_t count = std::min(at + 1, tokens.size());
    while (count > 0 && !tokens[count - 1].place.file) --count;
    fail_at(count == 0 ? Place{} : tokens[count - 1].place, message);
  }

  [[noreturn]] void fail_expecting(std::string_view what) const {
    fail(at < tokens.size() ? fmt::format("expected {} before '{}'", what, peek().text)
                            : fmt::format("expected {} at the end", what));
  }

  TokenSpan tokens;
  std::size_t at;

 private:
  Token end_{Token::Kind::punctuator};
  int depth_ = 0;
};

}  // namespace omniarray::detail
