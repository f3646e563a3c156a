// C's integer constant expressions.
#pragma once

#include <functional>
#include <optional>

#include "kernels/source/tokens.hpp"

namespace omniarray::detail {

struct Integer {
  std::int64_t value = 0;  ///< an unsigned 64-bit one keeps its bits
  bool is_unsigned = false;
  std::size_t bytes = 4;
};

/// What a cast or `sizeof` needs to know.
struct ConstantType {
  std::size_t bytes = 0;  ///< 0 if unknown
  bool is_integer = false;
  bool is_unsigned = false;
};

struct ConstantScope {
  /// The value of a word, such as an enumerator.
  std::function<std::optional<Integer>(const Token&)> value_of = nullptr;
  /// The type that the tokens in a pair of parentheses name, if they name one.
  std::function<std::optional<ConstantType>(TokenSpan)> type_of = nullptr;
  /// In an #if, all values have 64 bits, and what has no value is a CompileError.
  bool is_directive = false;
};

/// Of a binary operator, from 0 for `||`. It is -1 for any other token, and for assignments.
int precedence(const Token& token);

/// None unless `tokens` are an integer constant expression that `scope` can resolve.
std::optional<Integer> evaluate_constant(TokenSpan tokens, const ConstantScope& scope = {});

}  // namespace omniarray::detail
