// Macros: their definitions and their expansion.
#pragma once

#include <functional>
#include <unordered_map>

#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

/// Every function throws CompileError for what C99 forbids.
class Macros {
 public:
  /// Gives more tokens each time, and none at the end. It may define and expand macros itself.
  using Input = std::function<Tokens()>;

  Macros();

  /// `definition` is what follows `#define`. A macro that `stays_a_word` only expands in an #if.
  void define(TokenSpan definition, bool stays_a_word);
  void undefine(const std::string& name);
  [[nodiscard]] bool is_defined(const std::string& name) const;

  Tokens expand(const Input& input);
  Tokens expand(TokenSpan tokens);
  /// Leaves no word that has a value: `defined` is applied, and unknown words become 0.
  Tokens expand_condition(TokenSpan tokens);

 private:
  struct Macro;
  class Expansion;

  std::unordered_map<std::string, std::shared_ptr<Macro>> macros_;
  std::size_t work_ = 0;  ///< counts towards source_limits::expansion
  int counter_ = 0;
};

}  // namespace omniarray::detail
