// Marks the sums in loops that do little else. Real numbers must be added in order, so vectorising
// such a loop only adds shuffles to the same chain of additions. g++ does it all the same.
#include <fmt/core.h>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// Whether a loop's body has no call, division or loop.
bool is_light(const Draft& draft, TokenRange body) {
  for (std::size_t at = body.begin; at < body.end; ++at) {
    if (draft.is_any(at, "/ /= do")) return false;
    if (draft.is_word(at) && draft.is(at + 1, "(") && !draft.is(at, "if")) return false;
  }
  return true;
}

/// Whether a statement `sum += ...`, `sum -= ...` or `sum = sum ...` starts here.
bool starts_sum(const Draft& draft, const Declarations& names, std::size_t at) {
  const Declarator* sum = names.meaning(at);
  if (sum == nullptr || sum->level != Level::block || sum->type.space != Space::none) {
    return false;
  }
  const bool starts_statement = draft.is_any(at - 1, "; { } else") ||
                                (draft.is(at - 1, ")") && names.is_header(draft.partner(at - 1)));
  return starts_statement &&
         (draft.is_any(at + 1, "+= -=") || (draft.is(at + 1, "=") && names.meaning(at + 2) == sum));
}

}  // namespace

void mark_sums(Draft& draft, const Declarations& names) {
  for (std::size_t loop = 0; loop < draft.size(); ++loop) {
    if (!draft.is_any(loop, "for while")) continue;
    const TokenRange body = draft.loop_body(loop);
    if (!is_light(draft, body)) continue;
    for (std::size_t at = body.begin; at < body.end; ++at) {
      if (!starts_sum(draft, names, at)) continue;
      const std::size_t end = draft.expression_end(at);
      if (draft.is(end, ";")) {
        draft.insert_before(end, fmt::format(", oa_keep_scalar({})", draft.spelling(at)));
      }
    }
  }
}

}  // namespace omniarray::detail::cpp
