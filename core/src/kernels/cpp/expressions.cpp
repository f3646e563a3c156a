// Where operands start and end, from the tokens beside them.
#include "kernels/cpp/declarations.hpp"

namespace omniarray::detail::cpp {
namespace {

constexpr std::string_view statement_words = "return case else do goto if for while switch";
/// Each takes a type or an expression.
constexpr std::string_view measures = "sizeof vec_step _Alignof __alignof__ __alignof";

}  // namespace

bool Declarations::is_header(std::size_t open) const {
  return draft_.is(open, "(") && draft_.is_any(open - 1, "if for while switch");
}

bool Declarations::is_cast(std::size_t open) const {
  return draft_.is(open, "(") && starts_type(open + 1) &&
         (!draft_.is_word(open - 1) || draft_.is_any(open - 1, "return case else do"));
}

bool Declarations::is_vector_literal(std::size_t open) const {
  if (!is_cast(open)) return false;
  const std::size_t values = draft_.skip(open);
  if (!draft_.is(values, "(") || starts_type(values + 1)) return false;
  // In `(float4)(p)[i]` the parentheses only group.
  if (draft_.items(values).size() == 1 && draft_.is_any(draft_.skip(values), "[ -> ++ --")) {
    return false;
  }
  bool is_vector = false;
  for (std::size_t at = open + 1; at + 1 < values; ++at) {
    if (names_vector(at))
      is_vector = true;
    else if (!is_qualifier(draft_[at].text))
      return false;
  }
  return is_vector;
}

bool Declarations::ends_operand(std::size_t at) const {
  while (draft_.is_any(at, "++ --")) --at;
  const std::size_t open = draft_.partner(at);
  if (draft_.is(at, ")")) {
    return !is_cast(open) && !is_header(open) &&
           !draft_.is_any(open - 1, "typeof __typeof __typeof__");
  }
  if (draft_.is(at, "}")) return draft_.is(open - 1, ")") && is_cast(draft_.partner(open - 1));
  if (!draft_.is_word(at)) return draft_[at].kind != Token::Kind::punctuator || draft_.is(at, "]");
  return !starts_type(at) && !draft_.is_any(at, statement_words) && !draft_.is_any(at, measures) &&
         !draft_.is_any(at - 1, "struct union enum");
}

std::size_t Declarations::postfix_begin(std::size_t last) const {
  for (;;) {
    const std::size_t first = std::min(last, draft_.partner(last));
    const std::size_t cast = draft_.is(first - 1, ")") ? draft_.partner(first - 1) : nowhere;
    if (draft_.is(first, "{") ? is_cast(cast) : draft_.is(first, "(") && is_vector_literal(cast)) {
      return cast;
    }
    if (draft_.is_word(first) && draft_.is_any(first - 1, ". ->") && ends_operand(first - 2)) {
      last = first - 2;
    } else if (draft_.is_any(first, "( [ ++ --") && ends_operand(first - 1)) {
      last = first - 1;
    } else {
      return first;
    }
  }
}

std::size_t Declarations::operand_end(std::size_t begin) const {
  std::size_t at = begin;
  while (draft_.is_any(at, "+ - ! ~ * & ++ --") || draft_.is_any(at, measures) || is_cast(at)) {
    at = draft_.skip(at);
  }
  if (at >= draft_.size() || closes(draft_[at]) || draft_.is(at, ";")) return at;
  for (at = draft_.skip(at); draft_.is_any(at, "( [ . -> ++ --");) {
    at = draft_.is_any(at, ". ->") ? at + 2 : draft_.skip(at);
  }
  return at;
}

}  // namespace omniarray::detail::cpp
