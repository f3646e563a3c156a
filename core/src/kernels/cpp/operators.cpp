// Marks the operators that the prelude's operators.h takes over. Each mark is a macro that is empty
// for a compiler whose own operator is right.
#include <fmt/core.h>

#include <cstdlib>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// Whether a token is an integer from `low` to `high`.
bool is_integer_between(const Token& token, std::uint64_t low, std::uint64_t high) {
  if (token.kind != Token::Kind::number || is_real_number(token)) return false;
  const std::uint64_t value = std::strtoull(token.text.c_str(), nullptr, 0);
  return value >= low && value <= high;
}

class Guard {
 public:
  Guard(Draft& draft, const Declarations& names) : draft_(draft), names_(names) {
    for (std::size_t at = 0; at < draft.size(); ++at) has_packed_ |= draft.is_packed(at);
  }

  void run(TokenRange body) {
    visit(body, /*is_index=*/false);
    // Later marks lie outside earlier ones, and a prefix applies to all that follows it.
    for (auto range = prefixed_.rbegin(); range != prefixed_.rend(); ++range) {
      draft_.surround(*range,
                      draft_.is(range->begin - 1, "-") ? "OA_CL_NEGATED(" : "OA_CL_WRAPPING(", ")");
    }
    prefixed_.clear();
  }

 private:
  /// An index or a loop's counter that overflows leaves its array anyway. Left as they are, they
  /// let NVRTC fold offsets into addresses and count a loop's trips.
  void visit(TokenRange range, bool is_index) {
    for (std::size_t at = range.begin; at < range.end; at = draft_.skip(at)) {
      is_index &= !draft_.is_any(at, "/ % >> & ^ | < > <= >= == != ? , = += -= *=");
    }
    for (std::size_t at = range.begin; at < range.end; at = draft_.skip(at)) {
      const TokenRange inside{at + 1, draft_.partner(at)};
      if (draft_.is(at - 1, "for")) {
        visit_loop(inside);
      } else if (opens(draft_[at])) {
        const bool groups = draft_.is(at, "(") && !names_.ends_operand(at - 1);
        if (!names_.is_cast(at)) visit(inside, draft_.is(at, "[") || (is_index && groups));
      } else if (draft_[at].kind == Token::Kind::punctuator) {
        mark(at, is_index || counters_.contains(at));
      }
    }
  }

  void visit_loop(TokenRange header) {
    int clause = 0;
    for (std::size_t at = header.begin; at < header.end; at = draft_.skip(at)) {
      clause += static_cast<int>(draft_.is(at, ";"));
      // `i += i` runs until it overflows.
      const bool doubles = draft_[at - 1].text == draft_[at + 1].text;
      if (clause == 2 && draft_.is_any(at, "++ -- += -=") && !doubles) counters_.insert(at);
    }
    visit(header, /*is_index=*/false);
  }

  void mark(std::size_t at, bool cannot_overflow) {
    const std::string& text = draft_[at].text;
    const Token& right = draft_[at + 1];
    const bool is_binary = names_.ends_operand(at - 1);
    if (is_among(text, "++ --") || (text == "-" && !is_binary)) {
      // Before `->`, `[` or `.` it steps a pointer or a vector.
      if (cannot_overflow || right.kind == Token::Kind::number || is_among(right.text, "-> [ .")) {
        return;
      }
      const TokenRange operand = is_binary ? TokenRange{names_.postfix_begin(at - 1), at}
                                           : TokenRange{at + 1, names_.operand_end(at + 1)};
      if (text != "-" && may_be_packed(operand.end)) return;
      if (is_binary)
        draft_.surround(operand, "OA_CL_WRAPPING(", ")");
      else
        prefixed_.push_back(operand);
      return;
    }
    if (!is_binary) return;

    const bool assigns = text.size() > 1 && text.ends_with('=') && !is_among(text, "<= >=");
    const std::string operation = assigns ? text.substr(0, text.size() - 1) : text;
    // Only then is a number the whole right operand.
    const bool is_alone = assigns
                              ? draft_.expression_end(at + 1) == at + 2
                              : is_among(operation, "/ %") || !draft_.is_any(at + 2, "+ - * / %");
    if (is_real_number(right) && (!assigns || is_alone)) return;
    std::string_view macro;
    if (is_among(operation, "<< >>")) {
      if (!is_alone || !is_integer_between(right, 0, 31)) macro = "OA_CL_SHIFT";
    } else if (is_among(operation, "/ %")) {
      if (!is_alone || !is_integer_between(right, 1, UINT64_MAX)) macro = "OA_CL_DIVIDE";
    } else if (is_among(operation, "+ - *") && !cannot_overflow) {
      macro = "OA_CL_WRAP";
    }
    if (macro.empty()) return;
    if (assigns && may_be_packed(at)) {
      if (macro == "OA_CL_WRAP") return;
      draft_.fail(at, fmt::format("'{0}=' on a member is not supported in a source with packed "
                                  "structs; write 'a = a {0} b'",
                                  operation));
    }
    draft_.insert_after(at, fmt::format("{}({})", macro, assigns ? "=" : operation));
  }

  /// No reference can be bound to a member of a packed struct.
  [[nodiscard]] bool may_be_packed(std::size_t end) const {
    while (draft_.is(end - 1, "]")) end = draft_.partner(end - 1);
    while (draft_.is(end - 1, ")")) --end;
    return has_packed_ && draft_.is_any(end - 2, ". ->");
  }

  Draft& draft_;
  const Declarations& names_;
  bool has_packed_ = false;
  std::set<std::size_t> counters_;
  std::vector<TokenRange> prefixed_;
};

}  // namespace

void guard_operators(Draft& draft, const Declarations& names) {
  Guard guard(draft, names);
  for (const Declarator& declared : names.all()) {
    guard.run(declared.body);
    if (declared.level == Level::file) guard.run(declared.initialiser);
  }
}

}  // namespace omniarray::detail::cpp
