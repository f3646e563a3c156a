// How a pattern's snippets use its parameters.
#pragma once

#include "kernels/source/module.hpp"

namespace omniarray::detail {

/// How a parameter reaches the snippets.
enum class Reach : std::uint8_t {
  unused,
  value,
  element,  ///< only ever as `p[i]`, a number: the program loads and stores it, through any strides
  row,      ///< only ever as `p[i]`, but a vector, a struct or an address: it needs a pointer
  table,    ///< in any other way
};

struct Usage {
  Reach reach = Reach::unused;
  bool is_const = false;
  bool has_own_element = false;  ///< whether `p[i]` appears
  /// Whether the first thing that happens to `p[i]` is, for certain, a plain assignment.
  bool is_overwritten = false;
};

/// Whether `word` appears, other than as a member.
bool mentions(TokenSpan tokens, std::string_view word);

/// `expressions` are evaluated before `statements`.
Usage usage_of(const Parameter& parameter, const Module& preamble, TokenSpan expressions,
               TokenSpan statements);

/// Gives each variable that the user calls `i` another name, so that `i` is always the position.
void rename_own_indices(Tokens& tokens);

/// The tokens with `name[i]` reduced to `name`.
Tokens without_subscripts(TokenSpan tokens, std::string_view name);

}  // namespace omniarray::detail
