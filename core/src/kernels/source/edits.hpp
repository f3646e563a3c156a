// Changes to tokens, all in terms of the positions that they had before any change.
#pragma once

#include <map>

#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

class Edits {
 public:
  explicit Edits(TokenSpan tokens) : tokens_(tokens), is_erased_(tokens.size()) {}

  /// Before the token at `at`, outside any wrapping, and after earlier insertions there.
  void insert(std::size_t at, TokenSpan tokens) { append(gaps_[at].inserted, tokens); }
  void insert(std::size_t at, std::string_view text) { insert(at, generated(text)); }
  /// Ranges must nest, and not be empty. Of two equal ones, the later is outside.
  void wrap(TokenRange range, std::string_view before, std::string_view after);
  void erase(TokenRange range);
  /// The token keeps its kind and its place.
  void respell(std::size_t at, std::string text) { spellings_[at] = std::move(text); }

  [[nodiscard]] Tokens applied() const;

 private:
  struct Gap {
    std::multimap<std::size_t, Tokens> closers;  ///< by length of range
    Tokens inserted;
    std::multimap<std::size_t, Tokens> openers;
  };

  TokenSpan tokens_;
  std::vector<bool> is_erased_;
  std::map<std::size_t, Gap> gaps_;
  std::map<std::size_t, std::string> spellings_;
};

}  // namespace omniarray::detail
