#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kernels/cpp/passes.hpp"

namespace omniarray::detail::cpp {
namespace {

/// The prelude's vectors have these as real members.
bool is_member_lane(std::string_view name) { return is_among(name, "x y z w"); }

/// The arguments of OA_CL_SWIZZLE after the name, or nothing if `name` is no swizzle.
std::string lanes_of(std::string_view name) {
  if (is_among(name, "lo hi even odd")) return fmt::format("oa_{}, 0", name);
  std::string digits;
  if (name.starts_with('s') || name.starts_with('S')) {
    digits = name.substr(1);
  } else {
    const std::string_view letters = name.find_first_of("xyzw") == 0 ? "xyzw" : "rgba";
    for (const char letter : name) digits += "?0123"[letters.find(letter) + 1];
  }
  if (digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos ||
      !is_among(std::to_string(digits.size()), "1 2 3 4 8 16")) {
    return {};
  }
  std::ranges::reverse(digits);
  return fmt::format("{}, 0x{}", digits.size(), digits);
}

/// Whether a word is a vector type, or a built-in such as `vload4` that returns one.
bool makes_vector(std::string_view word) {
  for (const std::string_view prefix : {"convert_", "as_"}) {
    if (word.starts_with(prefix)) word.remove_prefix(prefix.size());
  }
  return word.starts_with("vload") ? !word.ends_with("half")
                                   : is_vector_type(word.substr(0, word.find('_')));
}

bool has_vectors(const Draft& draft) {
  for (std::size_t at = 0; at < draft.size(); ++at) {
    if (makes_vector(draft[at].text)) return true;
  }
  return false;
}

/// Whether `range`, with any further members of it, is assigned to.
bool is_written(const Draft& draft, const Declarations& names, TokenRange range) {
  for (;;) {
    if (draft.is(range.end, ".")) {
      range.end += 2;
    } else if (draft.is(range.end, ")") && draft.partner(range.end) + 1 == range.begin &&
               !names.ends_operand(range.begin - 2) && !names.is_header(range.begin - 1)) {
      range = {range.begin - 1, range.end + 1};
    } else {
      break;
    }
  }
  const bool has_prefix =
      draft.is_any(range.begin - 1, "++ -- &") && !names.ends_operand(range.begin - 2);
  return has_prefix || draft.is_any(range.end, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
}

/// A wrong "no" is a compile error, since a vector does not convert to bool.
bool may_be_vector(const Draft& draft, const Declarations& names, TokenRange range,
                   const std::set<std::string_view>& vector_members) {
  for (std::size_t at = range.begin; at < range.end; ++at) {
    if (draft.is(at, "[")) at = draft.partner(at);
    if (!draft.is_word(at)) continue;
    if (names.calls_built_in(at) &&
        draft.is_any(at, "any all dot length distance sizeof vec_step")) {
      at = draft.partner(at + 1);
      continue;
    }
    const Declarator* declared = names.meaning(at);
    const bool is_vector = draft.is_any(at - 1, ". ->") ? vector_members.contains(draft[at].text)
                           : declared != nullptr        ? declared->type.involves_vector
                                                        : makes_vector(draft[at].text);
    std::size_t next = at + 1;
    while (draft.is_any(next, "[ (")) next = draft.skip(next);
    const bool is_lane = draft.is(next, ".") && lanes_of(draft[next + 1].text).starts_with("1,");
    if (is_vector && !is_lane) return true;
  }
  return false;
}

std::size_t condition_begin(const Draft& draft, const Declarations& names, std::size_t question) {
  for (std::size_t begin = question;; begin = draft.partner(begin - 1)) {
    if (begin == 0 ||
        draft.is_any(begin - 1,
                     "( [ { , ; ? : = += -= *= /= %= &= |= ^= <<= >>= return else do case") ||
        (draft.is(begin - 1, "}") && !names.ends_operand(begin - 1)) ||
        names.is_header(draft.partner(begin - 1))) {
      return begin;
    }
  }
}

}  // namespace

void rewrite_literals(Draft& draft, const Declarations& names) {
  for (std::size_t at = 0; at < draft.size(); ++at) {
    if (names.is_vector_literal(at) || (names.is_cast(at) && draft.is(draft.skip(at), "{"))) {
      // The parentheses keep it from being read as a declaration.
      draft.replace(at, "(oa_type<");
      draft.replace(draft.partner(at), ">");
      const std::size_t values = draft.skip(at);
      draft.insert_after(draft.partner(values), ")");
      // Only braces make C++ evaluate from left to right, as OpenCL compilers do.
      if (draft.items(values).size() > 1) {
        draft.replace(values, "{");
        draft.replace(draft.partner(values), "}");
      }
    } else if (draft.is(at, "vec_step") && names.calls_built_in(at)) {
      const bool is_type = names.starts_type(at + 2);
      draft.replace(at, "(oa_step<");
      draft.replace(at + 1, is_type ? "" : "decltype(");
      draft.replace(draft.partner(at + 1), is_type ? ">)" : ")>)");
    }
  }
}

std::string rewrite_swizzles(Draft& draft, const Declarations& names) {
  if (!has_vectors(draft)) return {};
  std::map<std::string, std::string> used;
  std::set<std::size_t> written_starts;
  for (std::size_t dot = 1; dot < draft.size(); ++dot) {
    if (!draft.is_any(dot, ". ->") || !names.ends_operand(dot - 1)) continue;
    const std::string& name = draft[dot + 1].text;
    const std::string lanes = draft.is_word(dot + 1) ? lanes_of(name) : "";
    if (lanes.empty()) continue;
    const std::size_t begin = names.postfix_begin(dot - 1);
    if (is_member_lane(name)) {
      // After a swizzle that is written to, as in `(v.hi).x = 1`, there is no real member.
      std::size_t inner = begin;
      while (draft.is(inner, "(") && !written_starts.contains(inner)) ++inner;
      if (!written_starts.contains(inner)) continue;
    }
    const bool writes = is_written(draft, names, {begin, dot + 2});
    if (writes) written_starts.insert(begin);
    draft.surround(
        {begin, dot},
        fmt::format("oa_{}_{}({}", writes ? "set" : "get", name, draft.is(dot, "->") ? "*" : ""),
        ")");
    draft.replace(dot, ".");
    used.emplace(name, lanes);
  }
  std::string declarations;
  for (const auto& [name, lanes] : used) {
    declarations += fmt::format("OA_CL_SWIZZLE({}, {});", name, lanes);
  }
  return declarations;
}

void rewrite_choices(Draft& draft, const Declarations& names) {
  if (!has_vectors(draft)) return;
  std::set<std::string_view> vector_members;
  for (const Declarator& declared : names.all()) {
    if (declared.level == Level::members && declared.type.involves_vector) {
      vector_members.insert(draft[declared.name].text);
    }
  }
  for (const Declarator& function : names.all()) {
    // Backwards, since `a ? b : c ? d : e` ends its inner choice first.
    for (std::size_t at = function.body.end; at-- > function.body.begin;) {
      if (!draft.is(at, "?")) continue;
      const std::size_t begin = condition_begin(draft, names, at);
      if (!may_be_vector(draft, names, {begin, at}, vector_members)) continue;
      std::size_t colon = draft.expression_end(at + 1);
      while (draft.is(colon, ",")) colon = draft.expression_end(colon + 1);
      if (!draft.is(colon, ":")) continue;
      draft.surround({begin, draft.expression_end(colon + 1)}, "oa_choose(", "; })");
      draft.replace(at, ", [&] { return");
      draft.replace(colon, "; }, [&] { return");
    }
  }
}

}  // namespace omniarray::detail::cpp
