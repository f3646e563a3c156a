#include "kernels/cpp/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace omniarray::detail::cpp {
namespace {

/// These change what a declaration means. All others but `aligned` and `packed` are hints.
constexpr std::string_view unsupported_attributes =
    "ext_vector_type vector_size matrix_type mode address_space cleanup alias transparent_union";

std::string_view attribute_name(std::string_view word) {
  return word.starts_with("__") && word.ends_with("__") && word.size() > 4
             ? word.substr(2, word.size() - 4)
             : word;
}

/// Appends those that change a layout. Returns whether one is `packed`.
bool keep_attributes(TokenSpan list, Tokens& kept) {
  bool is_packed = false;
  for (const TokenSpan attribute : split(list)) {
    if (attribute.empty()) continue;
    const std::string_view name = attribute_name(attribute[0].text);
    if (is_among(name, unsupported_attributes)) {
      fail_at(attribute[0].place, fmt::format("the attribute '{}' is not supported", name));
    }
    if (!is_among(name, "aligned packed")) continue;
    is_packed |= name == "packed";
    append(kept, generated("__attribute__(("));
    append(kept, attribute);
    append(kept, generated("))"));
  }
  return is_packed;
}

}  // namespace

Draft::Draft(const Tokens& tokens) {
  std::vector<std::size_t> unclosed;
  Slot slot{};
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.kind == Token::Kind::pragma) {
      if (token.text.find("unroll") != std::string::npos) slot.lead.push_back(token);
    } else if (is_among(token.text, "__attribute__ __attribute") && i + 2 < tokens.size() &&
               tokens[i + 1].is("(") && tokens[i + 2].is("(")) {
      const std::size_t end = matching(tokens, i + 2);
      slot.is_packed |= keep_attributes(TokenSpan(tokens).subspan(i + 3, end - i - 3), slot.lead);
      i = matching(tokens, i + 1);
    } else {
      slot.token = &token;
      slot.partner = size();
      if (opens(token)) unclosed.push_back(size());
      if (closes(token) && !unclosed.empty()) {
        std::swap(slot.partner, slots_[unclosed.back()].partner);
        unclosed.pop_back();
      }
      slots_.push_back(std::exchange(slot, {}));
    }
  }
}

std::size_t Draft::expression_end(std::size_t begin) const {
  int open_questions = 0;
  std::size_t at = begin;
  for (; at < size() && !closes((*this)[at]) && !is(at, ";"); at = skip(at)) {
    if (open_questions == 0 && is_any(at, ", :")) break;
    open_questions += static_cast<int>(is(at, "?")) - static_cast<int>(is(at, ":"));
  }
  return at;
}

std::vector<TokenRange> Draft::items(std::size_t open) const {
  std::vector<TokenRange> parts;
  for (std::size_t at = open + 1; at < partner(open); at = parts.back().end + 1) {
    parts.push_back({at, expression_end(at)});
  }
  return parts;
}

void Draft::insert_before(std::size_t at, TokenSpan tokens) {
  Tokens& before = slots_[at].before;
  before.insert(before.begin(), tokens.begin(), tokens.end());
}

void Draft::surround(TokenRange range, std::string_view before, std::string_view after) {
  if (range.begin >= range.end || range.end > size()) return;
  insert_before(range.begin, before);
  insert_after(range.end - 1, after);
}

void Draft::replace(std::size_t at, std::string_view text) {
  Tokens tokens = generated(text);
  if (!tokens.empty()) tokens[0].place = (*this)[at].place;
  slots_[at].replacement = std::move(tokens);
}

void Draft::erase(TokenRange range) {
  for (std::size_t at = range.begin; at < range.end; ++at) {
    slots_[at] = {.token = slots_[at].token, .partner = partner(at), .replacement = Tokens()};
  }
}

Tokens Draft::render(TokenRange range) const {
  Tokens tokens;
  for (std::size_t at = range.begin; at < range.end; ++at) {
    const Slot& slot = slots_[at];
    if (at != range.begin || range.end == size()) append(tokens, slot.ahead);
    append(tokens, slot.lead);
    append(tokens, slot.before);
    append(tokens, slot.replacement ? TokenSpan(*slot.replacement) : TokenSpan(slot.token, 1));
    append(tokens, slot.after);
  }
  return tokens;
}

std::string Draft::spelling(std::size_t at) const {
  return slots_[at].replacement ? spelled(*slots_[at].replacement) : (*this)[at].text;
}

void Draft::fail(std::size_t at, std::string_view message) const {
  fail_at((*this)[at].place, message);
}

}  // namespace omniarray::detail::cpp
