// What a pattern kernel takes, as its snippets show.
#pragma once

#include "kernels/patterns/snippets.hpp"
#include "kernels/patterns/usage.hpp"

namespace omniarray::detail {

/// The typedef of a pattern's `type`.
inline constexpr const char* pattern_value = "oa_pattern_value";

struct PatternInterface {
  /// Throws CompileError.
  PatternInterface(const PatternText& text, const Snippets& snippets);

  std::shared_ptr<const Signature> signature;
  std::vector<Usage> usages;
  DataType value;  ///< the pattern's `type`, if it has one
  /// The preamble, and that typedef.
  Tokens declarations;
};

}  // namespace omniarray::detail
